"""The functions of an expression. `job.expression.SIGNATURES` says how many arguments each takes."""

from collections.abc import Callable
from functools import partial, reduce

import numpy as np
import pandas as pd

from scrapefit.dataset.expressions.operands import alike, as_number, as_text, finite, is_list, plainest


def contains(whole: pd.Series, part: pd.Series) -> pd.Series:
    """Whether a text has this part, or a list this item."""
    if not is_list(whole):
        whole, part = as_text(whole), as_text(part)
    is_known = whole.notna() & part.notna()
    rows = zip(is_known.tolist(), whole.tolist(), part.tolist(), strict=True)
    found = [item in holder if known else None for known, holder, item in rows]
    return pd.Series(found, index=whole.index, dtype="boolean")


def _length(values: pd.Series) -> pd.Series:
    lengths = values.map(len, na_action="ignore") if is_list(values) else as_text(values).str.len()
    return plainest(lengths.astype("Int64"))


def _round(values: pd.Series, digits: pd.Series | None = None) -> pd.Series:
    places = [0.0] if digits is None or digits.empty else as_number(digits).unique().tolist()
    if len(places) > 1 or not places[0].is_integer():
        raise ValueError("round takes one whole number of digits, as in round(price, 2).")
    return as_number(values).round(int(places[0]))


def _extreme(beats: Callable[[pd.Series, pd.Series], pd.Series], *columns: pd.Series) -> pd.Series:
    def better(best: pd.Series, other: pd.Series) -> pd.Series:
        return best.mask(beats(other, best).fillna(False), other).mask(best.isna() | other.isna())

    return plainest(reduce(better, alike(columns)))


def _coalesce(*columns: pd.Series) -> pd.Series:
    return plainest(reduce(lambda first, other: first.where(first.notna(), other), alike(columns)))


FUNCTIONS: dict[str, Callable[..., pd.Series]] = {
    "abs": lambda values: as_number(values).abs(),
    "round": _round,
    "log": lambda values: finite(np.log(as_number(values))),
    "sqrt": lambda values: np.sqrt(as_number(values)),
    "min": partial(_extreme, pd.Series.lt),
    "max": partial(_extreme, pd.Series.gt),
    "coalesce": _coalesce,
    "contains": contains,
    "length": _length,
    "lower": lambda values: as_text(values).str.lower(),
}

# These take dates as the page showed them.
DATE_PARTS: dict[str, Callable[[pd.Series], pd.Series]] = {
    "year": lambda dates: dates.dt.year,
    "month": lambda dates: dates.dt.month,
    "weekday": lambda dates: dates.dt.day_of_week,
}
