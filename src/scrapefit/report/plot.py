"""The geometry of a chart of dots and lines. The browser draws it, as SVG, so any script's labels show."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor, log10
from typing import ClassVar

import numpy as np

from scrapefit.model.arrays import Array
from scrapefit.report.sentences import LARGE_UNITS, cell

MOST_DOTS = 600


@dataclass(frozen=True)
class Series:
    x: Array
    y: Array
    style: str
    """`dots`, `line`, `guide` (a dashed line), or `mark` (one point, then the two ends of its interval)."""
    colour: int = 0
    name: str = ""


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    start: float
    end: float
    """Where `low` and `high` lie in the picture."""

    def at(self, value: float) -> float:
        return round(self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start), 1)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        """The place and text of a few round values."""
        rough = (self.high - self.low) / 6.5
        step = next(size for factor in (1, 2, 5, 10) if (size := factor * 10.0 ** floor(log10(rough))) >= rough)
        values = [count * step for count in range(ceil(self.low / step), floor(self.high / step) + 1)]
        return [(self.at(value), _short(value, step)) for value in values]


@dataclass(frozen=True)
class Plot:
    title: str
    x_name: str
    y_name: str
    series: list[Series]
    note: str = ""
    lanes: bool = False
    """Whether y only keeps the series apart, and so has no scale."""

    width: ClassVar[int] = 400
    height: ClassVar[int] = 260

    @cached_property
    def x(self) -> Axis:
        return Axis(*_range([series.x for series in self.series]), 46, self.width - 12)

    @cached_property
    def y(self) -> Axis:
        return Axis(*_range([series.y for series in self.series]), self.height - 24, 6)

    def points(self, series: Series) -> list[tuple[float, float]]:
        return [(self.x.at(x), self.y.at(y)) for x, y in zip(series.x.tolist(), series.y.tolist(), strict=True)]


def dots(x: Array, y: Array, colour: int = 0, name: str = "", share: float = 1) -> Series:
    """The rows that have both values, thinned to this series' share of what a chart can show."""
    rows = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    rows = np.random.default_rng(0).permutation(rows)[: ceil(MOST_DOTS * share)]
    return Series(x[rows], y[rows], "dots", colour, name)


def _range(arrays: list[Array]) -> tuple[float, float]:
    values = np.concatenate(arrays)
    low, high = (float(values.min()), float(values.max())) if values.size else (0, 1)
    if high == low:
        margin = abs(high) * 0.1 or 1
        return low - margin, high + margin
    margin = max((high - low) * 0.04, abs(high) * 1e-9)
    return low - margin, high + margin


def _short(value: float, step: float) -> str:
    for size, suffix in (*LARGE_UNITS, (1e3, "k")):
        if step >= size / 10 and abs(value) >= size and (step >= 2000 or abs(value) >= 10_000):
            return f"{value / size:g}{suffix}"
    return f"{value:.10g}" if step < 1 else cell(value)
