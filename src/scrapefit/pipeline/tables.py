"""A first look at a page's tables."""

from scrapefit.author.suggest.overview import TableSummary, summaries
from scrapefit.job.loading.validate import validated
from scrapefit.job.rules import Rules
from scrapefit.page.page import Page
from scrapefit.pipeline.inputs.pages import Source, load_source


def list_tables(
    source: Source, *, render: bool = False, encoding: str | None = None, locale: str | None = None
) -> list[TableSummary]:
    """Each table on the page, with a selector that picks it alone, its shape, its types and its first rows."""
    rules = validated(Rules, {"encoding": encoding, "locale": locale})
    return summaries(Page(load_source(source, render=render), encoding=encoding), rules)
