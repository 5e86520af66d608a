"""How well a value on the page answers to the one that a user typed."""

import re
import unicodedata
from collections.abc import Iterable
from enum import IntEnum
from functools import cached_property

from scrapefit.page.text import tidy
from scrapefit.values.in_text import is_figure, possible_values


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

    @property
    def is_date(self) -> bool:
        return bool(re.fullmatch(r"\d{4}-\d\d-\d\d", self.value))

    def fit(self, text: str) -> Fit:
        if text == self.value:
            return Fit.EXACT
        folded = _folded(text)
        if folded == self._folded or (self._amounts and self._amounts & _amounts(text)):
            return Fit.ALIKE
        return Fit.WITHIN if self._folded in folded and self._as_a_part.search(text) else Fit.NONE

    def best_fit(self, texts: Iterable[str]) -> Fit:
        distinct = set(texts)
        return Fit.EXACT if self.value in distinct else max(map(self.fit, distinct), default=Fit.NONE)

    @cached_property
    def _as_a_part(self) -> re.Pattern[str]:
        """51 is no part of 1,510."""
        words = r"\s*".join(map(re.escape, self.value.split()))
        return re.compile(rf"(?<!\d)(?<!\d[.,]){words}(?![.,]?\d)", re.IGNORECASE)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("−", "-").replace(" ", "")


def _amounts(text: str) -> set[float]:
    """What a text is worth, if it is one number, with or without a currency or unit."""
    return possible_values(text) if is_figure(text) else set()
