"""The pages that are picked on. Each is fetched by a small crawl of the job, and so just as the job will fetch it."""

import html
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from scrapefit.author.drafting.listing.evidence import Listing
from scrapefit.author.drafting.listing.ranking import listings
from scrapefit.author.suggest.matching import is_json
from scrapefit.author.suggest.probe import Probe
from scrapefit.crawler.engine import crawl_pages
from scrapefit.crawler.options import CrawlOptions
from scrapefit.crawler.secrets import Secrets
from scrapefit.crawler.urls import origin_of
from scrapefit.errors import PageError, UsageError
from scrapefit.job.job import Job
from scrapefit.job.pages import PageBlock
from scrapefit.job.rules import FieldRule, Rules
from scrapefit.page.describe.no_match import is_empty_shell
from scrapefit.page.describe.outline import numbered
from scrapefit.page.element import Element
from scrapefit.page.page import Page
from scrapefit.page.payload import Payload
from scrapefit.page.query.engine import Node

_NO_RULES: dict[str, Any] = {"table": None, "rows": None, "pairs": None, "json_in": None, "types": {}}
_ANYTHING = {"page": FieldRule(css=":root", required=False)}


class OpenPage:
    """It is parsed once, however the rules change."""

    def __init__(self, payload: Payload, block: PageBlock) -> None:
        self.payload = payload
        self._probe = Probe(payload, block)
        self.is_markup = not is_json(payload.decode(block.encoding)[1]) and not self._probe.page.is_xml
        self.page: Page = self._probe.page
        self._nodes = self.page.root.select("*")
        self._numbers = {node: number for number, node in enumerate(self._nodes)}
        # Found now, so that the first click is as quick as the later ones.
        self.listings: list[Listing] = listings(self.page) if self.is_markup else []
        self.is_an_empty_shell = self.is_markup and is_empty_shell(self.page)

    @cached_property
    def copy(self) -> str:
        """For the browser: harmless, and with each element's number on it."""
        return numbered(self.page if self.is_markup else Page(Payload.from_text(_as_text(self.page.source))))

    def reading(self, block: PageBlock) -> Probe:
        return self._probe.trying(**{name: getattr(block, name) for name in Rules.model_fields})

    def element(self, number: int) -> Element:
        if not self.is_markup:
            raise UsageError("This is JSON or XML, so there is nothing to click. Edit the selectors by hand.")
        if not 0 <= number < len(self._nodes):
            raise UsageError("That element is not on the page.")
        return Element(self.page, self._nodes[number])

    def numbers(self, nodes: Iterable[Node]) -> list[int]:
        return [self._numbers[node] for node in nodes if node in self._numbers] if self.is_markup else []


def fetch(job: Job, level: int, source: str | None = None) -> Payload:
    """The first page of a block. `source` stands in for the job's own first page. No secret is left in it."""
    if source and source not in job.url:
        job = _starting_at(job, source)
    result = crawl_pages(_down_to(job, level), CrawlOptions(sample=1, workers=0))
    secrets = Secrets.of(job)
    if samples := result.levels[level].samples:
        payload = samples[0].payload
        return Payload(secrets.redact(payload.body)[0], secrets.hide(payload.url), payload.content_type)
    if result.problems:
        raise PageError(secrets.hide(f"Cannot read {result.problems[0].url}: {result.problems[0].cause}."))
    raise PageError("No row has a link to follow." if level else "The job names no page.")


def _starting_at(job: Job, source: str) -> Job:
    """Headers and logins stay behind if the page is on another site."""
    changes: dict[str, Any] = {"url": (source,), "sitemap": None, "match": None, "form": None, "json_body": None}
    changes["submit"] = ()
    changes["each"] = {name: values for name, values in job.each.items() if job.follow and name in job.follow.holes}
    if not origin_of(source) or origin_of(source) not in map(origin_of, job.addresses):
        changes |= {"headers": {}, "login": None}
    if not origin_of(source):
        changes["render"] = None
    return job.model_copy(update=changes)


def _down_to(block: Any, level: int) -> Any:
    """Without what lies beyond the page wanted. Its own rules, which may be missing or broken, are not asked."""
    changes = {"next": None, "follow": _down_to(block.follow, level - 1) if level else None}
    return block.model_copy(update=changes if level else changes | _NO_RULES | {"fields": _ANYTHING})


def _as_text(source: str) -> str:
    return f'<pre style="white-space: pre-wrap">{html.escape(source[:200_000])}</pre>'
