"""Telling `3 days ago` from a number with a unit, without the cost of a date parser."""

import re
from collections.abc import Sequence

from scrapefit.values.numbers.figure import Figure

# Where the word comes before the figure, as in `vor 3 Tagen`, the cell is no number to begin with.
_AGO = "ago|fa|geleden|temu|atrás|sedan|siden|sitten|ezelőtt|zpět|önce|lalu|trước|назад|тому|पहले"
_EASTERN_SPAN = "초|분|시간|일|주일?|달|개월|년|秒|分[钟鐘]?|時間|小[时時]|[日天周年]|週間?|[ヶかカヵケ个個]月"
_TIME_AGO = re.compile(rf".+ (?:{_AGO})\.?|(?:{_EASTERN_SPAN}) ?[전후前後后]|.+ที่แล้ว", re.IGNORECASE)
_MOST_DIGITS = 3


def are_relative_dates(figures: Sequence[Figure]) -> bool:
    """`12,000 years ago` and `66 million years ago` do not move with the day, so a column of them is numbers."""
    if not any(figure.unit and _TIME_AGO.fullmatch(figure.unit) for figure in figures):
        return False
    return all(len(figure.weights) <= _MOST_DIGITS and figure.power == 0 for figure in figures)
