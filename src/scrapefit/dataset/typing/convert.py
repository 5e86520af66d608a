"""A column's values, converted by a type that is already decided."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from scrapefit.dataset.batches.column import BatchedColumn
from scrapefit.dataset.typing.arrow import TEXT, as_text, for_reading, missing_in
from scrapefit.values.column_type import ColumnType, Kind
from scrapefit.values.dates.column import Phrases, read_dates
from scrapefit.values.numbers.arithmetic import read_counts, read_numbers
from scrapefit.values.numbers.column import fitting_figures
from scrapefit.values.shapes import Mask, Shapes

STRAYS_LOOKED_AT = 50  # for examples
_YES_WORDS = "true yes y 1 on o ja oui sí si 예 네 있음 유 가능 ✓ ✔ ○"
_NO_WORDS = "false no n 0 off x nein non nee 아니오 아니요 없음 무 불가 ✗ ✘ ×"
_NATIVE_KINDS: dict[str, Kind] = {"b": "boolean", "i": "number", "u": "number", "f": "number", "M": "date"}


class Converted(NamedTuple):
    values: Any
    strays: Mask | None = None  # the cells that say something, but not something of this type
    is_relative: bool = False
    local_times: Any = None  # on the page's clock, if that is not the UTC of `values`


class OtherBatches(NamedTuple):
    """What the rest of a column of dates has to say in the reading of one batch."""

    phrases: Phrases | None = None
    fit_the_format: bool = False


NO_OTHERS = OtherBatches()


def convert(
    array: Any,
    kind: ColumnType,
    shapes: Shapes | None = None,
    fetched_at: Any = None,
    others: OtherBatches = NO_OTHERS,
) -> Converted:
    """`shapes` are the array's, if they are at hand. Relative dates count from each cell's `fetched_at`, or now."""
    if kind.kind in ("text", "category"):
        texts = as_text(array)
        return Converted(texts if kind.kind == "text" else pc.dictionary_encode(texts))
    if already := _already_typed(array, kind):
        return already
    shapes = shapes or Shapes(for_reading(array))
    if kind.kind == "date":
        converted = _dates(shapes, kind, fetched_at, others)
    else:
        converted = Converted(_booleans(shapes) if kind.kind == "boolean" else _numbers(shapes, kind))
    if not converted.values.null_count:
        return converted
    strays = missing_in(converted.values) & ~shapes.spread(shapes.say_nothing)
    return converted._replace(strays=strays if strays.any() else None)


def native_type(values: pd.Series | BatchedColumn) -> ColumnType | None:
    """The type of a column that is not text."""
    dtype = pd.ArrowDtype(values.type) if isinstance(values, BatchedColumn) else values.dtype
    kind = _NATIVE_KINDS.get(dtype.kind)
    if kind != "number":
        return kind and ColumnType(kind)
    batches = values if isinstance(values, BatchedColumn) else [values.to_numpy(float, na_value=np.nan)]
    return ColumnType(kind, magnitudes=magnitudes_of(batches))


def magnitudes_of(batches: Iterable[Any]) -> tuple[int, int]:
    """The powers of ten that bound a column's numbers."""
    ends = []
    for numbers in batches:
        sizes = np.abs(np.asarray(numbers))
        if len(sizes := sizes[(sizes > 0) & np.isfinite(sizes)]):
            ends += [sizes.min(), sizes.max()]
    return (math.floor(math.log10(min(ends))), math.ceil(math.log10(max(ends)))) if ends else (0, 0)


def first_strays(raw: Any, strays: Mask) -> list[str]:
    return list(as_text(raw.take(np.flatnonzero(strays)[:STRAYS_LOOKED_AT])).to_pylist())


def describe_strays(name: str, kind: ColumnType, raw: Any, strays: Mask) -> str:
    return describe_first_strays(name, kind, first_strays(raw, strays), count=int(strays.sum()))


def describe_first_strays(name: str, kind: ColumnType, first: Sequence[str], *, count: int) -> str:
    examples = list(dict.fromkeys(first))
    wanted = {"integer": "a whole number", "boolean": "yes or no"}.get(kind.kind, f"a {kind.kind}")
    if kind.shown_unit:
        wanted += f" in {kind.shown_unit}"
    elif kind.came_as_numbers:
        wanted += " in one unit with the rest (the column came as bare numbers, so its own unit is unknown)"
    shown = ", ".join(repr(example[:40]) for example in examples[:5])
    if len(examples) > 5:
        shown += ", ..."
    if count == 1:
        return f"In {name!r}, {shown} is not {wanted}"
    return f"In {name!r}, {count:,} cells are not {wanted}: {shown}"


def _already_typed(array: Any, kind: ColumnType) -> Converted | None:
    if not len(array):
        return Converted(pa.array([], _EMPTY_TYPES[kind.kind]))
    if array.type == TEXT:
        return None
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
    else:
        values = values + 0.0  # `-0` is 0, as it is among whole numbers
    return pa.array(values, mask=missing if missing.any() else None)


def fits_the_format(array: Any, pattern: str) -> bool:
    """Whether any cell does."""
    return bool(_formatted_dates(Shapes(for_reading(array)).texts, pattern).values.null_count < len(array))


def _dates(shapes: Shapes, kind: ColumnType, fetched_at: Any, others: OtherBatches) -> Converted:
    if kind.format:
        formatted = _formatted_dates(shapes.texts, kind.format)
        # New rows may also come from our own CSV, in which dates are ISO whatever the format.
        if others.fit_the_format or formatted.values.null_count < shapes.size:
            return formatted
    read = read_dates(shapes, kind, fetched_at, others.phrases)
    if read.offsets is None:
        return Converted(_timestamps(read.shown), is_relative=read.is_relative)
    local_times = _timestamps(read.shown) if read.offsets.any() else None
    return Converted(_timestamps(read.moments, "UTC"), is_relative=read.is_relative, local_times=local_times)


def _formatted_dates(texts: Any, pattern: str) -> Converted:
    cells, pattern = pc.utf8_trim_whitespace(texts).to_pandas(), pattern.replace("%-", "%")
    dates = pd.to_datetime(cells, format=pattern, errors="coerce", utc="%z" in pattern).dt.as_unit("us")
    if "%z" not in pattern or dates.isna().all():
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
