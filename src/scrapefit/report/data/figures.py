"""Values written as their column wrote them, with as many digits as it takes to tell them apart."""

from dataclasses import dataclass
from math import floor, isfinite, log10
from typing import Any, Self

import numpy as np
import pandas as pd

from scrapefit.dataset.schema import Schema
from scrapefit.model.arrays import Array
from scrapefit.model.column_kinds import as_floats
from scrapefit.model.dtypes import is_number
from scrapefit.values.column_type import ColumnType
from scrapefit.values.numbers.writing import write_number

NONE = "–"
PLAIN = ColumnType("number")
SAMPLE_ROWS = 10_000
MOST_PLACES = 12


@dataclass(frozen=True)
class Writer:
    """Writes the values of one column."""

    kind: ColumnType = PLAIN
    spread: float = 1
    """The size of a difference that matters. An estimate keeps three digits of it."""

    @classmethod
    def of(cls, column: pd.Series, schema: Schema) -> Self:
        if not is_number(column):
            return cls()
        kind = schema.types.get(str(column.name))
        kind = kind if kind and kind.family == "number" else PLAIN
        values = as_floats(column.iloc[:: 1 + len(column) // SAMPLE_ROWS])
        values = values[~np.isnan(values)]
        if not values.size:
            return cls(kind)
        low, high = np.quantile(values, [0.25, 0.75])
        return cls(_legible(kind, values), spread=float(high - low or np.ptp(values) or abs(low) or 1))

    def cell(self, value: Any) -> str:
        """A value of the data. A number keeps its digits, unless they are the endless ones of a calculation."""
        if pd.isna(value):
            return NONE
        if isinstance(value, pd.Timestamp):
            return written_date(value)
        if isinstance(value, bool) or not isinstance(value, int | float | np.number):
            return str(value)
        if float(f"{value:.10g}") == value or float(value).is_integer():
            return write_number(float(value), self.kind)
        return self.estimate(float(value), digits=4)

    def estimate(self, value: float | None, digits: int = 3) -> str:
        """A prediction or a mean. In a skewed column, a value far below the spread gets up to two more places."""
        if value is None or not isfinite(value):
            return NONE
        size = np.clip(abs(value), self.spread / 100, self.spread)
        return self.rounded(value, places_for(size, digits))

    def difference(self, value: float) -> str:
        """With its sign."""
        size = self.rounded(abs(value), places_for(self.spread, 3))
        if not round(value, places_for(self.spread, 3)):
            return size
        return f"+{size}" if value > 0 else f"−{size}"

    def significant(self, value: float | None, digits: int) -> str:
        """For a figure of any size, such as a coefficient."""
        if value is None or not isfinite(value):
            return NONE
        return self.rounded(value, min(places_for(value, digits), places_for(self.spread, MOST_PLACES)))

    def rounded(self, value: float, places: int) -> str:
        return write_number(float(value), self.kind, places=places)


def places_for(size: float, digits: int) -> int:
    """The decimal places that give a number of this size so many significant digits."""
    return digits - 1 - floor(log10(abs(size))) if size else 0


def written_date(moment: pd.Timestamp) -> str:
    """ISO, which every column of dates reads back."""
    if moment.hour or moment.minute or moment.second:
        return moment.isoformat(" ", "seconds" if moment.second else "minutes")
    return moment.date().isoformat()


def _legible(kind: ColumnType, values: Array) -> ColumnType:
    """Mends what a program's export does to figures: `152490.0` is easier to read as `152,490`."""
    style, sizes = kind.style, np.abs(values)
    if style.places == 1 and not (values % 1).any():
        style = style._replace(places=0)
    # Codes are all of about one size, and stay as they are.
    if not style.group and sizes.max() >= max(100_000, 10 * sizes.min()):
        style = style._replace(group="," if kind.decimal == "." else ".")
    return kind._replace(style=style)
