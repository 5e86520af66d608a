"""The figures that a column of text quotes, in any number format."""

from collections import Counter

import numpy as np
import pandas as pd

from scrapefit.model.arrays import Array, sampled
from scrapefit.values.in_text import Number, find_numbers

ROWS_READ = 300
CHARACTERS_READ = 3000
# The target's column may be in thousands, in 만 or in cents, where the text is not.
FACTORS = 10.0 ** np.array([0, -2, 2, -3, 3, -4, 4, -5, 5, -6, 6, -7, 7, -8, 8, -9, 9])
MOST_UNITS = 4


class Quotes:
    """Of the first `ROWS_READ` texts."""

    def __init__(self, texts: pd.Series) -> None:
        self._rows = len(texts)
        self._figures = [find_numbers(text[:CHARACTERS_READ]) for text in texts.head(ROWS_READ)]

    def hold(self, y: Array) -> bool:
        """Whether many texts hold their own row's value, perhaps rounded, and not just anybody's."""
        rows = np.array([row for row, figures in enumerate(self._figures) for _ in figures], dtype=int)
        values = np.abs([figure.value for figures in self._figures for figure in figures])
        own = np.abs(y[: len(self._figures)])
        # One set of other rows' values is too few to tell what chance gives.
        others = [sampled(own, seed=seed) for seed in range(3)]

        def beyond_chance(figures: Array, slack: Array) -> float:
            shares = [len(set(rows[np.abs(figures - wanted[rows]) <= slack])) / len(own) for wanted in [own, *others]]
            return shares[0] - float(np.mean(shares[1:]))

        # A figure to three digits or more is no coincidence. One such as `$1.2M` may be a rival's price.
        steps = last_digits(values, within=1e-12).clip(1e-6)
        exact = np.where(values >= 100 * steps, 1e-9 * values, -1)
        rounded = np.minimum(steps / 2, 0.05 * values) + 1e-9 * values
        if beyond_chance(values, 1e-9 * values) > 0.5:
            return True
        return any(
            beyond_chance(values * factor, exact * factor) > 0.15
            or beyond_chance(values * factor, rounded * factor) > 0.7
            for factor in FACTORS
        )

    def columns(self) -> list[tuple[str, Array]]:
        """Each unit that most texts have, with its first figure in each text or NaN, in each way to read it."""
        units = Counter(unit for figures in self._figures for unit in dict.fromkeys(map(_unit, figures)))
        columns = []
        for unit, count in units.most_common(MOST_UNITS):
            if count > len(self._figures) / 2:
                least, most = readings = np.full((2, self._rows), np.nan)
                readings.T[: len(self._figures)] = [_readings(figures, unit) for figures in self._figures]
                columns.append((unit, most))
                if not np.array_equal(least, most, equal_nan=True):
                    columns.append((unit, least))
        return columns


def _unit(figure: Number) -> str:
    return figure.currency + figure.unit


def _readings(figures: list[Number], unit: str) -> tuple[float, float]:
    """The least and the most that the first figure in this unit may be, as `1.250` is 1.25 or 1250."""
    found = [figure for figure in figures if _unit(figure) == unit]
    values = [figure.value for figure in found if figure.start < found[0].end]
    return (min(values), max(values)) if values else (np.nan, np.nan)


def last_digits(values: Array, within: float) -> Array:
    """The power of ten of each value's last significant digit, or 0 if its decimals go on and on."""
    steps = np.zeros(len(values))
    for step in 10.0 ** np.arange(-6, 13):
        steps[np.isclose(np.round(values / step) * step, values, rtol=within, atol=0)] = step
    return steps
