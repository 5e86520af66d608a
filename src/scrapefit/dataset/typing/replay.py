"""New rows, typed as a stored type says."""

from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from scrapefit.dataset.batches.column import BatchedColumn
from scrapefit.dataset.typing.arrow import HINTED, TEXT, for_reading, from_series, holds_lists, to_pandas, with_items
from scrapefit.dataset.typing.convert import Converted, convert
from scrapefit.values.column_type import ColumnType
from scrapefit.values.numbers.column import fit_numbers
from scrapefit.values.numbers.marks import own_decimal
from scrapefit.values.numbers.units import conversion, measures
from scrapefit.values.shapes import Shapes


def replay(array: Any, kind: ColumnType) -> Converted:
    """They may come from a file that writes its decimals the other way. A bare number is in the column's unit."""
    if kind.family != "number" or array.type not in (TEXT, HINTED) or not len(array):
        return convert(array, kind)
    shapes = Shapes(for_reading(array))
    mark = own_decimal(shapes, kind)
    kind = kind._replace(kind="number", decimal=mark or kind.decimal, needs_units=False)
    if kind.came_as_numbers:
        kind = kind if mark else _with_the_likelier_mark(array, shapes, kind)
        in_their_form = _with_the_form_of(shapes, kind)
        # A unit that has siblings is taken for the column's own only if the sizes agree: 500 g is not 500 kg.
        if not measures(in_their_form.unit, kind.language) or _plausible_cells(array, shapes, in_their_form):
            kind = in_their_form
    return convert(array, kind, shapes)


def unit_factor(kind: ColumnType, wanted: ColumnType) -> Fraction | int | None:
    """What brings a column of numbers to the unit of another type, such as an earlier run's or another source's.

    None if the currencies differ or the units do not convert. Where either names none, the values stay as they are.
    """
    if kind.currency and wanted.currency and kind.currency != wanted.currency:
        return None
    if not (kind.unit and wanted.unit):
        return 1
    return conversion(kind.unit, wanted.unit, kind.language) or conversion(kind.unit, wanted.unit, wanted.language)


def scaled(column: BatchedColumn, factor: Fraction | int) -> BatchedColumn:
    def times_factor(numbers: Any) -> Any:
        if holds_lists(numbers):
            return with_items(numbers, times_factor(numbers.flatten()))
        floats = numbers.cast(pa.float64(), safe=False)
        return pc.divide(pc.multiply(floats, float(factor.numerator)), float(factor.denominator))

    return column if factor == 1 else column.map(times_factor)


def in_unit_of(column: pd.Series, kind: ColumnType, wanted: ColumnType) -> pd.Series | None:
    """A frame's column by its `unit_factor`, if there is one."""
    factor = unit_factor(kind, wanted)
    if factor is None or factor == 1:
        return None if factor is None else column
    values = scaled(BatchedColumn.of(from_series(column)), factor).whole()
    return pd.Series(to_pandas(values), column.index, name=column.name)


def _with_the_form_of(shapes: Shapes, kind: ColumnType) -> ColumnType:
    """The unit and currency of the new rows, if they agree on them."""
    fit = fit_numbers(shapes, kind)
    return kind if fit.doubt or fit.converted else fit.kind


def _with_the_likelier_mark(array: Any, shapes: Shapes, kind: ColumnType) -> ColumnType:
    """`12.500 €` is 12500 if the column's numbers were in the thousands."""
    readings = {mark: _with_the_form_of(shapes, kind._replace(decimal=mark)) for mark in ".,"}
    return kind._replace(decimal=max(readings, key=lambda mark: _plausible_cells(array, shapes, readings[mark])))


def _plausible_cells(array: Any, shapes: Shapes, kind: ColumnType) -> int:
    values = convert(array, kind, shapes).values
    return int(np.sum(kind.is_plausible(np.asarray(values.cast(pa.float64(), safe=False)))))
