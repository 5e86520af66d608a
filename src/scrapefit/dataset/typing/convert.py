"""A column's values, converted by a type that is already decided."""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from scrapefit.dataset.typing.arrow import HINTED, TEXT, as_text, for_reading
from scrapefit.values.column_type import ColumnType, Kind
from scrapefit.values.dates import read_dates, read_stamp
from scrapefit.values.numbers import are_whole, fit_numbers, fitting_figures, own_decimal, read_numbers
from scrapefit.values.shapes import Mask, Shapes

_YES_WORDS = "true yes y 1 on o ja oui sí si 예 네 있음 유 가능 ✓ ✔ ○"
_NO_WORDS = "false no n 0 off x nein non nee 아니오 아니요 없음 무 불가 ✗ ✘ ×"
_NATIVE_KINDS: dict[str, Kind] = {"b": "boolean", "i": "number", "u": "number", "f": "number", "M": "date"}


class Converted(NamedTuple):
    values: Any
    strays: Mask | None = None  # the cells that say something, but not something of this type


def convert(array: Any, kind: ColumnType, shapes: Shapes | None = None) -> Converted:
    if kind.kind in ("text", "category"):
        texts = as_text(array)
        return Converted(texts if kind.kind == "text" else pc.dictionary_encode(texts))
    if already := _already_typed(array, kind):
        return already
    shapes = shapes or Shapes(for_reading(array))
    values, missing = _READERS[kind.kind](shapes, kind)
    strays = missing & ~shapes.spread(shapes.say_nothing) if missing.any() else None
    return Converted(values, strays if strays is not None and strays.any() else None)


def replay(array: Any, kind: ColumnType) -> Converted:
    """For new rows, which may come from a file that writes its decimals the other way."""
    if kind.family != "number" or array.type not in (TEXT, HINTED) or not len(array):
        return convert(array, kind)
    shapes = Shapes(for_reading(array))
    mark = own_decimal(shapes, kind)
    kind = kind._replace(kind="number", decimal=mark or kind.decimal)
    if kind.magnitudes:
        kind = _with_the_form_of(shapes, kind if mark else _with_the_likelier_mark(shapes, kind, kind.magnitudes))
    return convert(array, kind, shapes)


def native_type(values: Any) -> ColumnType | None:
    """The type of a pandas or Arrow column that is not text."""
    dtype = values.dtype if isinstance(values, pd.Series) else pd.ArrowDtype(values.type)
    kind = _NATIVE_KINDS.get(dtype.kind)
    if kind != "number":
        return kind and ColumnType(kind)
    sizes = np.abs(values.to_numpy(float, na_value=np.nan) if isinstance(values, pd.Series) else np.asarray(values))
    sizes = sizes[(sizes > 0) & np.isfinite(sizes)]
    if not len(sizes):
        return ColumnType(kind, magnitudes=(0, 0))
    return ColumnType(kind, magnitudes=(math.floor(math.log10(sizes.min())), math.ceil(math.log10(sizes.max()))))


def describe_strays(name: str, kind: ColumnType, raw: Any, strays: Mask) -> str:
    examples = list(dict.fromkeys(as_text(raw.take(np.flatnonzero(strays)[:50])).to_pylist()))
    wanted = {"integer": "a whole number", "boolean": "yes or no"}.get(kind.kind, f"a {kind.kind}")
    if kind.shown_unit:
        wanted += f" in {kind.shown_unit}"
    elif kind.magnitudes:
        wanted += " in one unit with the rest (the column came as bare numbers, so its own unit is unknown)"
    shown = ", ".join(repr(example[:40]) for example in examples[:5])
    if len(examples) > 5:
        shown += ", ..."
    count = int(strays.sum())
    if count == 1:
        return f"In {name!r}, {shown} is not {wanted}"
    return f"In {name!r}, {count:,} cells are not {wanted}: {shown}"


def _with_the_form_of(shapes: Shapes, kind: ColumnType) -> ColumnType:
    """The unit and currency of the new rows, if they agree on them."""
    fitted, doubt = fit_numbers(shapes, kind)
    return kind if doubt else fitted


def _with_the_likelier_mark(shapes: Shapes, kind: ColumnType, magnitudes: tuple[int, int]) -> ColumnType:
    """`12.500 €` is 12500 if the column's numbers were in the thousands."""

    def plausible_cells(mark: str) -> int:
        values, _ = _numbers(shapes, _with_the_form_of(shapes, kind._replace(decimal=mark)))
        sizes = np.abs(np.asarray(values))
        return int(((sizes >= 10.0 ** magnitudes[0]) & (sizes <= 10.0 ** magnitudes[1])).sum())

    return kind._replace(decimal=max(".,", key=plausible_cells))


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


def _numbers(shapes: Shapes, kind: ColumnType) -> tuple[Any, Mask]:
    figures = fitting_figures(shapes, kind)
    values = read_numbers(shapes, figures, kind.decimal)
    missing = ~np.isfinite(values)
    exact = np.abs(values) < 2**53
    if kind.kind == "integer":
        missing |= ~exact | (values != np.round(values))
    if kind.kind == "integer" or (are_whole(figures) and (exact | missing).all()):
        values = np.where(missing, 0, values).astype(np.int64)
    return pa.array(values, mask=missing if missing.any() else None), missing


def _dates(shapes: Shapes, kind: ColumnType) -> tuple[Any, Mask]:
    if kind.format:
        texts = pc.utf8_trim_whitespace(shapes.texts).to_pandas()
        dates = pd.to_datetime(
            texts, format=kind.format.replace("%-", "%"), errors="coerce", utc="%z" in kind.format
        ).dt.as_unit("us")
        # New rows may come from our own CSV, in which dates are ISO.
        if dates.notna().any():
            return pa.array(dates), dates.isna().to_numpy()
    stamps = [read_stamp(shape, kind.order, kind.language) for shape in shapes.distinct]
    values = read_dates(shapes, stamps)
    zone = "UTC" if any(stamp and stamp.clock.has_zone for stamp in stamps) else None
    missing = np.isnat(values)
    return pa.array(values.view(np.int64), pa.timestamp("us", zone), mask=missing), missing


def _booleans(shapes: Shapes, kind: ColumnType) -> tuple[Any, Mask]:
    words = pc.utf8_lower(pc.utf8_trim_whitespace(shapes.texts))
    yes, no = (np.asarray(pc.is_in(words, pa.array(known.split(), TEXT))) for known in (_YES_WORDS, _NO_WORDS))
    return pa.array(yes, mask=~(yes | no)), ~(yes | no)


_READERS = {"number": _numbers, "integer": _numbers, "date": _dates, "boolean": _booleans}
_EMPTY_TYPES = {"number": pa.float64(), "integer": pa.int64(), "date": pa.timestamp("us"), "boolean": pa.bool_()}
