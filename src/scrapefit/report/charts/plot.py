"""The geometry of a chart of dots and lines, for SVG."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import ceil
from typing import ClassVar, Literal
from unicodedata import east_asian_width

import numpy as np

from scrapefit.model.arrays import Array, sampled
from scrapefit.report.charts.scales import MOST_TICKS, Numbers, Scale
from scrapefit.report.data.figures import Writer

MOST_DOTS = 600
COLOURS = 10
# In the picture's units, for the 11px type of the ticks in the widest of the usual fonts.
LETTER_WIDTH, WIDE_LETTER_WIDTH, TICK_GAP = 6.8, 11, 10
PLAIN_NUMBERS = Numbers(Writer())


@dataclass(frozen=True)
class Series:
    x: Array
    y: Array
    style: Literal["dots", "line", "guide"]
    colour: int = 0
    name: str = ""
    drawn_from: int = 0
    """For dots, how many rows they are a sample of."""


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    start: float
    end: float
    """Where `low` and `high` lie in the picture."""

    def at(self, value: float) -> float:
        return round(self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start), 1)


@dataclass(frozen=True, kw_only=True)
class Plot:
    title: str
    x_name: str
    y_name: str
    series: list[Series]
    x_scale: Scale = PLAIN_NUMBERS
    y_scale: Scale = PLAIN_NUMBERS
    note: str = ""

    width: ClassVar[int] = 400
    height: ClassVar[int] = 260

    @cached_property
    def y(self) -> Axis:
        return Axis(*_range([series.y for series in self.series]), start=self.height - 24, end=8)

    @cached_property
    def y_ticks(self) -> list[tuple[float, str]]:
        ticks = next(ticks for ticks in self.y_scale.choices(self.y.low, self.y.high) if len(ticks) <= MOST_TICKS + 1)
        return [(self.y.at(value), text) for value, text in ticks]

    @cached_property
    def x(self) -> Axis:
        margin = min(max((_text_width(text) for _, text in self.y_ticks), default=0) + 8, self.width / 2)
        return Axis(*_range([series.x for series in self.series]), start=round(margin), end=self.width - 8)

    @cached_property
    def x_ticks(self) -> list[tuple[float, str]]:
        """As many as fit side by side. One that would be cut off at the picture's edge is left out."""
        for choice in self.x_scale.choices(self.x.low, self.x.high):
            ticks = [(self.x.at(value), text) for value, text in choice]
            if not any(_overlap(*pair) for pair in pairwise(ticks)):
                break
        return [(place, text) for place, text in ticks if _text_width(text) / 2 <= min(place, self.width - place)]

    @property
    def sampling(self) -> str:
        """Says so, if the dots are a sample."""
        drawn = sum(len(series.x) for series in self.series if series.style == "dots")
        rows = sum(series.drawn_from for series in self.series)
        return f"The dots are a random sample: {drawn:,} of {rows:,} rows." if drawn < rows else ""

    def points(self, series: Series) -> list[tuple[float, float]]:
        return [(self.x.at(x), self.y.at(y)) for x, y in zip(series.x.tolist(), series.y.tolist(), strict=True)]


def dots(x: Array, y: Array, *, colour: int = 0, name: str = "", share: float = 1) -> Series:
    """The rows that have both values, thinned to this series' share of what a chart can show."""
    known = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    rows = sampled(known, ceil(MOST_DOTS * share))
    return Series(x[rows], y[rows], "dots", colour=colour, name=name, drawn_from=len(known))


def _range(arrays: list[Array]) -> tuple[float, float]:
    values = np.concatenate(arrays)
    low, high = (float(values.min()), float(values.max())) if values.size else (0, 1)
    if high == low:
        margin = abs(high) * 0.1 or 1
        return low - margin, high + margin
    margin = max((high - low) * 0.04, abs(high) * 1e-9)
    return low - margin, high + margin


def _text_width(text: str) -> float:
    return sum(WIDE_LETTER_WIDTH if east_asian_width(letter) in "WF" else LETTER_WIDTH for letter in text)


def _overlap(left: tuple[float, str], right: tuple[float, str]) -> bool:
    return right[0] - left[0] < (_text_width(left[1]) + _text_width(right[1])) / 2 + TICK_GAP
