"""What a selector matches, and why not. Kept apart from the readers, so that it never loads pandas."""

from typing import Any

from scrapefit.author.suggest.matching import Selection, selection
from scrapefit.page.element import Element, selected
from scrapefit.page.page import Page
from scrapefit.page.query.engine import EngineName
from scrapefit.page.query.languages import parse_selector
from scrapefit.pipeline.inputs.pages import Source, engine_for, load_source


def select(
    source: Source, selector: str, *, encoding: str | None = None, engine: EngineName = "auto", session: Any = None
) -> list[Element]:
    """The elements that a browser would select, each with `.text`, `.attrs`, `.html` and `.tag`."""
    parsed = parse_selector(selector)
    page = Page(load_source(source, session=session), encoding=encoding, engine=engine_for(source, engine))
    return selected(page, parsed)


def try_selector(
    source: Source,
    selector: str,
    *,
    json_in: str | None = None,
    render: bool = False,
    encoding: str | None = None,
    engine: EngineName = "auto",
    session: Any = None,
) -> Selection:
    """The `matches` of a CSS selector or a JSONPath, or the `reasons` why there are none.

    On an HTML page, a JSONPath reads the JSON in the element that `json_in` selects; by default, in any script.
    """
    payload = load_source(source, render=render, session=session)
    return selection(payload, selector, json_in=json_in, encoding=encoding, engine=engine_for(source, engine))
