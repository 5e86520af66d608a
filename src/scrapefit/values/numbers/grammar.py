"""One cell's shape, read as a number."""

import re
from functools import lru_cache

from scrapefit.values.numbers.affixes import dressed
from scrapefit.values.numbers.body import BODY, DIGITS, first_number
from scrapefit.values.numbers.compound import compound_number
from scrapefit.values.numbers.figure import Figure

_LONGEST = 200
_NUMERAL = re.compile("[09¼-¾⅐-⅞]")
_SPLIT_CENTS = re.compile(rf"[^09]*?{BODY}(?P<gap>[.,] |[€$£])[09]{{2}}[^09]*")
_COUNTS_SOMETHING = re.compile(r"\s?(?:%|(?!(?:to|or|and|bis|oder|à|a|ou|al|tot|do|до)\b)[^\W\d_])")


@lru_cache(maxsize=1 << 14)
def read_figure(shape: str, decimal: str, language: str | None, lenient: bool = False) -> Figure | None:
    """With `lenient`, which is for a column declared a number, any words may stand around it."""
    if len(shape) >= _LONGEST or not _NUMERAL.search(shape):
        return None
    # A fraction's sign would pass for a unit, so compounds come first.
    if found := compound_number(shape, language, lenient=lenient):
        return dressed(found, language, lenient=lenient)
    figure = _single(shape, decimal, language, lenient)
    if figure or not lenient:
        return figure
    return _with_split_cents(shape, decimal, language) or _the_amount(shape, decimal, language)


def _single(shape: str, decimal: str, language: str | None, lenient: bool) -> Figure | None:
    found = first_number(shape, decimal)
    return found and dressed(found, language, lenient=lenient)


def _with_split_cents(shape: str, decimal: str, language: str | None) -> Figure | None:
    """`$119. 95` or `19€99`, as shops write them whose cents are an element of their own."""
    split = _SPLIT_CENTS.fullmatch(shape)
    if split is None or split["gap"][0] in ".,".replace(decimal, ""):
        return None
    start, end = split.span("gap")
    sign = split["gap"].strip("., ")
    whole = _single(shape[:start] + sign + shape[end + 2 :], decimal, language, lenient=True)
    if whole is None or not whole.currency or whole.power or whole.long_span:
        return None
    tens = len(shape[:end].encode())
    weights = (*((at, 100 * weight) for at, weight in whole.weights), (tens, 10), (tens + 1, 1))
    return whole._replace(weights=weights, power=-2, style=whole.style._replace(places=2))


def _the_amount(shape: str, decimal: str, language: str | None) -> Figure | None:
    """In `3 offers from $41.50`, the one figure that has a currency, if the others count something else."""
    spans = [digits.span() for digits in DIGITS.finditer(shape)]
    starts, ends = [0, *(end for _, end in spans)], [*(start for start, _ in spans[1:]), len(shape)]
    amounts = []
    for (_, digits_end), start, end in zip(spans, starts, ends, strict=False):
        # Padding keeps each digit at its offset.
        alone = " " * len(shape[:start].encode()) + shape[start:end]
        figure = _single(alone, decimal, language, lenient=True)
        owns_currency = figure and figure.currency and (figure.style.prefix or not _leads_a_figure(shape, end))
        if figure and owns_currency and not figure.long_span:
            amounts.append(figure._replace(unit=""))
        elif not _COUNTS_SOMETHING.match(shape, digits_end):
            return None
    return amounts[0] if len(amounts) == 1 else None


def _leads_a_figure(shape: str, end: int) -> bool:
    """In `2 for $5`, the sign before `end` is the next figure's."""
    return end < len(shape) and shape[end - 1] in "$€£¥₩₹"
