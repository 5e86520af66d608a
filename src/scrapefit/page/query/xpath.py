"""XPath 1.0. It runs on the page's own tree, so both engines give the same answers."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any

import turbohtml

from scrapefit.errors import SelectorError
from scrapefit.page.query.by_row import siblings_among
from scrapefit.page.query.css_syntax import MAX_LENGTH
from scrapefit.page.query.engine import Node
from scrapefit.page.query.interface import Match, RowNodes, Scope, Selector
from scrapefit.page.query.xpath_syntax import from_the_row, outer, tokens_of, with_names_as_written
from scrapefit.page.text import tidy

if TYPE_CHECKING:
    from scrapefit.page.page import Page

Result = turbohtml.Node | str | float | bool
Finder = Callable[[Node], Iterable[Result]]

# A step to the row's siblings, whose conditions do not depend on position, and then a path downwards.
_TO_A_SIBLING = re.compile(
    r"\./(?P<side>following|preceding)-sibling::"
    r"(?P<test>[\w*-]+(?:\[(?![\s\d(]|[^\]]*(?:position|last|count)\()[^][]+\])*)"
    r"(?P<nearest>\[1\])?(?P<rest>/(?:(?!\.\.|::)[^|])*)?"
)


class XPath(Selector):
    def __init__(self, source: str) -> None:
        self.source = source
        self._path = source.strip()
        self._outer = outer(tokens_of(self._path))
        self.attribute = self._outer[-1] if self._outer[-2:-1] == ["@"] else ""
        if len(source) > MAX_LENGTH:
            raise self._refusal(f"it is longer than {MAX_LENGTH} characters")
        self._gives_nodes = isinstance(self._run(self._path, turbohtml.parse(""), is_xml=False), list)

    @property
    def takes_text(self) -> bool:
        return self._gives_nodes and not {"@", "attribute", "text", "node", "comment"}.intersection(self._outer)

    def elements(self, page: "Page", rows: RowNodes) -> list[list[Node]]:
        by_row = self._results(page, rows)
        return [list(dict.fromkeys(_holder(result, row) for result in results)) for row, results in by_row]

    def matches(self, page: "Page", rows: RowNodes) -> list[list[Match]]:
        by_row = self._results(page, rows)
        return [[Match(_holder(result, row), _value(page, result)) for result in results] for row, results in by_row]

    def first_values(self, scope: Scope) -> list[Any]:
        page = scope.row_page
        firsts = (next(results, None) for _, results in self._results(page, scope.row_nodes))
        return [None if result is None else _value(page, result) for result in firsts]

    def _results(self, page: "Page", rows: RowNodes) -> Iterator[tuple[Node, Iterator[Result]]]:
        find = self._on_the_page(page) if rows is None or self._ignores_the_row else self._in_a_row(page)
        for row in [page.root] if rows is None else rows:
            yield row, (result for result in find(row) if not _is_layout(result))

    @property
    def _ignores_the_row(self) -> bool:
        return self._outer[0] == "/" and "|" not in self._outer

    def _on_the_page(self, page: "Page") -> Finder:
        results = self._listed(self._path, page.root, page)
        return lambda _: results

    def _in_a_row(self, page: "Page") -> Finder:
        step = _TO_A_SIBLING.fullmatch(self._path)
        if step is None or (step["side"] == "preceding" and not step["nearest"]):
            path = from_the_row(self._path)
            return lambda row: self._listed(path, row, page)
        # Asked row by row, the engine would list all the siblings each time.
        wanted = {node for node in self._listed(f"//{step['test']}", page.root, page) if isinstance(node, Node)}
        siblings = siblings_among(wanted, backwards=step["side"] == "preceding")
        limit, rest = 1 if step["nearest"] else None, f".{step['rest'] or ''}"
        return lambda row: (found for node in islice(siblings(row), limit) for found in self._listed(rest, node, page))

    def _listed(self, path: str, node: Node, page: "Page") -> list[Result]:
        results = self._run(path, node, is_xml=page.is_xml)
        return results if isinstance(results, list) else [results]

    def _run(self, path: str, node: turbohtml.Node, *, is_xml: bool) -> Any:
        try:
            return _compiled(path, is_xml)(node)
        except (ValueError, TypeError) as error:
            raise self._refusal(str(error).removeprefix("xpath: ")) from None

    def _refusal(self, reason: str) -> SelectorError:
        return SelectorError(f"{self.source[:200]!r} is not a valid selector: as XPath, {reason}.")


@lru_cache(maxsize=4096)
def _compiled(path: str, is_xml: bool) -> turbohtml.XPath:
    return turbohtml.XPath(with_names_as_written(path, only_prefixed=not is_xml), smart_strings=True)


def _is_layout(result: Result) -> bool:
    """The white space between tags is text to XPath, but says nothing to a reader."""
    return isinstance(result, turbohtml.XPathString) and not result.is_attribute and not result.strip()


def _holder(result: Result, row: Node) -> Node:
    """The element that a result is, or lies in. A number or a string that was worked out belongs to the row."""
    if isinstance(result, turbohtml.XPathString):
        return result.getparent()
    if isinstance(result, Node):
        return result
    return result.parent if isinstance(result, turbohtml.Node) and isinstance(result.parent, Node) else row


def _value(page: "Page", result: Result) -> str | None:
    if isinstance(result, Node):
        return page.text(result)
    if isinstance(result, turbohtml.XPathString) and result.attrname:
        return page.attribute(result.getparent(), result.attrname)
    if isinstance(result, turbohtml.Comment):
        return tidy(result.data)
    if isinstance(result, turbohtml.Node):
        return page.text(page.root)
    if isinstance(result, bool):
        return str(result).lower()
    if isinstance(result, float):
        return None if result != result else format(result, ".15g")
    return tidy(result)
