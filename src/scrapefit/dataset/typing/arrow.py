"""Extracted values to Arrow arrays, and Arrow arrays to pandas columns."""

import datetime
import json
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pandas.api.internals import create_dataframe_from_blocks

from scrapefit.extract.rows import Column
from scrapefit.values.hinted import Hinted, exact_number, hint_of
from scrapefit.values.missing import MISSING_WORDS

TEXT = pa.large_string()
_BLANK, _NO_TEXT = pa.scalar("", TEXT), pa.scalar(None, TEXT)
_FEW_CELLS = 500  # that Python searches sooner than Arrow starts
_TEXT_TYPES = (TEXT, pa.string(), pa.string_view(), pa.null())
_TEXT_DTYPE = pd.StringDtype("pyarrow", na_value=np.nan)
_INTEGER = pa.int64()
_NUMPY_TYPES = (_INTEGER, pa.float64(), pa.timestamp("us"))
_NULLABLE = {_INTEGER: pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}

_TEXT_AND_HINT = pa.struct({"text": TEXT, "hint": TEXT})


class _HintedScalar(pa.ExtensionScalar):
    def as_py(self, **options: Any) -> str | None:
        if self.value is None:
            return None
        text: str = self.value["text"].as_py()
        hint: str = self.value["hint"].as_py()
        return text if hint == text else Hinted(text, hint)


class _HintedType(pa.ExtensionType):
    """A column of text in which some cells are `Hinted`. It lasts until the column is typed."""

    def __init__(self) -> None:
        super().__init__(_TEXT_AND_HINT, "scrapefit.hinted")

    def __arrow_ext_serialize__(self) -> bytes:
        return b""

    @classmethod
    def __arrow_ext_deserialize__(cls, storage_type: Any, serialized: bytes) -> "_HintedType":
        return cls()

    def __arrow_ext_scalar_class__(self) -> type:
        return _HintedScalar

    def __hash__(self) -> int:
        return hash(self.extension_name)


HINTED = _HintedType()


def to_arrow(column: Column) -> Any:
    """One Arrow array, with nulls for blanks. JSON and spreadsheet values keep a type that they all share."""
    if isinstance(column, pa.ChunkedArray):
        column = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    if isinstance(column, pa.Array):
        return _blanks_to_null(column.cast(TEXT)) if column.type in _TEXT_TYPES else column
    try:
        return _from_texts(column)
    except (pa.ArrowException, ValueError):
        return _from_mixed(column)


def from_series(series: pd.Series) -> Any:
    if series.dtype == object:
        return to_arrow(
            [None if value is pd.NA or value is pd.NaT else value for value in series.where(series.notna(), None)]
        )
    return to_arrow(pa.array(series, from_pandas=True))


def as_text(array: Any) -> Any:
    if array.type == HINTED:
        return pc.struct_field(array.storage, "text")
    if pa.types.is_dictionary(array.type):
        array = to_arrow(array.dictionary_decode())
    return array if array.type == TEXT else pa.array([_text(value) for value in array.to_pylist()], TEXT)


def for_reading(array: Any) -> Any:
    """The text that typing reads: each cell's hint, where it has one."""
    return pc.struct_field(array.storage, "hint") if array.type == HINTED else as_text(array)


def holds_lists(array: Any) -> bool:
    return bool(pa.types.is_large_list(array.type))


def with_items(lists: Any, items: Any) -> Any:
    """A column of lists, with other items in the places of those that `flatten` gives."""
    lengths = np.asarray(pc.list_value_length(lists).fill_null(0))
    return pa.LargeListArray.from_arrays(np.concatenate([[0], np.cumsum(lengths)]), items, mask=lists.is_null())


def _from_texts(cells: Sequence[str | None]) -> Any:
    if len(cells) > _FEW_CELLS:
        texts = _blanks_to_null(pa.array(cells, TEXT))
    else:
        texts = pa.array([None if cell == "" else cell for cell in cells] if "" in cells else cells, TEXT)
    if Hinted not in set(map(type, cells)):
        return texts
    return with_hints(texts, pa.array([cell and hint_of(cell) for cell in cells], TEXT))


def with_hints(texts: Any, hints: Any) -> Any:
    storage = pa.StructArray.from_arrays([texts, hints], fields=list(_TEXT_AND_HINT), mask=texts.is_null())
    return pa.ExtensionArray.from_storage(HINTED, storage)


def _blanks_to_null(texts: Any) -> Any:
    is_blank = pc.equal(texts, _BLANK)
    return pc.if_else(is_blank, _NO_TEXT, texts) if is_blank.true_count else texts


def to_pandas(array: Any, *, nullable: bool = False) -> Any:
    """Whole numbers and booleans get a dtype with room for missing values if they have any, or with `nullable`."""
    if array.type in _NUMPY_TYPES and not (array.type == _INTEGER and (nullable or array.null_count)):
        return array.to_numpy(zero_copy_only=False, writable=True)
    if array.type in (TEXT, HINTED):
        return pd.arrays.ArrowStringArray(as_text(array), dtype=_TEXT_DTYPE)
    if pa.types.is_list(array.type) or pa.types.is_large_list(array.type):
        if array.type.value_type == HINTED:
            array = with_items(array, as_text(array.flatten()))
        return pd.Series(array.to_pylist(), dtype=object).array
    if array.type == _INTEGER and array.null_count:
        values = np.frombuffer(array.buffers()[1], np.int64, array.offset + len(array))[array.offset :]
        return pd.arrays.IntegerArray(values.copy(), missing_in(array))
    if array.type in _NULLABLE and (nullable or array.null_count):
        return array.to_pandas(types_mapper=_NULLABLE.get).array
    return array.to_pandas(date_as_object=False).array


def missing_in(array: Any) -> NDArray[np.bool_]:
    """Where an array that has nulls has them."""
    are_valid = np.unpackbits(np.frombuffer(array.buffers()[0], np.uint8), bitorder="little").view(bool)
    return ~are_valid[array.offset : array.offset + len(array)]


def to_frame(columns: Mapping[str, Any], count: int) -> pd.DataFrame:
    """Of what `to_pandas` gives. The frame's own constructor takes longer over a small table than typing it does."""
    blocks = []
    for at, values in enumerate(columns.values()):
        if len(values) != count:
            raise ValueError(f"column {at} has {len(values)} values for {count} rows")
        is_numpy = type(values) in (np.ndarray, pd.arrays.NumpyExtensionArray)
        blocks.append((np.asarray(values)[np.newaxis] if is_numpy else values, np.array([at])))
    names = pd.Index(to_pandas(pa.array(list(columns), TEXT)), copy=False)
    return create_dataframe_from_blocks(blocks, pd.RangeIndex(count), names)


def _from_mixed(values: Sequence[Any]) -> Any:
    present = [None if isinstance(value, str) and value.strip().lower() in MISSING_WORDS else value for value in values]
    kinds = {type(value) for value in present if value is not None}
    if any(issubclass(kind, list | tuple | np.ndarray) for kind in kinds):
        lists = [_as_list(value) for value in present]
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
    return _from_texts([_text_among_texts(value) for value in values])


def _text_among_texts(value: Any) -> str | None:
    if isinstance(value, float) and math.isfinite(value) and not value.is_integer():
        return exact_number(value)
    return value if isinstance(value, Hinted) else _text(value)


def _as_list(value: Any) -> list[Any] | None:
    if isinstance(value, list | tuple | np.ndarray):
        return list(value)
    return None if value is None else [value]


def _text(value: Any) -> str | None:
    if value is None or value != value or value == "":
        return None
    if isinstance(value, bool | dict | list):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return str(int(value))
    return str(value).encode(errors="replace").decode()
