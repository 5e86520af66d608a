"""What a selector matches, and why not. Like `select`, it never loads pandas."""

from scrapefit.api.sources import Source, engine_for, load_source
from scrapefit.author.matching import Selection, selection
from scrapefit.page.engine import EngineName


def try_selector(
    source: Source,
    selector: str,
    *,
    json_in: str | None = None,
    render: bool = False,
    encoding: str | None = None,
    engine: EngineName = "auto",
) -> Selection:
    """The `matches` of a CSS selector or a JSONPath, or the `reasons` why there are none.

    On an HTML page, a JSONPath reads the JSON in the element that `json_in` selects; by default, in any script.
    """
    payload = load_source(source, render=render)
    return selection(payload, selector, json_in=json_in, encoding=encoding, engine=engine_for(source, engine))
