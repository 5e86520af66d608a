"""A first job for a page."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from scrapefit.author.drafting.first_job import first_draft
from scrapefit.crawler.urls import origin_of, without_login
from scrapefit.errors import PageError, UsageError
from scrapefit.page.payload import MAX_PAGE_BYTES, Payload
from scrapefit.pipeline.inputs.pages import Source, load_source


def draft_job(
    source: Source | Sequence[Source],
    examples: Mapping[str, Any] | None = None,
    *,
    render: bool = False,
    encoding: str | None = None,
) -> str:
    """The text of a job for the page's main table or cards, or for those that hold the `examples` (name to value).

    Given a list of pages from one site, it keeps only the selectors that hold on all of them. With `render`, it
    prefers the JSON that the page loads and shows.
    """
    sources = list(source) if isinstance(source, list | tuple) else [source]
    if not sources:
        raise UsageError("Give at least one page.")
    loaded = [_with_its_answers(each) if render else (load_source(each), []) for each in sources]
    payloads, answers = zip(*loaded, strict=True)
    return first_draft(payloads, examples or {}, encoding=encoding, render=render, answers=answers).text()


def _with_its_answers(source: Source) -> tuple[Payload, list[Payload]]:
    from scrapefit.crawler.visit import visit_with_answers

    if not isinstance(source, str) or not origin_of(source):
        raise UsageError("Only a web address can be rendered.")
    try:
        page, answers = visit_with_answers(source, limit=MAX_PAGE_BYTES)
    except PageError as error:  # a password in the address must reach neither a message nor the job
        raise PageError(str(error).replace(source, without_login(source))) from None
    return replace(page, url=without_login(page.url)), answers
