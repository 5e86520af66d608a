"""How well a value on the page answers to the one that a user typed."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from enum import IntEnum
from functools import cached_property

from scrapefit.author.suggest.spots import PageSpot, page_spots
from scrapefit.page.describe.meaning import words_in
from scrapefit.page.element import Element
from scrapefit.page.page import Page
from scrapefit.page.text import tidy
from scrapefit.values.in_text import possible_values

_LONGEST_VALUE = 2000
_STEM = 4
_OTHER_WORDS = {
    "title": ("name", "headline", "heading"),
    "name": ("title",),
    "description": ("summary", "intro", "lead", "teaser", "excerpt"),
    "author": ("byline",),
}


class Fit(IntEnum):
    NONE = 0
    WITHIN = 1  # it is a part of the text
    ALIKE = 2  # but for case, spaces, or how a number is written
    EXACT = 3


class Example:
    def __init__(self, name: str, value: object) -> None:
        self.name, self.value = name, tidy(str(value))
        self._folded = _folded(self.value)
        self._amounts = _amounts(self.value)
        self._spots: dict[Page, list[PageSpot]] = {}

    @property
    def is_date(self) -> bool:
        return bool(re.fullmatch(r"\d{4}-\d\d-\d\d", self.value))

    @property
    def is_figure(self) -> bool:
        return bool(re.match(r"\W{0,3}\d", self.value)) and len(self.value) < 30

    def fit(self, text: str) -> Fit:
        if text == self.value:
            return Fit.EXACT
        folded = _folded(text)
        if folded == self._folded or self._is_worth(text):
            return Fit.ALIKE
        return Fit.WITHIN if self._folded in folded and self.span_in(text) else Fit.NONE

    def best_fit(self, texts: Iterable[str]) -> Fit:
        distinct = set(texts)
        return Fit.EXACT if self.value in distinct else max(map(self.fit, distinct), default=Fit.NONE)

    def span_in(self, text: str) -> tuple[int, int] | None:
        found = self._as_a_part.search(text)
        return found.span() if found else None

    def spots(self, page: Page) -> list[PageSpot]:
        """Every place that fits, less those that hold it only because an element inside them does."""
        if page not in self._spots:
            spots = [
                spot for spot in page_spots(page, None) if len(spot.value) < _LONGEST_VALUE and self.fit(spot.value)
            ]
            holders = {spot.element.parent for spot in spots if not spot.take}
            self._spots[page] = [
                spot for spot in spots if spot.take or spot.element not in holders or self.fit(spot.value) > Fit.WITHIN
            ]
        return self._spots[page]

    def is_called(self, words: str, *, wholly: bool = False) -> bool:
        """Whether these words, such as a class or a label, have the first word of its name; or else all its words."""
        said, own = words_in(words), words_in(self.name)

        def is_said(word: str) -> bool:
            stems = [each[: _STEM + 1].removesuffix("s") for each in (word, *_OTHER_WORDS.get(word, ()))]
            return any(other == word or (len(word) >= _STEM and other.startswith(tuple(stems))) for other in said)

        return bool(own) and all(map(is_said, own if wholly else own[:1]))

    def is_spelt_in(self, selector: str) -> bool:
        own = [word for word in words_in(self.value) if len(word) > 2 and not word.isdecimal()]
        return bool(own) and not self.is_figure and set(own[:3]) <= set(words_in(selector))

    def _is_worth(self, text: str) -> bool:
        """`60 min` is worth the same as `60` and `60 minutes`, but not as `60 g`."""
        if self.is_figure and len(text) < 30 and _abbreviated(text) == _abbreviated(self.value):
            return True
        if not self._amounts or not self._amounts & _amounts(text):
            return False
        units = ["".join(re.findall("[a-z]", each))[:1] for each in (self._folded, _folded(text))]
        return "" in units or units[0] == units[1]

    @cached_property
    def _as_a_part(self) -> re.Pattern[str]:
        """51 is no part of 1,510."""
        words = r"\s*".join(map(re.escape, self.value.split()))
        return re.compile(rf"(?<!\d)(?<!\d[.,]){words}(?![.,]?\d)", re.IGNORECASE)


def best_spots(example: Example, page: Page, within: Callable[[Element], object]) -> list[PageSpot]:
    """Of those within the records, the closest fits: text before attributes, and the innermost first."""
    spots = [spot for spot in example.spots(page) if within(spot.element)]
    best = max((example.fit(spot.value) for spot in spots), default=Fit.NONE)
    spots = [spot for spot in spots if example.fit(spot.value) == best]
    return sorted(spots, key=lambda spot: (bool(spot.take), len(spot.value), bool(spot.element.children)))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("−", "-").replace(" ", "")


def _abbreviated(text: str) -> str:
    return re.sub(r"\s|(?<=[a-z])[a-z.]+", "", text.lower())


def _amounts(text: str) -> set[float]:
    """What a text is worth, if it is one number, with or without a currency or unit."""
    return possible_values(text) if len(text) < 30 and re.match(r"\D{0,4}\d", text) else set()
