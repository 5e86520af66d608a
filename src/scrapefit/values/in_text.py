"""The numbers in one text. Plain Python, for callers that hold no column: table headers, guards and drafting."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from scrapefit.values.column_type import ColumnType
from scrapefit.values.digits import shape_of, with_ascii_digits
from scrapefit.values.numbers.body import DIGITS
from scrapefit.values.numbers.figure import MINUS, SPACES
from scrapefit.values.numbers.fitting import unscaled
from scrapefit.values.numbers.grammar import read_figure
from scrapefit.values.numbers.scales import scale_words

DECIMAL_MARKS = ".,"

_BEFORE_A_FIGURE = re.compile(r"[^\w\s]{0,3}\s?")
_BETWEEN_FIGURES = re.compile(r"[\s.,:/'’-]+")
_AFTER_A_FIGURE = re.compile(r"[\s.,:/'’-]*(?:[^\d\s]{0,4}|\s[^\d\s]{1,6})")

_SIGN = rf"(?:(?<![\w.,%)])[{MINUS}+])?"  # in `10-12` and `A-4` the dash is no minus
_CURRENCY_BEFORE = re.compile(rf"{_SIGN}(?:(?<![^\W\d])[A-Za-z]{{0,3}}[^{MINUS}+\w\s]?[{SPACES}]?{_SIGN})$")
_SIGN_BEFORE = re.compile(rf"{_SIGN}$")
_UNIT_PART = r"m[23](?![09])|/100 ?k|/(?=[^\W\d])|[^\s09.,;:!?()\[\]|&+*=<>@#~/\"'–—-]"
_WORD_AFTER = re.compile(rf"(?:[.,][-–]+(?![09]))?[{SPACES}]?(?:{_UNIT_PART})+")
_PLAIN_GROUP = re.compile(r"[^ ]+")
_DIGIT_RUN = re.compile(r"[09]+")
_LONGEST_PREFIX = 7


class Number(NamedTuple):
    """A number that a text states. `text[start:end]` is all of it: sign, currency and unit too."""

    value: float
    start: int
    end: int
    unit: str = ""
    currency: str = ""


def is_figure(text: str) -> bool:
    """Whether a cell is figures and little else, as a number, a date or a score is, and a name is not."""
    return _is_figure(shape_of(with_ascii_digits(text))) if len(text) < 200 else False


def read_number(text: str, decimal: str = ".", language: str | None = None) -> Number | None:
    """The number that a whole cell is, if it is one under this decimal mark."""
    text = with_ascii_digits(text)
    return _read(text, shape_of(text), 0, len(text), decimal, language)


def possible_values(text: str, language: str | None = None) -> set[float]:
    """What a whole cell is worth under either decimal mark: `1,250` may be 1250 or 1.25."""
    return {number.value for mark in DECIMAL_MARKS if (number := read_number(text, mark, language))}


def find_numbers(text: str, decimal: str | None = None, language: str | None = None) -> list[Number]:
    """Each number within a text, in order, with the word after it as its unit.

    With no decimal mark, every reading is given, so spans may overlap: `1,250` is there as 1250 and as 1.25.
    """
    text = with_ascii_digits(text)
    shape = shape_of(text)
    found: list[Number] = []
    for digits in DIGITS.finditer(shape):
        taken = found[-1].end if found else 0
        if digits.start() >= taken:  # else they are part of a unit, as in l/100km
            found += dict.fromkeys(_readings(text, shape, digits.span(), taken, decimal, language))
    return found


@lru_cache(maxsize=1 << 12)
def _is_figure(shape: str) -> bool:
    around = DIGITS.split(shape)
    if len(around) < 2 or not _BEFORE_A_FIGURE.fullmatch(around[0]) or not _AFTER_A_FIGURE.fullmatch(around[-1]):
        return False
    return all(map(_BETWEEN_FIGURES.fullmatch, around[1:-1]))


def _readings(
    text: str, shape: str, span: tuple[int, int], taken: int, decimal: str | None, language: str | None
) -> Iterator[Number]:
    """The numbers in one stretch of digits and marks. The text up to `taken` belongs to the number before."""
    start, end = span
    marks = decimal or DECIMAL_MARKS
    whole = [number for mark in marks if (number := _widest(text, shape, span, taken, mark, language))]
    if " " in shape[start:end] and not any(map(str.isalpha, shape[start:end])):
        # A plain space groups thousands in `12 500 €`, but parts two numbers in `iPhone 15 128GB`.
        is_one = any(number.currency for number in whole) or " 000" in text[start:end]
        if is_one or not decimal:
            yield from whole
        if not is_one:
            for group in _PLAIN_GROUP.finditer(shape, start, end):
                yield from _readings(text, shape, group.span(), taken, decimal, language)
    elif whole:
        yield from whole
    elif decimal and (other := _widest(text, shape, span, taken, DECIMAL_MARKS.replace(decimal, ""), language)):
        yield other  # `2.0 TDI` on a German page
    else:  # a date, a version or a list
        for run in _DIGIT_RUN.finditer(shape, start, end):
            yield Number(float(text[run.start() : run.end()]), run.start(), run.end())


def _widest(
    text: str, shape: str, span: tuple[int, int], taken: int, decimal: str, language: str | None
) -> Number | None:
    """The number at these digits, with as much of what stands around them as belongs to it."""
    start, end = span
    reach = max(taken, start - _LONGEST_PREFIX)
    prefixes = (pattern.search(shape, reach, start) for pattern in (_CURRENCY_BEFORE, _SIGN_BEFORE))
    starts = dict.fromkeys(prefix.start() for prefix in prefixes if prefix and not _is_loose_dash(shape, prefix))
    ends = [end]
    if word := _WORD_AFTER.match(shape, end):
        if not (shape[word.end() - 1] in "$€£¥₩₹" and shape[word.end() :][:1] in ("0", "9")):  # in `2 $5`, $ is the 5's
            ends.insert(0, word.end())
        past_stop = word.end() + shape.startswith(".", word.end())
        if word[0].strip().lower() in scale_words(language) and (second := _WORD_AFTER.match(shape, past_stop)):
            ends.insert(0, second.end())
    for first in starts or [start]:
        for last in ends:
            if number := _read(text, shape, first, last, decimal, language):
                return number
    return None


def _is_loose_dash(shape: str, prefix: re.Match[str]) -> bool:
    """In `2100 - 2850` the dash is no minus."""
    return bool(prefix[0].strip()) and prefix[0][0] in MINUS and shape[prefix.start() + 1].isspace()


def _read(text: str, shape: str, start: int, end: int, decimal: str, language: str | None) -> Number | None:
    start = end - len(shape[start:end].lstrip())
    figure = read_figure(shape[start:end], decimal, language)
    if figure is None or figure.triangle == "△":  # a rise in one table and a loss in the next
        return None
    kind = ColumnType("number", language=language, currency=figure.currency, scale_letters=bool(figure.currency))
    figure = unscaled(figure, kind)
    value = figure.value(text[start:end], decimal)
    return None if math.isnan(value) else Number(value, start, end, figure.unit, figure.currency)
