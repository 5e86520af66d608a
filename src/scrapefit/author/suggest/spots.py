"""The places in a row that hold a value, and the selectors that may reach each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from scrapefit.page.describe.naming import field_selectors, label_of, names, weak_names
from scrapefit.page.element import Element
from scrapefit.page.page import Page

_UNREAD = ("script", "style", "template")
_NO_VALUES = ("style", "rel", "target", "itemprop", "itemtype", "type", "role", "width", "height", "colspan")
_PLAIN_ATTRIBUTE = re.compile(r"[a-zA-Z][\w-]*")


@dataclass(frozen=True)
class PageSpot:
    value: str
    element: Element
    row: Element | None
    take: str = ""  # the pseudo-element

    @property
    def attribute(self) -> str:
        """The one that it reads; empty if it reads text."""
        return self.take.removeprefix("::attr(").removesuffix(")") if self.take.startswith("::attr(") else ""

    def selectors(self) -> Iterator[str]:
        """The row's own text has neither a selector nor a pseudo-element, and is written `::text`."""
        return ((css + self.take) or "::text" for css in field_selectors(self.element, self.row))

    def overlaps(self, other: "Spot") -> bool:
        """The two are one piece of text, such as a heading and the link that fills it."""
        if not isinstance(other, PageSpot):
            return False
        if self.attribute or other.attribute:
            return (self.element, self.take) == (other.element, other.take)
        mine, theirs = self.element, other.element
        return mine == theirs or mine in theirs.ancestors or theirs in mine.ancestors

    def surroundings(self) -> set[str]:
        """What tells this place from another that holds the same value."""
        element = self.element
        frame = [element, *(outer for outer in islice(element.ancestors, 3) if outer.text == element.text)]
        named = {name.removeprefix(inner.tag) for inner in frame for name in (*names(inner), *weak_names(inner))}
        labels = {f"after {label.text}" for label in map(label_of, frame) if label}
        return {self.take, *(inner.tag for inner in frame if inner.tag not in ("div", "span")), *named, *labels}


@dataclass(frozen=True)
class JsonSpot:
    value: str
    path: str
    is_list: bool = False

    def selectors(self) -> Iterator[str]:
        yield self.path

    def overlaps(self, other: "Spot") -> bool:
        return isinstance(other, JsonSpot) and self.path == other.path

    def surroundings(self) -> set[str]:
        return set(re.findall(r"[A-Z]?[^\W\d_A-Z]+", self.path))


Spot = PageSpot | JsonSpot


def page_spots(page: Page, row: Element | None) -> list[PageSpot]:
    """Every text and attribute in the row, or in the page if there are no rows."""
    spots = []
    for element in (row or Element(page, page.root)).subtree:
        if element.tag in _UNREAD:
            continue
        text, own = element.text, element.own_text
        spots.append(PageSpot(text, element, row))
        if own != text:
            spots.append(PageSpot(own, element, row, "::own-text"))
        for name in element.attrs:
            if name not in _NO_VALUES and _PLAIN_ATTRIBUTE.fullmatch(name):
                spots.append(PageSpot(page.attribute(element.node, name) or "", element, row, f"::attr({name})"))
    return [spot for spot in spots if spot.value]


def json_spots(value: Any, path: str = "$") -> Iterator[JsonSpot]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from json_spots(inner, json_step(path, key))
    elif value not in (None, "", []):
        yield JsonSpot(str(value), path, is_list=isinstance(value, list))
        if isinstance(value, list):
            for at, inner in enumerate(value[:5]):
                yield from json_spots(inner, f"{path}[{at}]")


def json_step(path: str, key: str) -> str:
    escaped = key.replace("\\", "\\\\").replace("'", "\\'")
    return f"{path}.{key}" if key.isidentifier() else f"{path}['{escaped}']"


def json_lists(value: Any, path: str = "$") -> Iterator[tuple[str, list[Any]]]:
    """Each array of records, with its path."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from json_lists(inner, json_step(path, key))
    elif isinstance(value, list) and value and isinstance(value[0], dict | list):
        yield path, value
        if len(value) <= 3:  # a mere wrapper, as JSON-LD's `@graph` often is
            for at, inner in enumerate(value):
                yield from json_lists(inner, f"{path}[{at}]")
