"""Parquet files."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from scrapefit.extract.files.written import SCHEMA_KEY, text_columns
from scrapefit.extract.rows import Rows, column_names
from scrapefit.page.payload import Unreadable


def read_parquet(body: bytes) -> Rows:
    try:
        table = pq.ParquetFile(pa.BufferReader(body)).read()
    except (pa.ArrowException, OSError) as error:
        raise Unreadable(f"the Parquet file is damaged: {error}") from None
    columns = dict(zip(column_names(table.column_names), map(_plain, table.columns), strict=True))
    columns.pop("__index_level_0__", None)
    for described in (table.schema.pandas_metadata or {}).get("columns", ()):
        if (name := described["field_name"]) in columns and described["numpy_type"].startswith("period["):
            columns[name] = pa.array(table.select([name]).to_pandas().reset_index()[name].dt.to_timestamp())
    if schema := (table.schema.metadata or {}).get(SCHEMA_KEY):
        return Rows(columns, table.num_rows, schema=schema.decode(), settled_text=text_columns(columns))
    return Rows(columns, table.num_rows)


def _plain(column: Any) -> Any:
    """Decimals as numbers, and bytes, such as a geometry, as hexadecimal text."""
    kind = column.type
    if pa.types.is_list(kind) and not pa.types.is_nested(kind.value_type):
        return column.cast(pa.large_list(kind.value_type))  # the one kind of list that typing knows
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


def parquet_columns(path: Path) -> list[str]:
    """Empty for a file that cannot be read."""
    try:
        return list(pq.read_schema(path).names)
    except (pa.ArrowException, OSError):
        return []
