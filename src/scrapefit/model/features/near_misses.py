"""Cells that typing could not take for a column's number, but which say nearly as much: `1250 - 1305`, `ca. 85 m²`."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from scrapefit.dataset.dataset import Dataset
from scrapefit.model.column_kinds import as_floats
from scrapefit.model.features.text.cells import Cells
from scrapefit.values.column_type import ColumnType
from scrapefit.values.in_text import find_numbers
from scrapefit.values.numbers.units import conversion
from scrapefit.values.spans import Span, find_span


def with_near_misses(dataset: Dataset, names: Iterable[str]) -> Dataset:
    """The dataset, with gaps in the named columns filled from the stray cells that `_NAME_text` kept."""
    frame = dataset.frame.copy(deep=False)
    for name in names:
        kind, strays = dataset.schema.types.get(name), f"_{name}_text"
        if kind and kind.family == "number" and strays in frame and frame[name].dtype.kind in "iuf":
            cells, values = Cells.of(frame[strays]), as_floats(frame[name])
            estimates = np.array([_estimate(text, kind) for text in cells.texts])[cells.positions]
            if not np.isnan(estimates).all():
                frame[name] = np.where(np.isnan(values), estimates, values)
    return replace(dataset, frame=frame)


def _estimate(text: str, kind: ColumnType) -> float:
    """The middle of a range, or the one figure among words, if it is in the column's currency and unit."""
    span = find_span(text, kind.decimal, kind.language)
    if not span and len(numbers := find_numbers(text, kind.decimal, kind.language)) == 1:
        [number] = numbers
        span = Span(number.value, number.value, number.unit, number.currency)
    if not span or span.currency not in ("", kind.currency) or kind.bare_power:
        return np.nan
    factor = conversion(span.unit, kind.unit, kind.language) if span.unit else 1
    return span.middle * float(factor) if factor else np.nan
