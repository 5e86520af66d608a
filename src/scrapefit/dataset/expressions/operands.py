"""A column as the kind of value that an operator or a function needs. One that is not raises ValueError."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from pandas.api import types


def is_date(values: pd.Series) -> bool:
    return types.is_datetime64_any_dtype(values)


def is_list(values: pd.Series) -> bool:
    return values.dtype == object and any(isinstance(value, list | np.ndarray) for value in values.dropna().head(1))


def is_text(values: pd.Series) -> bool:
    return types.is_string_dtype(values.dtype) and not is_list(values)


def described(values: pd.Series) -> str:
    example = repr(values.dropna().head(1).tolist()[0])
    return f"the column {values.name!r} (such as {example})" if values.name else example


def as_truth(values: pd.Series) -> pd.Series:
    """Text is true where there is any, and a number where it is not zero."""
    if types.is_bool_dtype(values):
        return values.astype("boolean")
    is_set = values.notna() & (as_number(values) != 0) if types.is_numeric_dtype(values) else values.notna()
    return is_set.astype("boolean")


def as_number(values: pd.Series) -> pd.Series:
    if not types.is_numeric_dtype(values) and values.notna().any():
        raise ValueError(f"{described(values)} is not a number. If it should be, say so under `types`.")
    return values.astype("float64")


def as_text(values: pd.Series) -> pd.Series:
    if not is_text(values) and values.notna().any():
        raise ValueError(f"{described(values)} is not text. If it should be, say so under `types`.")
    return values.astype("str")


def as_date(values: pd.Series) -> pd.Series:
    if is_date(values):
        return values
    if types.is_numeric_dtype(values) and values.notna().any():
        raise ValueError(f'{described(values)} is a number, not a date; write dates in quotes, as "2024-01-31".')
    try:
        return pd.to_datetime(values, format="ISO8601")
    except ValueError:
        raise ValueError(f'{described(values)} is not a date; write dates as "2024-01-31".') from None


def as_shown(values: pd.Series, frame: pd.DataFrame) -> pd.Series:
    """Dates by the clock that the page showed. Typing keeps that beside a column that it converts to UTC."""
    dates = as_date(values).dt.tz_localize(None)
    local = f"_{values.name}_local"
    return as_date(frame[local]).fillna(dates) if local in frame else dates


def comparable_dates(left: pd.Series, right: pd.Series, frame: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """Two times with zones are moments. If either has none, both are read off the clock."""
    left, right = as_date(left), as_date(right)
    if left.dt.tz and right.dt.tz:
        return left, right
    return as_shown(left, frame), as_shown(right, frame)


def alike(columns: Sequence[pd.Series]) -> list[pd.Series]:
    """The columns in one type, so that each row may take its value from any of them."""
    filled = [column for column in columns if column.notna().any()] or columns
    if any(map(is_date, filled)):
        dates = [as_date(column).dt.as_unit("us") for column in columns]
        return [pd.to_datetime(column, utc=any(other.dt.tz for other in dates)) for column in dates]
    if all(map(types.is_bool_dtype, filled)):
        return [column.astype("boolean") for column in columns]
    if all(map(types.is_integer_dtype, filled)):
        return [column.astype("Int64") for column in columns]
    if any(map(types.is_numeric_dtype, filled)):
        return [as_number(column) for column in columns]
    if all(map(is_list, filled)):
        return [column.astype(object) for column in columns]
    return [as_text(column) for column in columns]


def finite(numbers: pd.Series) -> pd.Series:
    return numbers.where(np.isfinite(numbers))


def plainest(values: pd.Series) -> pd.Series:
    """As in a typed column, whole numbers are nullable only if one is missing."""
    return values.astype("int64") if values.dtype == "Int64" and values.notna().all() else values
