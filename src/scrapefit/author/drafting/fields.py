"""The fields of repeated cards: where each value is, and a selector that finds it in every card."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from scrapefit.author.drafting.draft import Draft, Entry
from scrapefit.author.drafting.examples import Example
from scrapefit.author.drafting.field_names import field_name
from scrapefit.author.drafting.subjects import spots_of
from scrapefit.author.suggest.spots import PageSpot
from scrapefit.extract.rows import free_name
from scrapefit.page.describe.naming import is_label, names
from scrapefit.page.describe.repeats import NO_CONTENT
from scrapefit.page.element import Element
from scrapefit.page.page import Page
from scrapefit.page.query.css import parse_css
from scrapefit.page.query.engine import Node
from scrapefit.terminal_text import brief

_SAMPLE = 40
_MOST_FIELDS = 24
_MOST_TRIES = 120
_IMAGE_SOURCES = ("data-src", "data-original", "src")  # where loading is lazy, `src` is a placeholder


@dataclass(frozen=True)
class Found:
    css: str
    take: str
    is_list: bool
    nodes: set[Node]
    values: list[Any]  # one for each sampled row

    def entry(self, shown: str) -> Entry:
        return Entry({"css": self.css, "all": True} if self.is_list else self.css, brief(shown, 50))


class FieldFinder:
    """With no rows, the page is the one row."""

    def __init__(self, page: Page, rows: Sequence[Element] | None) -> None:
        self._page, self._all_rows = page, rows
        self._rows: list[Element | None] = list(rows[:: math.ceil(len(rows) / _SAMPLE)]) if rows else [None]
        self._matches = cache(self._select)
        self._found: list[Found] = []
        self.fields = Draft()

    def add_examples(self, examples: Sequence[Example]) -> bool:
        """False if one of them is in no row."""
        return all(map(self._add_example, examples))

    def is_distinct(self) -> bool:
        """Most rows have a value of their own in the first field."""
        return any(2 * len(set(map(str, found.values))) > len(self._rows) for found in self._found[:1])

    def add(self, name: str | None, spot: PageSpot) -> None:
        """Unless the spot is taken, rare, or says what another field says."""
        if any(spot.element.node in found.nodes and spot.take == found.take for found in self._found):
            return
        found = self._locate(spot)
        if found is None or any(found.values == other.values for other in self._found):
            return
        if len([value for value in found.values if value]) >= len(self._rows) / 5:
            self._keep(name or field_name(spot), found, spot.value)

    def add_all(self) -> None:
        """Every piece of content in the rows. The fullest rows go first, as they set the order."""
        by_row = sorted((list(_content(row, row)) for row in self._rows if row), key=len, reverse=True)
        for spot in (spot for spots in by_row for spot in spots[:_MOST_TRIES]):
            if len(self._found) < _MOST_FIELDS:
                self.add(None, spot)

    def _add_example(self, example: Example) -> bool:
        for spot in self._example_spots(example):
            if spot.row not in self._rows:
                self._rows.append(spot.row)
                self._matches.cache_clear()
            if found := self._locate(spot):
                self._keep(example.name, found, spot.value)
                return True
        return False

    def _keep(self, name: str, found: Found, shown: str) -> None:
        self._found.append(found)
        self.fields.entries[free_name(name, self.fields.entries)] = found.entry(shown)

    def _example_spots(self, example: Example) -> Iterator[PageSpot]:
        rows = set(self._all_rows or ())
        for spot in spots_of(example, self._page):
            row = next((outer for outer in (spot.element, *spot.element.ancestors) if outer in rows), None)
            if row or not rows:
                yield PageSpot(spot.value, spot.element, row, spot.take)

    def _select(self, css: str) -> list[list[Node]]:
        nodes = [row.node for row in self._rows if row]
        return self._page.select_each(nodes or None, parse_css(css))

    def _locate(self, spot: PageSpot) -> Found | None:
        at, node = self._rows.index(spot.row), spot.element.node
        for css in spot.selectors():
            by_row = self._matches(css)
            if node not in by_row[at]:
                continue
            selector = parse_css(css)
            values = [[selector.value(self._page, match) for match in matches] for matches in by_row]
            is_single = all(len(set(row)) <= 1 for row in values)
            if is_single or self._is_list(by_row):
                cells = [row[0] if is_single and row else row or None for row in values]
                nodes = {match for row in by_row for match in row}
                return Found(css=css, take=spot.take, is_list=not is_single, nodes=nodes, values=cells)
        return None

    def _is_list(self, by_row: list[list[Node]]) -> bool:
        """Like elements, side by side, of which rows have different numbers: tags, say."""
        rows = [[Element(self._page, node) for node in nodes] for nodes in by_row if nodes]
        looks = {(element.tag, *names(element)) for row in rows for element in row}
        is_flat = all(len({element.parent for element in row}) == 1 for row in rows)
        is_labelled = any(is_label(sibling) for row in rows for sibling in row[-1].earlier_siblings)
        return len(looks) == 1 and is_flat and not is_labelled and len(set(map(len, rows))) > 1


def _content(element: Element, row: Element) -> Iterator[PageSpot]:
    """What a reader sees in the element, piece by piece, and where its links and pictures lead."""
    page, attrs = element.page, element.attrs
    is_unseen = not page.is_xml and (element.tag in NO_CONTENT or element.node in page.reader.hidden)
    if element != row and (is_unseen or is_label(element)):
        return
    pieces = [child for child in element.children if child.text and (names(child) or is_label(child))]
    is_whole = bool(element.own_text) and not pieces
    if is_whole and _is_cut_short(element):
        yield PageSpot(attrs["title"], element, row, "::attr(title)")
    elif any(map(str.isalnum, element.own_text)):
        if is_whole:
            yield PageSpot(element.text, element, row)
        else:
            yield PageSpot(element.own_text, element, row, "::own-text")
    for name in _valued_attributes(element, is_row=element == row):
        yield PageSpot(page.attribute(element.node, name) or "", element, row, f"::attr({name})")
    for child in element.children:
        yield from (spot for spot in _content(child, row) if not is_whole or "attr" in spot.take)


def _is_cut_short(element: Element) -> bool:
    """Its `title` says the same as its text, at full length."""
    title = element.attrs.get("title", "")
    return bool(title) and title.startswith(element.text.rstrip(".… "))


def _valued_attributes(element: Element, *, is_row: bool) -> list[str]:
    attrs = {name: value for name, value in element.attrs.items() if value}
    if element.page.is_xml:
        return [name for name in attrs if name.isidentifier()]
    if element.tag == "img":
        return [name for name in _IMAGE_SOURCES if not attrs.get(name, "data:").startswith("data:")][:1]
    wanted = ["datetime", "content", *(("data-id", "data-sku") if is_row else ())]
    if not attrs.get("href", "#").startswith(("#", "javascript:")):
        wanted.insert(0, "href")
    return [name for name in wanted if name in attrs]
