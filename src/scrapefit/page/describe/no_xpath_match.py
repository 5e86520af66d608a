"""Where an XPath stops matching, and what might work instead."""

import re
from collections.abc import Iterator

from scrapefit.errors import SelectorError
from scrapefit.page.page import Page
from scrapefit.page.query.interface import RowNodes
from scrapefit.page.query.xpath import XPath
from scrapefit.page.query.xpath_syntax import tokens_of
from scrapefit.phrases import counted

# Each is a common slip: what was written, what was meant, and why.
_SLIPS = (
    (r"(table(?:\[[^]]*\])*)/tr\b", r"\1/tbody/tr", "Browsers put a tbody between a table and its rows"),
    (r"""@class\s*=\s*("[^"]*"|'[^']*')""", r"contains(@class, \1)", "`@class=` must equal the whole list of classes"),
    (r"(?:text\(\)|\.)\s*=", "normalize-space()=", "The text has white space or markup around it"),
    (r"contains\(\s*text\(\)", "contains(.", "`text()` there is only the first piece of text"),
)


def where_xpath_stops(page: Page, path: XPath, rows: RowNodes) -> Iterator[str]:
    source = path.source.strip()
    for cut in reversed(_step_starts(source)):
        if count := _count(page, source[:cut], rows):
            yield f"`{source[:cut]}` matches {counted(count, 'element')}; `{source[cut:]}` then finds none."
            break
    if rows is not None and source.startswith("//") and _count(page, source, None):
        yield f"In a field, `//` starts at the row; `/html{source}` reads the whole page."
    for written, meant, cause in _SLIPS:
        mended = re.sub(written, meant, source)
        if mended != source and _count(page, mended, rows):
            yield f"{cause}: write `{mended}`."


def _step_starts(source: str) -> list[int]:
    """Where each step and each predicate begins, but for the first step."""
    cuts = [token for token in tokens_of(source) if token.text == "[" or token.text in ("/", "//")]
    return [token.start for token in cuts if source[: token.start] not in ("", ".")]


def _count(page: Page, source: str, rows: RowNodes) -> int:
    try:
        return sum(map(len, XPath(source).elements(page, rows)))
    except SelectorError:
        return 0  # the cut fell inside brackets
