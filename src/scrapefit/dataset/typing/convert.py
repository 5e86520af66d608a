"""A column's values, converted by a type that is already decided."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from scrapefit.dataset.typing.arrow import TEXT, as_text
from scrapefit.values.column_type import ColumnType
from scrapefit.values.dates import read_dates, read_stamp
from scrapefit.values.numbers import are_whole, fitting_figures, own_decimal, read_numbers
from scrapefit.values.shapes import Mask, Shapes

_YES = ("true", "yes", "y", "1", "on", "o", "ja", "oui", "sí", "si", "예", "네", "있음", "유", "가능", "✓", "✔", "○")
_NO = (
    "false",
    "no",
    "n",
    "0",
    "off",
    "x",
    "nein",
    "non",
    "nee",
    "아니오",
    "아니요",
    "없음",
    "무",
    "불가",
    "✗",
    "✘",
    "×",
)


class Converted(NamedTuple):
    values: Any
    strays: Mask | None = None  # the cells that say something, but not something of this type


def convert(array: Any, kind: ColumnType, shapes: Shapes | None = None) -> Converted:
    if kind.kind in ("text", "category"):
        texts = as_text(array)
        return Converted(texts if kind.kind == "text" else pc.dictionary_encode(texts))
    if already := _already_typed(array, kind):
        return already
    shapes = shapes or Shapes(as_text(array))
    values, missing = _READERS[kind.kind](shapes, kind)
    strays = missing & ~shapes.spread(shapes.say_nothing) if missing.any() else None
    return Converted(values, strays if strays is not None and strays.any() else None)


def replay(array: Any, kind: ColumnType) -> Converted:
    """For new rows, which may come from a file that writes its decimals the other way."""
    if kind.kind not in ("number", "integer") or array.type != TEXT or not len(array):
        return convert(array, kind)
    shapes = Shapes(array)
    return convert(array, kind._replace(kind="number", decimal=own_decimal(shapes, kind) or kind.decimal), shapes)


def _already_typed(array: Any, kind: ColumnType) -> Converted | None:
    if not len(array):
        return Converted(pa.array([], _EMPTY_TYPES[kind.kind]))
    if kind.kind in ("number", "integer") and (pa.types.is_integer(array.type) or pa.types.is_floating(array.type)):
        if kind.kind == "number" or pa.types.is_integer(array.type):
            return Converted(array)
    elif (kind.kind == "date" and pa.types.is_temporal(array.type)) or (kind.kind, array.type) == (
        "boolean",
        pa.bool_(),
    ):
        return Converted(array)
    return None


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
    yes, no = (pc.is_in(words, pa.array(known, TEXT)).to_numpy(zero_copy_only=False) for known in (_YES, _NO))
    return pa.array(yes, mask=~(yes | no)), ~(yes | no)


_READERS = {"number": _numbers, "integer": _numbers, "date": _dates, "boolean": _booleans}
_EMPTY_TYPES = {"number": pa.float64(), "integer": pa.int64(), "date": pa.timestamp("us"), "boolean": pa.bool_()}
