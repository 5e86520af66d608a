"""Where an axis has its ticks, and what they say."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from math import ceil, floor, log10
from typing import Protocol, Self

import numpy as np
import pandas as pd

from scrapefit.model.arrays import Array
from scrapefit.report.data.figures import Writer, places_for
from scrapefit.report.data.view import DataView

Ticks = list[tuple[float, str]]

MOST_TICKS = 7
_EPOCH, _DAY = pd.Timestamp("1970"), pd.Timedelta(days=1)
# From the finest: about how many days a step is, its frequency, and how a tick is written.
_DATE_STEPS = (
    (1 / 1440, "min", "%H:%M"),
    (1 / 96, "15min", "%H:%M"),
    (1 / 24, "h", "%H:%M"),
    (1 / 4, "6h", "%b %d %H:%M"),
    (1, "D", "%Y-%m-%d"),
    (30, "MS", "%Y-%m"),
    (365, "YS", "%Y"),
)


class Scale(Protocol):
    def choices(self, low: float, high: float) -> Iterator[Ticks]:
        """Sets of ticks, ever sparser. The axis takes the first that fits."""


@dataclass(frozen=True)
class Numbers:
    writer: Writer
    is_whole: bool = False

    @classmethod
    def of(cls, view: DataView, name: str) -> Self:
        return cls(view.writer(name), is_whole=pd.api.types.is_integer_dtype(view.frame[name]))

    def choices(self, low: float, high: float) -> Iterator[Ticks]:
        least = max((high - low) / MOST_TICKS, 1 if self.is_whole else 0)
        step = next(size for factor in (1, 2, 5, 10) if (size := factor * 10.0 ** floor(log10(least))) >= least)
        values = [turn * step for turn in range(ceil(low / step), floor(high / step) + 1)]
        return _thinned([(value, self.writer.rounded(value, places_for(step, 1))) for value in values])


@dataclass(frozen=True)
class Logarithms:
    """For values that are drawn as their logarithms to base 10."""

    writer: Writer

    def choices(self, low: float, high: float) -> Iterator[Ticks]:
        powers = range(floor(low), ceil(high) + 1)
        for factors in ((1, 2, 5), (1, 3)):
            yield self._ticks([factor * 10.0**power for power in powers for factor in factors], low, high)
        yield from _thinned(self._ticks([10.0**power for power in powers], low, high))

    def _ticks(self, values: list[float], low: float, high: float) -> Ticks:
        return [(log10(value), self.writer.significant(value, 1)) for value in values if low <= log10(value) <= high]


@dataclass(frozen=True)
class Dates:
    """For days since 1970."""

    def choices(self, low: float, high: float) -> Iterator[Ticks]:
        suitable = [step for step in _DATE_STEPS if (high - low) / step[0] >= 2.5]
        _, frequency, pattern = suitable[-1] if suitable else _DATE_STEPS[0]
        first, last = (_EPOCH + pd.to_timedelta(round(days * 86_400), unit="s") for days in (low, high))
        moments = pd.date_range(first.normalize(), last, freq=frequency)
        return _thinned([((moment - _EPOCH) / _DAY, moment.strftime(pattern)) for moment in moments[moments >= first]])


@dataclass(frozen=True)
class Names:
    """For positions 0, 1, 2, ... With no names, the axis has no ticks."""

    names: Sequence[str] = ()

    def choices(self, low: float, high: float) -> Iterator[Ticks]:
        return _thinned([(position, name) for position, name in enumerate(self.names) if low <= position <= high])


def is_skewed(values: Array) -> bool:
    """Whether an even scale would heap most of them in a corner, and a logarithmic one can show them all."""
    known = values[~np.isnan(values)]
    return bool(known.size and known.min() > 0 and known.max() > 10 * np.median(known))


def _thinned(ticks: Ticks) -> Iterator[Ticks]:
    return (ticks[::stride] for stride in count(ceil(len(ticks) / (MOST_TICKS + 1)) or 1))
