"""A frame as DuckDB takes it, and DuckDB's result in the few column types that a dataset has."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from scrapefit.dataset.typing.arrow import from_series, holds_lists, to_arrow, to_pandas, with_items
from scrapefit.errors import DataError
from scrapefit.extract.files.parquet import plain_column, without_structs

_DAYS_IN_A_MONTH = 30  # as DuckDB counts them in an interval
_NANOSECONDS_IN_A_DAY = 86400e9


def as_table(frame: pd.DataFrame) -> Any:
    if twins := _twins(frame.columns):
        raise DataError(f"dataset.sql: SQL ignores case, so it cannot tell {twins}. Change one with `dataset.rename`.")
    return pa.table({name: from_series(column) for name, column in frame.items()})


def as_frame(table: Any) -> pd.DataFrame:
    table = without_structs(table)
    if twins := _twins(table.column_names):
        raise DataError(f"dataset.sql: one cannot tell {twins} in the result. Name one of them with AS.")
    columns = {name: to_pandas(_plain(table[name])) for name in table.column_names}
    return pd.DataFrame(columns, pd.RangeIndex(table.num_rows), copy=False)


def _twins(names: Iterable[str]) -> str | None:
    seen: dict[str, str] = {}
    for name in names:
        if name.lower() in seen:
            return f"the column {seen[name.lower()]!r} from the column {name!r}"
        seen[name.lower()] = name
    return None


def _plain(column: Any) -> Any:
    values = to_arrow(plain_column(column))
    if holds_lists(values):
        return with_items(values, _plain(values.flatten()))
    if pa.types.is_dictionary(values.type):
        return to_arrow(values.dictionary_decode())
    if pa.types.is_integer(values.type) and values.type != pa.uint64():
        return values.cast(pa.int64())
    if pa.types.is_floating(values.type):
        return pc.if_else(pc.is_finite(values), values.cast(pa.float64()), None)  # as for `derive`, 1 / 0 is missing
    if pa.types.is_date(values.type) or pa.types.is_timestamp(values.type):
        return values.cast(pa.timestamp("us", getattr(values.type, "tz", None)), safe=False)
    if pa.types.is_interval(values.type):
        return pa.array([span and _days(span) for span in values.to_pylist()], pa.float64())
    return values


def _days(span: Any) -> float:
    return float(span.months * _DAYS_IN_A_MONTH + span.days + span.nanoseconds / _NANOSECONDS_IN_A_DAY)
