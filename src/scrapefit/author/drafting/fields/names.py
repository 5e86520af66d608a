"""A name for a field, from what the page calls it."""

import re
from collections.abc import Container
from itertools import islice, takewhile

from scrapefit.author.drafting.listing.records import DATE
from scrapefit.author.suggest.spots import PageSpot
from scrapefit.page.describe.meaning import HEADINGS, is_meaningful, words_in
from scrapefit.page.describe.naming import is_label, label_of, names
from scrapefit.page.element import Element
from scrapefit.values.in_text import DECIMAL_MARKS, read_number

_BY_ATTRIBUTE = {"href": "link", "src": "image", "data-src": "image", "data-original": "image", "datetime": "date"}
_BY_ATTRIBUTE |= dict.fromkeys(("onclick", "data-href", "data-url"), "link")
_BY_TAG = {"time": "date", "address": "address", **dict.fromkeys(HEADINGS, "title")}


def field_name(spot: PageSpot, boilerplate: Container[str] = ()) -> str:
    """`boilerplate` is the texts that most rows have: one that stands before a value is its label."""
    attribute = spot.attribute
    if attribute not in ("", "title", "content"):
        return _BY_ATTRIBUTE.get(attribute) or as_name(attribute.removeprefix("data-"))
    if spot.element.page.is_xml:
        return as_name(spot.element.tag)
    line = [spot.element, *islice(spot.element.ancestors, 5)]
    outside = set(spot.row.lineage) if spot.row else set()
    frame = list(takewhile(lambda outer: outer not in outside, line))
    close = list(takewhile(lambda outer: outer.text == spot.element.text, frame))
    offers = [
        *(_label_before(outer, boilerplate) for outer in close),
        *map(_stated_name, close),
        *(_BY_TAG.get(outer.tag, "") for outer in close),
        _name_by_value(spot.value),
        *map(_stated_name, frame[:3]),
        *(_BY_TAG.get(outer.tag, "") for outer in line[:3]),
    ]
    return next((name for name in map(as_name, offers) if name[:1].isalpha()), "text")


def as_name(words: str) -> str:
    """`unitPrice` and `Unit price:` are `unit_price`."""
    return "_".join(words_in(words))


def _label_before(element: Element, boilerplate: Container[str]) -> str:
    before = next(element.earlier_siblings, None)
    is_a_label = before and before.text in boilerplate and not names(element) and before.tag != "a"
    return before.text if before and is_a_label and re.fullmatch(r"\D{2,30}", before.text) else ""


def _name_by_value(text: str) -> str:
    if len(text) < 32 and DATE.search(text):
        return "date"
    numbers = [read_number(text, mark) for mark in DECIMAL_MARKS]
    return "price" if any(number and number.currency for number in numbers) else ""


def _stated_name(element: Element) -> str:
    attrs = element.attrs
    label = label_of(element) or next(filter(is_label, element.children[:1]), None)
    classes = [name.rpartition("__")[2] for name in element.classes if is_meaningful(name)]
    stated = (attrs.get(name) for name in ("itemprop", "data-label", "data-field", "data-testid"))
    return next(filter(None, [*stated, label.text if label else None, *classes[::-1]]), "")
