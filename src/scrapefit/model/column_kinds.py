"""The four kinds of column that a model knows, and each as floats or as text."""

from typing import Any, Literal

import numpy as np
import pandas as pd
from pandas.api import types

from scrapefit.model.arrays import Array

Kind = Literal["number", "date", "category", "text"]

FEW_LEVELS = 30
LARGEST_FLOAT = 1e70  # whose fourth power, which a kurtosis sums, is still finite


def kind_of(column: pd.Series) -> Kind:
    if types.is_datetime64_any_dtype(column):
        return "date"
    if types.is_numeric_dtype(column):
        return "number"
    if isinstance(column.dtype, pd.CategoricalDtype) or column.nunique() <= min(FEW_LEVELS, 0.6 * len(column)):
        return "category"
    return "text"


def as_floats(column: pd.Series) -> Array:
    """Numbers as they are and dates as days since 1970. What is missing, or as good as infinite, is NaN."""
    if types.is_datetime64_any_dtype(column):
        moments = pd.to_datetime(column, utc=True, cache=False).to_numpy("M8[us]", na_value=np.datetime64("NaT"))
        return (moments - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")
    values = column.to_numpy(dtype=float, na_value=np.nan)
    return np.where(np.abs(values) < LARGEST_FLOAT, values, np.nan)


def as_text(column: pd.Series) -> pd.Series:
    """Levels as text, and "" where missing. A code reads the same whether or not a gap made its column floats."""
    texts = column.astype("str").fillna("")
    return texts.str.replace(r"^(-?\d+)\.0$", r"\1", regex=True) if texts.str.endswith(".0").any() else texts


def simplified(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with only those kinds: a list becomes its items as text, a duration its seconds."""
    simple = frame.copy(deep=False)
    for name, column in frame.items():
        if column.dtype.kind == "m":
            simple[name] = column.dt.total_seconds()
        elif isinstance(column.dtype, pd.CategoricalDtype):
            if column.cat.categories.inferred_type not in ("string", "integer", "floating", "boolean"):
                simple[name] = column.astype("str").astype("category")
        elif column.dtype.kind not in "biufM" and not isinstance(column.dtype, pd.StringDtype):
            natural = column.astype(object).map(_joined).convert_dtypes()
            simple[name] = natural if natural.dtype.kind in "biufM" else natural.astype("str")
    return simple


def _joined(value: Any) -> Any:
    return ", ".join(map(str, value)) if isinstance(value, list | tuple | np.ndarray) else value
