"""The batches of one column, brought to the type that `to_arrow` would have given all their values together."""

import datetime
import math
from collections.abc import Callable, Iterable
from typing import Any

import pyarrow as pa

from scrapefit.dataset.typing.arrow import HINTED, TEXT, as_text, for_reading, to_arrow, with_hints
from scrapefit.extract.rows import Column
from scrapefit.values.missing import MISSING_WORDS

_EXACT_AS_FLOAT = 2**53


def common_type(types: set[Any]) -> Any:
    """None if only the values can tell."""
    if len(types) == 1:
        return next(iter(types))
    if types == {TEXT, HINTED}:
        return HINTED
    if types == {pa.int64(), pa.float64()}:
        return pa.float64()
    if all(map(pa.types.is_timestamp, types)):
        return pa.timestamp("us", "UTC" if any(each.tz for each in types) else None)
    return None


def as_type(array: Any, arrow_type: Any) -> Any:
    """Raises ArrowInvalid if that would change a value."""
    if array.type == arrow_type:
        return array
    if array.null_count == len(array):
        return pa.nulls(len(array), arrow_type)
    return with_hints(as_text(array), for_reading(array)) if arrow_type == HINTED else array.cast(arrow_type)


def converter_by_values(batches: Iterable[Column]) -> Callable[[Column], Any]:
    """Each batch is converted together with one value of every sort that the column has, so all get one type."""
    examples = list({_sort_of(value): value for batch in batches for value in _values(batch)}.values())
    return lambda batch: to_arrow([*examples, *_values(batch)])[len(examples) :]


def _values(batch: Column) -> list[Any]:
    return batch if isinstance(batch, list) else batch.to_pylist()


def _sort_of(value: Any) -> object:
    """All that `to_arrow` minds in a value."""
    match value:
        case str():
            return type(value), value.strip().lower() in MISSING_WORDS
        case list() | tuple():
            return list, frozenset(map(_sort_of, value))
        case int():
            return type(value), abs(value) > _EXACT_AS_FLOAT
        case float():
            return float, math.isfinite(value) and not value.is_integer()
        case datetime.datetime():
            return datetime.datetime, value.tzinfo is None
    return type(value)
