"""Extracted values to Arrow arrays, and Arrow arrays to pandas columns."""

import datetime
import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from scrapefit.extract.rows import Column
from scrapefit.values.missing import MISSING_WORDS

TEXT = pa.large_string()
_TEXT_TYPES = (TEXT, pa.string(), pa.string_view(), pa.null())
_TEXT_DTYPE = pd.StringDtype("pyarrow", na_value=np.nan)
_NUMPY_TYPES = (pa.int64(), pa.float64(), pa.timestamp("us"))
_NULLABLE = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}


def to_arrow(column: Column) -> Any:
    """One Arrow array, with nulls for blanks. JSON and spreadsheet values keep a type that they all share."""
    if isinstance(column, pa.ChunkedArray):
        column = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    if isinstance(column, pa.Array):
        return _blanks_to_null(column.cast(TEXT)) if column.type in _TEXT_TYPES else column
    try:
        return pa.array([None if value == "" else value for value in column] if "" in column else column, TEXT)
    except (pa.ArrowException, ValueError):
        return _from_mixed(column)


def concatenated(parts: Sequence[Any]) -> Any:
    """Parts of one column. They become text if their types cannot be reconciled."""
    if len(parts) <= 1:
        return parts[0] if parts else pa.array([], TEXT)
    types = {part.type for part in parts if part.null_count < len(part)}
    common = pa.float64() if types == {pa.int64(), pa.float64()} else types.pop() if len(types) == 1 else None
    if common is None:
        return to_arrow([value for part in parts for value in part.to_pylist()])
    return pa.concat_arrays([pa.nulls(len(p), common) if p.null_count == len(p) else p.cast(common) for p in parts])


def from_series(series: pd.Series) -> Any:
    if series.dtype == object:
        return to_arrow(
            [None if value is pd.NA or value is pd.NaT else value for value in series.where(series.notna(), None)]
        )
    return to_arrow(pa.array(series, from_pandas=True))


def as_text(array: Any) -> Any:
    if pa.types.is_dictionary(array.type):
        array = to_arrow(array.dictionary_decode())
    return array if array.type == TEXT else pa.array([_text(value) for value in array.to_pylist()], TEXT)


def _blanks_to_null(texts: Any) -> Any:
    return pc.if_else(pc.equal(texts, ""), None, texts) if pc.min(pc.binary_length(texts)).as_py() == 0 else texts


def to_pandas(array: Any) -> Any:
    if array.type == TEXT:
        return pd.arrays.ArrowStringArray(array, dtype=_TEXT_DTYPE)
    if pa.types.is_list(array.type) or pa.types.is_large_list(array.type):
        return pd.Series(array.to_pylist(), dtype=object).array
    if not array.null_count and array.type in _NUMPY_TYPES:
        return array.to_numpy(zero_copy_only=False, writable=True)
    return array.to_pandas(date_as_object=False, types_mapper=_NULLABLE.get if array.null_count else None).array


def _from_mixed(values: Sequence[Any]) -> Any:
    present = [None if isinstance(value, str) and value.strip().lower() in MISSING_WORDS else value for value in values]
    kinds = {type(value) for value in present if value is not None}
    if any(issubclass(kind, list | tuple | np.ndarray) for kind in kinds):
        lists = [list(v) if isinstance(v, list | tuple | np.ndarray) else v if v is None else [v] for v in present]
        offsets = np.cumsum([0, *(len(items or ()) for items in lists)])
        flat = to_arrow([item for items in lists for item in items or ()])
        return pa.LargeListArray.from_arrays(offsets, flat, mask=pa.array([items is None for items in lists]))
    if kinds and all(issubclass(kind, datetime.date) for kind in kinds):
        return pa.array(
            pd.to_datetime(present, utc=any(getattr(value, "tzinfo", None) for value in present)).as_unit("us")
        )
    if kinds == {bool} or not kinds & {str, bool, dict, datetime.time, datetime.timedelta}:
        try:
            return pa.array(present)
        except (pa.ArrowException, OverflowError):
            pass  # an integer too long to be exact
    # Among text, the number 1.125 must not pass for a German 1125.
    texts = [(_text(value), isinstance(value, float)) for value in values]
    return pa.array(
        [text + "0" if text and is_float and text[-4:-3] == "." else text for text, is_float in texts], TEXT
    )


def _text(value: Any) -> str | None:
    if value is None or value != value or value == "":
        return None
    if isinstance(value, bool | dict | list):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return str(int(value))
    return str(value).encode(errors="replace").decode()
