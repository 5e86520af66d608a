"""How errors grow with the time since the last training row."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.stats import linregress

from scrapefit.model.arrays import Array
from scrapefit.model.column_kinds import as_floats
from scrapefit.model.dtypes import is_measured


@dataclass(frozen=True)
class Horizon:
    """Errors grow as a power of the time ahead: 0 for a steady series, 0.5 for a random walk, 1 for a missed trend."""

    column: str
    last: float
    """The time of the last training row."""
    near: float
    """Anything sooner counts as this far ahead."""
    usual: float
    """How far ahead validation mostly looked. It stands in for a time that is unknown, or not ahead at all."""
    power: float

    @classmethod
    def fit(cls, column: str, last: float, ahead: Array, errors: Array) -> Self:
        """`ahead` is the time by which each of validation's predictions lay beyond its own training rows."""
        near, power = float(np.quantile(ahead, 0.1)), 0.0
        logarithms = np.log(ahead.clip(near))
        if np.ptp(logarithms) and errors.any():
            sizes = np.log(np.abs(errors) + 0.1 * np.abs(errors).mean())
            power = float(np.clip(linregress(logarithms, sizes).slope, 0, 1))
        return cls(column, last, near, usual=float(np.median(ahead)), power=power)

    def growth(self, ahead: Array) -> Array:
        """The size of the errors that far ahead, against their usual size."""
        return (ahead.clip(self.near) / self.usual) ** self.power

    def growth_for(self, rows: pd.DataFrame) -> Array:
        if self.column not in rows or not is_measured(rows[self.column]):
            return np.ones(len(rows))
        ahead = as_floats(rows[self.column]) - self.last
        return self.growth(np.where(ahead > 0, ahead, self.usual))
