"""Parquet files."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from scrapefit.extract.files.written import SCHEMA_KEY, text_columns
from scrapefit.extract.rows import Rows, column_names
from scrapefit.page.payload import Unreadable


def read_parquet(body: bytes) -> Rows:
    try:
        table = pq.ParquetFile(pa.BufferReader(body)).read()
    except (pa.ArrowException, OSError) as error:
        raise Unreadable(f"the Parquet file is damaged: {error}") from None
    table = without_structs(table)
    columns = dict(zip(column_names(table.column_names), map(plain_column, table.columns), strict=True))
    columns.pop("__index_level_0__", None)
    for described in (table.schema.pandas_metadata or {}).get("columns", ()):
        if (name := described["field_name"]) in columns and described["numpy_type"].startswith("period["):
            columns[name] = pa.array(table.select([name]).to_pandas().reset_index()[name].dt.to_timestamp())
    if schema := (table.schema.metadata or {}).get(SCHEMA_KEY):
        return Rows(columns, table.num_rows, schema=schema.decode(), settled_text=text_columns(columns))
    return Rows(columns, table.num_rows)


def without_structs(table: Any) -> Any:
    """Their fields get dotted names, as those of nested JSON do."""
    while any(pa.types.is_struct(field.type) for field in table.schema):
        table = table.flatten()
    return table


def plain_column(column: Any) -> Any:
    """A column in one of the few types that a dataset has."""
    kind = column.type
    if pa.types.is_nested(kind) and not _is_flat_list(kind):
        cells = column.to_pylist()
        return pa.array([None if cell is None else json.dumps(cell, ensure_ascii=False, default=str) for cell in cells])
    if _is_flat_list(kind):
        return column.cast(pa.large_list(kind.value_type))  # the one kind of list that typing knows
    if pa.types.is_time(kind):
        return _counted(column.cast(pa.time64("us"), safe=False), microseconds=3600e6)  # 09:30 is 9.5
    if pa.types.is_duration(kind):
        return _counted(column.cast(pa.duration("us"), safe=False), microseconds=1e6)
    if pa.types.is_decimal(kind):
        texts = column.cast(pa.large_string())
        if kind.scale:
            return texts.cast(pa.float64())
        with suppress(pa.ArrowInvalid):
            return texts.cast(pa.int64())
        return texts  # too long to be exact as a number
    if kind in (pa.binary(), pa.large_binary(), pa.binary_view()) or pa.types.is_fixed_size_binary(kind):
        return pa.array([cell.hex() if cell else None for cell in column.to_pylist()], pa.large_string())
    return column


def _counted(times: Any, *, microseconds: float) -> Any:
    return pc.divide(times.cast(pa.int64()).cast(pa.float64(), safe=False), microseconds)


def _is_flat_list(kind: Any) -> bool:
    is_list = pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind)
    return is_list and not pa.types.is_nested(kind.value_type)


def parquet_columns(path: Path) -> list[str]:
    """Empty for a file that cannot be read."""
    try:
        return list(pq.read_schema(path).names)
    except (pa.ArrowException, OSError):
        return []
