"""A first look at a page: its tables, and a job for it."""

from collections.abc import Mapping, Sequence
from typing import Any

from scrapefit.author.drafting.first_job import first_draft
from scrapefit.author.suggest.overview import TableSummary, summaries
from scrapefit.errors import UsageError
from scrapefit.job.rules import Rules
from scrapefit.job.validate import validated
from scrapefit.page.page import Page
from scrapefit.pipeline.inputs.pages import Source, load_source


def list_tables(
    source: Source, *, render: bool = False, encoding: str | None = None, locale: str | None = None
) -> list[TableSummary]:
    """Each table on the page, with a selector that picks it alone, its shape, its types and its first rows."""
    rules = validated(Rules, {"encoding": encoding, "locale": locale})
    return summaries(Page(load_source(source, render=render), encoding=encoding), rules)


def draft_job(
    source: Source | Sequence[Source],
    examples: Mapping[str, Any] | None = None,
    *,
    render: bool = False,
    encoding: str | None = None,
) -> str:
    """The text of a job for the page's main table or cards, or for those that hold the `examples` (name to value).

    Given a list of pages from one site, it keeps only the selectors that hold on all of them.
    """
    sources = list(source) if isinstance(source, list | tuple) else [source]
    if not sources:
        raise UsageError("Give at least one page.")
    payloads = [load_source(each, render=render) for each in sources]
    return first_draft(payloads, examples or {}, encoding=encoding, render=render).text()
