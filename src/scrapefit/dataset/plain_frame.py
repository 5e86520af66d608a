"""Any caller's table, as a pandas frame of the few column types that the rest knows."""

from decimal import Decimal
from typing import Any

import pandas as pd
import pyarrow as pa

from scrapefit.dataset.typing.arrow import to_arrow, to_pandas
from scrapefit.errors import DataError, UsageError


def is_table(given: Any) -> bool:
    if isinstance(given, pd.Series):
        return False
    return hasattr(given, "__arrow_c_stream__") or type(given).__name__.endswith("Frame")


def plain_frame(table: Any) -> pd.DataFrame:
    """`table` is a pandas frame, or anything with the Arrow interface, such as a polars frame."""
    frame = table.copy(deep=False) if isinstance(table, pd.DataFrame) else _from_arrow(table)
    frame.columns = [_joined(label) if isinstance(label, tuple) else str(label) for label in frame.columns]
    for at, dtype in enumerate(frame.dtypes):
        if pd.api.types.is_object_dtype(dtype) or pd.api.types.is_extension_array_dtype(dtype):
            frame.isetitem(at, _plain_column(frame.iloc[:, at]))
    return frame


def _from_arrow(table: Any) -> pd.DataFrame:
    if not hasattr(table, "__arrow_c_stream__"):
        kind = f"{type(table).__module__.partition('.')[0]}.{type(table).__name__}"
        raise UsageError(f"Cannot read a {kind}. Give a pandas frame, or a table with the Arrow interface.")
    try:
        arrow = pa.table(table)
    except pa.ArrowException as error:
        raise DataError(f"Cannot read the {type(table).__name__} as a table: {error}") from None
    columns = [pd.Series(_from_arrow_column(column)) for column in arrow.columns]
    return pd.DataFrame(dict(enumerate(columns))).set_axis(arrow.column_names, axis=1)


def _from_arrow_column(column: Any) -> Any:
    if pa.types.is_dictionary(column.type):
        return pd.Categorical(column.to_pylist())  # pandas takes neither unsigned codes nor string views
    return to_pandas(to_arrow(column))


def _joined(levels: tuple[Any, ...]) -> str:
    """As the levels of a table's header are joined: ("price", "mean") is `price mean`."""
    return " ".join(str(level) for level in levels if level != "")


def _plain_column(column: pd.Series) -> pd.Series:
    if isinstance(column.dtype, pd.SparseDtype):
        column = column.sparse.to_dense()
    if isinstance(column.dtype, pd.ArrowDtype):
        column = pd.Series(_from_arrow_column(pa.array(column)), index=column.index)
    if isinstance(column.dtype, pd.PeriodDtype):
        return column.dt.to_timestamp()
    if isinstance(column.dtype, pd.IntervalDtype):
        return column.astype("str")
    if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.categories.dtype.kind == "O":
        return column.cat.rename_categories(str)  # such as the intervals of `pandas.cut`
    if column.dtype != object:
        return column
    kinds = set(map(type, column.dropna()))
    if Decimal in kinds and kinds <= {Decimal, int, float}:
        return column.map(float, na_action="ignore").where(column.notna()).astype("float64")
    if kinds == {bytes}:
        return column.map(bytes.hex, na_action="ignore").astype("str")
    return column
