"""Which language a query is written in. How it begins says so."""

from collections.abc import Callable
from functools import lru_cache

from scrapefit.errors import SelectorError
from scrapefit.page.query.css import parse_css
from scrapefit.page.query.interface import Query, Selector
from scrapefit.page.query.jsonpath import JsonPath
from scrapefit.page.query.xpath import XPath

_LANGUAGES: dict[tuple[str, ...], Callable[[str], Query]] = {
    ("$",): JsonPath,
    ("/", "./", "../", "("): XPath,
    ("",): parse_css,  # whatever is left
}


@lru_cache(maxsize=4096)
def parse_query(source: str) -> Query:
    parse = next(parse for beginnings, parse in _LANGUAGES.items() if source.lstrip().startswith(beginnings))
    return parse(source)


def parse_selector(source: str) -> Selector:
    """For the places that need elements."""
    query = parse_query(source)
    if not isinstance(query, Selector):
        raise SelectorError(f"{source[:200]!r} is not a valid selector: it reads JSON, and elements are wanted here.")
    return query
