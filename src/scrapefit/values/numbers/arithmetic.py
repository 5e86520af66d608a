"""From each shape's figure to each cell's value."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scrapefit.values.numbers.figure import Figure, parsed
from scrapefit.values.shapes import Shapes

Figures = list[Figure | None]  # one for each shape
Floats = NDArray[np.float64]

_NOTHING = Figure(())


def read_numbers(shapes: Shapes, figures: Figures, decimal: str) -> Floats:
    """The values, with NaN where a shape has no figure. This is `Figure.value` for a whole column."""
    are_long = any(figure and figure.long_span for figure in figures)
    if are_long and all(figure is None or figure.is_plain for figure in figures):
        texts = shapes.texts
        if None in figures:
            texts = pc.if_else(shapes.spread(list(map(bool, figures))), texts, None)
        return texts.cast(pa.float64()).to_numpy(zero_copy_only=False)
    full = [figure or _NOTHING for figure in figures]
    values = shapes.sum([figure.weights for figure in full]).astype(np.float64)
    if are_long:
        _parse_long_numbers(shapes, full, decimal, values)
    if any(figure.vulgar or figure.denominator for figure in full):
        values += _fractions(shapes, full)
    times, over = zip(*(figure.scale if figure else (np.nan, 1.0) for figure in figures), strict=True)
    values *= shapes.spread(times)
    if max(over) > 1:
        values /= shapes.spread(over)
    return values


def read_counts(shapes: Shapes, figures: Figures) -> Any:
    """The quick way, for figures that are all just their digits."""
    return pa.array(shapes.sum([figure.weights for figure in figures if figure]))


def _parse_long_numbers(shapes: Shapes, figures: list[Figure], decimal: str, values: Floats) -> None:
    spans = shapes.spread([figure.long_span or (0, 0) for figure in figures])
    rows = np.flatnonzero(spans[:, 1])
    texts = zip(shapes.texts.take(rows).to_pylist(), spans[rows].tolist(), strict=True)
    values[rows] = [parsed(text[start:end], decimal) for text, (start, end) in texts]


def _fractions(shapes: Shapes, figures: list[Figure]) -> Floats:
    numerators = shapes.sum([figure.numerator for figure in figures])
    denominators = np.maximum(shapes.sum([figure.denominator for figure in figures]), 1)
    proper = np.where(numerators <= denominators, numerators / denominators, np.nan)
    return proper + shapes.spread([figure.vulgar for figure in figures])
