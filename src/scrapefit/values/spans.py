"""A range of numbers in one text: `2100 - 2850`, `$53K-$91K`, `3~5만원`, `51 to 200 employees`."""

from typing import NamedTuple

from scrapefit.values.in_text import Number, find_numbers
from scrapefit.values.numbers.units import conversion

_JOINS = {
    "-",
    "–",
    "—",
    "−",
    "~",
    "〜",
    "～",
    "..",
    "to",
    "bis",
    "à",
    "a",
    "al",
    "tot",
    "till",
    "do",
    "до",
    "에서",
    "부터",
}


class Span(NamedTuple):
    low: float
    high: float
    unit: str = ""
    currency: str = ""

    @property
    def middle(self) -> float:
        return (self.low + self.high) / 2


def find_span(text: str, decimal: str = ".", language: str | None = None) -> Span | None:
    """The range that a text states, if its two ends are the only numbers there."""
    numbers = find_numbers(text, decimal, language)
    if len(numbers) != 2:
        return None
    first, last = numbers
    between = text[first.end : last.start].strip().lower()
    if not between and first.unit.lower() in _JOINS:  # in `5 to 9`, the word passes for the 5's unit
        between, first = first.unit.lower(), first._replace(unit="")
    if between not in _JOINS or (first.currency and last.currency and first.currency != last.currency):
        return None
    factor = conversion(first.unit, last.unit, language) if first.unit and last.unit else 1
    if factor is None:
        return None
    low = first.value * float(factor) * _shared_scale(text, first, last, decimal)
    return (
        Span(low, last.value, last.unit or first.unit, first.currency or last.currency) if low <= last.value else None
    )


def _shared_scale(text: str, first: Number, last: Number, decimal: str) -> float:
    """In `3~5만원` and `$50-60k`, the scale that is written once holds for both ends."""
    first_scale, last_scale = (_scale(text, number, decimal) for number in (first, last))
    return last_scale if first_scale == 1 and first.value * last_scale <= last.value else 1


def _scale(text: str, number: Number, decimal: str) -> float:
    """What the words in a number multiply its digits by."""
    digits = "".join(sign for sign in text[number.start : number.end] if not sign.isalpha())
    bare = find_numbers(digits, decimal)
    return round(number.value / bare[0].value) or 1 if bare and bare[0].value else 1
