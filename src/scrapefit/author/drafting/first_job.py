"""A commented job for one page, tried before it is offered."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from scrapefit.author.drafting.draft import Draft, Entry
from scrapefit.author.drafting.examples import Example
from scrapefit.author.drafting.from_answers import answer_rules
from scrapefit.author.drafting.from_json import json_rules
from scrapefit.author.drafting.from_page import page_rules
from scrapefit.author.drafting.paging.selector import next_button, next_selector
from scrapefit.author.suggest.matching import is_json
from scrapefit.crawler.urls import file_path, origin_of
from scrapefit.errors import PageError, UsageError
from scrapefit.extract.reading import Reading
from scrapefit.job.loading.load import load_job
from scrapefit.job.rules import Rules
from scrapefit.page.describe.no_match import is_empty_shell
from scrapefit.page.payload import Payload

_DATA_FILE = re.compile(r"\.(csv|tsv|xlsx?|parquet|jsonl|ndjson)(\.gz)?$|^text/(csv|tab-separated)", re.IGNORECASE)
_HOW_TO_RUN = "Save this as job.yaml. Try it with `scrapefit crawl job.yaml --limit 3`."


def first_draft(
    payloads: Sequence[Payload],
    examples: Mapping[str, Any],
    *,
    encoding: str | None = None,
    render: bool = False,
    answers: Sequence[Sequence[Payload]] = (),
) -> Draft:
    """The job reads all the pages, which are of one site. The examples may be from any one of them.

    `answers` has, for each rendered page, the JSON that it loaded.
    """
    wanted = [Example(name, value) for name, value in examples.items()]
    if blank := [example for example in wanted if not example.name.strip() or not example.value]:
        raise UsageError(f"The example '{blank[0].name}={blank[0].value}' needs both a name and a value.")
    addresses = list(dict.fromkeys(address_in_a_job(payload.url) for payload in payloads))
    draft = Draft({"url": Entry(addresses if len(addresses) > 1 else addresses[0])}, [_HOW_TO_RUN])
    if encoding:
        draft.entries["encoding"] = Entry(encoding)
    if render:
        draft.entries["render"] = Entry(True, "loaded in a browser")
    readings = [Reading(payload, Rules(encoding=encoding)) for payload in payloads]
    rules = (any(answers) and answer_rules(readings[0].page, answers, wanted)) or _rules(readings, wanted)
    if render and "next" not in rules.entries and rules.entries.keys() & {"rows", "table"}:
        pages = [reading.page for reading in readings]
        if css := next_selector(pages) or next_button(pages[0]):
            rules.entries["next"] = Entry(css, "followed to the last page")
    draft.entries |= rules.entries
    draft.notes += rules.notes
    if "next" not in draft.entries and 'rel="next"' in payloads[0].link_header:
        draft.entries["next"] = Entry({"header": "link"}, "followed to the last page")
    _try_out(draft)
    draft.entries |= _offers(draft.settings(), wanted)
    return draft


def address_in_a_job(url: str) -> str:
    """A saved page is named in full, so that the job runs from any folder. Braces would be read as a template."""
    if not url:
        raise UsageError("A job needs an address; give a URL or the path of a saved page.")
    if origin_of(url):
        return url.replace("{", "%7B").replace("}", "%7D")
    path = str(file_path(url))
    return path if "{" not in path and path == path.strip() else url


def _rules(readings: list[Reading], examples: list[Example]) -> Draft:
    payload, encoding = readings[0].payload, readings[0].rules.encoding
    if _DATA_FILE.search(payload.url.partition("?")[0]) or _DATA_FILE.search(payload.content_type):
        return Draft(notes=["A data file is a dataset as it stands, so it needs no rules."])
    is_markup = not is_json(payload.decode(encoding)[1])
    for first in readings if examples else readings[:1]:
        in_order = [first, *(reading for reading in readings if reading is not first)]
        if rules := (is_markup and page_rules(in_order, examples)) or json_rules(in_order, examples):
            return rules
    if is_markup and is_empty_shell(readings[0].page):
        raise PageError("The page is an empty shell that scripts fill in: try --render.")
    if len(readings) > 1:
        raise PageError("No selector was found that holds on all the pages. Give pages of one kind, from one site.")
    if examples:
        absent = [example for example in examples if is_markup and not example.spots(readings[0].page)]
        values = " together with ".join(repr(example.value) for example in absent[:1] or examples)
        raise PageError(f"Nothing on the page holds {values}. Copy each value as the page shows it.")
    raise PageError("No table or repeated element was found. Point to a value with --example name=value.")


def _try_out(draft: Draft) -> None:
    """Crawl two pages. A `next` link that leads nowhere, as on most saved pages, is left as a comment."""
    settings = draft.settings()
    job = load_job(settings)
    if "next" not in settings and not origin_of(job.url[0]):
        return
    from scrapefit.crawler.engine import crawl_pages
    from scrapefit.crawler.options import CrawlOptions

    result = crawl_pages(job, CrawlOptions(sample=2, workers=0))
    for problem in result.problems:
        if result.levels[0].pages and "next" in settings:
            draft.entries["next"] = Entry(settings["next"], f"the next page: {problem.cause}", is_offer=True)
        else:
            draft.notes.append(f"A crawl cannot have this page: {problem.cause}.")


def _offers(settings: dict[str, Any], examples: list[Example]) -> dict[str, Entry]:
    offers = {}
    if "next" in settings:
        offers["max_pages"] = Entry(10, "to stop sooner", is_offer=True)
    if "link" in settings.get("fields", {}):
        follow = Draft({"url": Entry("{link}"), "fields": Entry({"heading": "h1"})})
        offers["follow"] = Entry(follow, "to add columns from each row's own page", is_offer=True)
    model = Draft({"target": Entry(examples[0].name if examples else "COLUMN")})
    return offers | {"model": Entry(model, "to predict a column, with `scrapefit run`", is_offer=True)}
