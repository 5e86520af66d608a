"""A name for a field, from what the page calls it."""

import re
from itertools import takewhile

from scrapefit.author.suggest.spots import PageSpot
from scrapefit.page.describe.meaning import is_meaningful
from scrapefit.page.describe.naming import is_label, label_of
from scrapefit.page.element import Element
from scrapefit.values.in_text import DECIMAL_MARKS, read_number

_BY_ATTRIBUTE = {"href": "link", "src": "image", "data-src": "image", "data-original": "image", "datetime": "date"}
_BY_TAG = {"time": "date", "address": "address", **{f"h{level}": "title" for level in range(1, 7)}}
_DATE = re.compile(r"\d{4}[-./]\s?\d\d?[-./]\s?\d\d?\.?|\d\d?[./]\d\d?[./]\d{4}")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")


def field_name(spot: PageSpot) -> str:
    attribute = spot.take.removeprefix("::attr(").removesuffix(")") if "attr" in spot.take else ""
    if attribute not in ("", "title", "content"):
        return _BY_ATTRIBUTE.get(attribute) or as_name(attribute.removeprefix("data-"))
    if spot.element.page.is_xml:
        return as_name(spot.element.tag)
    frame = list(takewhile(lambda outer: outer != spot.row, [spot.element, *spot.element.ancestors]))
    close = [outer for outer in frame if outer.text == spot.element.text]
    offers = [
        *map(_stated_name, close),
        *(_BY_TAG.get(outer.tag, "") for outer in close),
        _name_by_value(spot.value),
        *map(_stated_name, frame[:3]),
    ]
    return next(filter(None, map(as_name, offers)), "text")


def as_name(words: str) -> str:
    """`unitPrice` and `Unit price:` are `unit_price`."""
    return "_".join(re.findall(r"[^\W_]+", _WORD_START.sub(" ", words).lower()))


def _name_by_value(text: str) -> str:
    if _DATE.fullmatch(text):
        return "date"
    numbers = [read_number(text, mark) for mark in DECIMAL_MARKS]
    return "price" if any(number and number.currency for number in numbers) else ""


def _stated_name(element: Element) -> str:
    attrs = element.attrs
    label = label_of(element) or next(filter(is_label, element.children[:1]), None)
    classes = [name.rpartition("__")[2] for name in element.classes if is_meaningful(name)]
    stated = (attrs.get(name) for name in ("itemprop", "data-label", "data-field", "data-testid"))
    return next(filter(None, [*stated, label.text if label else None, *classes[::-1]]), "")
