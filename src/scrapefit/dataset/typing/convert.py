"""A column's values, converted by a type that is already decided."""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from scrapefit.dataset.typing.arrow import TEXT, as_text, for_reading, missing_in
from scrapefit.values.column_type import ColumnType, Kind
from scrapefit.values.dates.column import read_dates
from scrapefit.values.numbers.arithmetic import read_counts, read_numbers
from scrapefit.values.numbers.column import fitting_figures
from scrapefit.values.shapes import Mask, Shapes

_YES_WORDS = "true yes y 1 on o ja oui sí si 예 네 있음 유 가능 ✓ ✔ ○"
_NO_WORDS = "false no n 0 off x nein non nee 아니오 아니요 없음 무 불가 ✗ ✘ ×"
_NATIVE_KINDS: dict[str, Kind] = {"b": "boolean", "i": "number", "u": "number", "f": "number", "M": "date"}


class Converted(NamedTuple):
    values: Any
    strays: Mask | None = None  # the cells that say something, but not something of this type
    is_relative: bool = False
    local_times: Any = None  # on the page's clock, if that is not the UTC of `values`


def convert(array: Any, kind: ColumnType, shapes: Shapes | None = None, fetched_at: Any = None) -> Converted:
    """`shapes` are the array's, if they are at hand. Relative dates count from each cell's `fetched_at`, or now."""
    if kind.kind in ("text", "category"):
        texts = as_text(array)
        return Converted(texts if kind.kind == "text" else pc.dictionary_encode(texts))
    if already := _already_typed(array, kind):
        return already
    shapes = shapes or Shapes(for_reading(array))
    if kind.kind == "date":
        converted = _dates(shapes, kind, fetched_at)
    else:
        converted = Converted(_booleans(shapes) if kind.kind == "boolean" else _numbers(shapes, kind))
    if not converted.values.null_count:
        return converted
    strays = missing_in(converted.values) & ~shapes.spread(shapes.say_nothing)
    return converted._replace(strays=strays if strays.any() else None)


def native_type(values: Any) -> ColumnType | None:
    """The type of a pandas or Arrow column that is not text."""
    dtype = values.dtype if isinstance(values, pd.Series) else pd.ArrowDtype(values.type)
    kind = _NATIVE_KINDS.get(dtype.kind)
    if kind != "number":
        return kind and ColumnType(kind)
    return ColumnType(kind, magnitudes=magnitudes_of(values))


def magnitudes_of(numbers: Any) -> tuple[int, int]:
    """The powers of ten that bound a pandas or Arrow column."""
    sizes = np.abs(numbers.to_numpy(float, na_value=np.nan) if isinstance(numbers, pd.Series) else np.asarray(numbers))
    sizes = sizes[(sizes > 0) & np.isfinite(sizes)]
    return (math.floor(math.log10(sizes.min())), math.ceil(math.log10(sizes.max()))) if len(sizes) else (0, 0)


def describe_strays(name: str, kind: ColumnType, raw: Any, strays: Mask) -> str:
    examples = list(dict.fromkeys(as_text(raw.take(np.flatnonzero(strays)[:50])).to_pylist()))
    wanted = {"integer": "a whole number", "boolean": "yes or no"}.get(kind.kind, f"a {kind.kind}")
    if kind.shown_unit:
        wanted += f" in {kind.shown_unit}"
    elif kind.came_as_numbers:
        wanted += " in one unit with the rest (the column came as bare numbers, so its own unit is unknown)"
    shown = ", ".join(repr(example[:40]) for example in examples[:5])
    if len(examples) > 5:
        shown += ", ..."
    count = int(strays.sum())
    if count == 1:
        return f"In {name!r}, {shown} is not {wanted}"
    return f"In {name!r}, {count:,} cells are not {wanted}: {shown}"


def _already_typed(array: Any, kind: ColumnType) -> Converted | None:
    if not len(array):
        return Converted(pa.array([], _EMPTY_TYPES[kind.kind]))
    fits = {
        "number": pa.types.is_integer(array.type) or pa.types.is_floating(array.type),
        "integer": pa.types.is_integer(array.type),
        "date": pa.types.is_temporal(array.type),
        "boolean": pa.types.is_boolean(array.type),
    }
    return Converted(array) if fits[kind.kind] else None


def _numbers(shapes: Shapes, kind: ColumnType) -> Any:
    figures = fitting_figures(shapes, kind)
    if all(figure and figure.is_its_digits for figure in figures):
        return read_counts(shapes, figures)
    values = read_numbers(shapes, figures, kind.decimal)
    missing = ~np.isfinite(values)
    exact = np.abs(values) < 2**53
    if kind.kind == "integer":
        missing |= ~exact | (values != np.round(values))
    are_whole = all(figure is None or figure.is_whole for figure in figures)
    if kind.kind == "integer" or (are_whole and (exact | missing).all()):
        values = np.where(missing, 0, values).astype(np.int64)
    return pa.array(values, mask=missing if missing.any() else None)


def _dates(shapes: Shapes, kind: ColumnType, fetched_at: Any) -> Converted:
    # New rows may also come from our own CSV, in which dates are ISO whatever the format.
    if kind.format and (formatted := _formatted_dates(shapes.texts, kind.format)):
        return formatted
    read = read_dates(shapes, kind, fetched_at)
    if read.offsets is None:
        return Converted(_timestamps(read.shown), is_relative=read.is_relative)
    local_times = _timestamps(read.shown) if read.offsets.any() else None
    return Converted(_timestamps(read.moments, "UTC"), is_relative=read.is_relative, local_times=local_times)


def _formatted_dates(texts: Any, pattern: str) -> Converted | None:
    cells, pattern = pc.utf8_trim_whitespace(texts).to_pandas(), pattern.replace("%-", "%")
    dates = pd.to_datetime(cells, format=pattern, errors="coerce", utc="%z" in pattern).dt.as_unit("us")
    if dates.isna().all():
        return None
    if "%z" not in pattern:
        return Converted(pa.array(dates))
    # One by one, since a pandas column has only one zone.
    shown = {cell: pd.to_datetime(cell, format=pattern).tz_localize(None) for cell in cells[dates.notna()].unique()}
    return Converted(pa.array(dates), local_times=pa.array(cells.map(shown).dt.as_unit("us")))


def _timestamps(moments: Any, zone: str | None = None) -> Any:
    return pa.array(moments.view(np.int64), pa.timestamp("us", zone), mask=np.isnat(moments))


def _booleans(shapes: Shapes) -> Any:
    words = pc.utf8_lower(pc.utf8_trim_whitespace(shapes.texts))
    yes, no = (np.asarray(pc.is_in(words, pa.array(known.split(), TEXT))) for known in (_YES_WORDS, _NO_WORDS))
    return pa.array(yes, mask=~(yes | no))


_EMPTY_TYPES = {"number": pa.float64(), "integer": pa.int64(), "date": pa.timestamp("us"), "boolean": pa.bool_()}
