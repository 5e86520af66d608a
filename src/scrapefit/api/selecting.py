"""`select`, kept apart from the readers so that it never loads pandas."""

from scrapefit.api.sources import Source, engine_for, load_source
from scrapefit.page.element import Element
from scrapefit.page.engine import EngineName
from scrapefit.page.page import Page
from scrapefit.page.selector import parse_selector


def select(source: Source, selector: str, *, encoding: str | None = None, engine: EngineName = "auto") -> list[Element]:
    """The elements that a browser would select, each with `.text`, `.attrs`, `.html` and `.tag`."""
    parsed = parse_selector(selector)
    page = Page(load_source(source), encoding=encoding, engine=engine_for(source, engine))
    return [Element(page, node, parsed) for node in page.select(parsed)]
