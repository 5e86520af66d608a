"""CSS selectors, matched as a browser matches them."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

import turbohtml

from scrapefit.page.query.by_row import first_by_row, matches_by_row
from scrapefit.page.query.css_syntax import Arms, Mark, Take, joined, read_css
from scrapefit.page.query.engine import Node
from scrapefit.page.query.interface import Match, RowNodes, Scope, Selector
from scrapefit.page.text import own_text, tidy

if TYPE_CHECKING:
    from scrapefit.page.page import Page

_LOOKS_SIDEWAYS = re.compile(":nth|-of-type|:has|~ ")


@dataclass(frozen=True)
class CssSelector(Selector):
    source: str
    arms: Arms
    marks: tuple[Mark, ...]
    take: Take
    attribute: str

    @cached_property
    def css(self) -> str:
        """What the engine is asked."""
        return ", ".join(map(joined, self.arms))

    @cached_property
    def is_relative(self) -> bool:
        return ":scope" in self.css

    @cached_property
    def can_be_asked_row_by_row(self) -> bool:
        """A test of position on the row's own level would count all the rows each time."""
        leading = (joined([*steps[:-1], steps[-1]._replace(compound="")]) for steps in self.arms)
        return not self.is_relative and not any(map(_LOOKS_SIDEWAYS.search, leading))

    @property
    def takes_text(self) -> bool:
        return self.take == "text"

    def elements(self, page: "Page", rows: RowNodes) -> list[list[Node]]:
        with self._marked(page):
            if rows is None and not self.is_relative:
                return [page.engine.select(self.css)]
            if rows is not None and len(rows) == 1 and not self.is_relative:
                return [page.engine.select(self.css, rows[0])]
            return matches_by_row(page.engine, [page.root] if rows is None else rows, self, every=True)

    def matches(self, page: "Page", rows: RowNodes) -> list[list[Match]]:
        return [[Match(node, self.value(page, node)) for node in nodes] for nodes in self.elements(page, rows)]

    def first_values(self, scope: Scope) -> list[Any]:
        """Most fields come this way, so it stops at each row's first match, and reads their texts in one go."""
        page, rows = scope.row_page, scope.row_nodes
        if rows is None:
            nodes = self.elements(page, None)[0]
            return [self.value(page, nodes[0]) if nodes else None]
        with self._marked(page):
            firsts = first_by_row(page.engine, rows, self)
        if self.take != "text":
            return [None if node is None else self.value(page, node) for node in firsts]
        texts = iter(page.reader.texts([node for node in firsts if node is not None]))
        return [None if node is None else next(texts) for node in firsts]

    def value(self, page: "Page", node: Node) -> str | None:
        """What the pseudo-element asks for."""
        if self.take == "text":
            return page.text(node)
        if self.take == "attr":
            return page.attribute(node, self.attribute)
        return node.html if self.take == "html" else own_text(node)

    @contextmanager
    def _marked(self, page: "Page") -> Iterator[None]:
        with ExitStack() as undo:
            for mark in self.marks:
                values = _values_to_mark(page, mark)
                page.engine.mark(values, mark.attribute)
                undo.callback(page.engine.unmark, values, mark.attribute)
            yield


@lru_cache(maxsize=4096)
def parse_css(source: str) -> CssSelector:
    syntax = read_css(source)
    return CssSelector(source, arms=syntax.arms, marks=syntax.marks, take=syntax.take, attribute=syntax.attribute)


def _values_to_mark(page: "Page", mark: Mark) -> dict[Node, str]:
    candidates = page.engine.select(mark.candidates)
    if mark.test == "copy":
        return {node: value for node in candidates if (value := node.attr(mark.needles[0])) is not None}
    return {node: "" for node in candidates if _passes(page, node, mark)}


def _passes(page: "Page", node: Node, mark: Mark) -> bool:
    if mark.test == "empty":
        return all(isinstance(child, turbohtml.Comment) for child in node.children)
    text = own_text(node) if mark.test == "contains-own" else node.text
    for needle in mark.needles:
        if needle in text:
            return True
    if mark.test == "contains-own" or (node.select_one("*") is None and text == tidy(text)):
        return False
    # The words may be there but spaced in another way, as across a line break.
    near = [needle for needle in mark.needles if all(word in tidy(text) for word in needle.split())]
    return any(needle in page.text(node) for needle in near)
