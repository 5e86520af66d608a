"""A column of shapes, read as numbers."""

from collections import Counter
from itertools import compress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scrapefit.values.column_type import ColumnType
from scrapefit.values.figures import SCALE_LETTERS, Figure, read_figure
from scrapefit.values.shapes import Shapes

_OUTVOTED = 20  # ambiguous cells for each one that tells
_LOOSE_UNITS = ("%", "‰")  # often written on a column's first row only

Figures = list[Figure | None]


def figures_of(shapes: Shapes, kind: ColumnType, *, lenient: bool = False) -> Figures:
    return [read_figure(shape, kind.decimal, kind.language, lenient) for shape in shapes.distinct]


def cell_count(shapes: Shapes, by_shape: list[Any]) -> int:
    return sum(compress(shapes.counts, by_shape))


def own_decimal(shapes: Shapes, kind: ColumnType) -> str | None:
    """The decimal mark under which more of the column's cells are numbers, if there is one."""
    if not depends_on_decimal(shapes):
        return None
    dot, comma = (figures_of(shapes, kind._replace(decimal=mark), lenient=kind.declared) for mark in ".,")
    lead = cell_count(shapes, dot) - cell_count(shapes, comma)
    if not lead or _is_outvoted(shapes, dot, comma, abs(lead)):
        return None
    return "." if lead > 0 else ","


def _is_outvoted(shapes: Shapes, dot: Figures, comma: Figures, lead: int) -> bool:
    """One `12,34` among a hundred like `1,107` is a typo, and must not divide them all by a thousand."""
    if _OUTVOTED * lead >= len(shapes.texts):
        return False
    by_shape = list(zip(shapes.distinct, dot, comma, strict=True))
    ambiguous = [bool(one and other and one.power != other.power) for _, one, other in by_shape]
    marks = (shape.count(",") + shape.count(".") for shape, one, other in by_shape if bool(one) != bool(other))
    return _OUTVOTED * lead < cell_count(shapes, ambiguous) and all(count < 2 for count in marks)


def depends_on_decimal(shapes: Shapes) -> bool:
    return not {",", "."}.isdisjoint("".join(shapes.distinct))


def fit_numbers(shapes: Shapes, kind: ColumnType) -> tuple[ColumnType, str | None]:
    """The column's currency and unit, and the cause if its numbers cannot be compared with each other."""
    figures = figures_of(shapes, kind, lenient=kind.declared)
    counted = [(figure, count) for figure, count in zip(figures, shapes.counts, strict=True) if figure]
    if not any(figure.currency or figure.unit or figure.tail_power for figure, _ in counted):
        return kind, None
    currencies: Counter[str] = Counter()
    for figure, count in counted:
        currencies[figure.currency] += count
    del currencies[""]
    written = {figure.unit for figure, _ in counted}
    scaled = bool(currencies) or "k" in written or {"M", ""} <= written
    kind = kind._replace(scale_letters=scaled, bare_power=max(figure.tail_power for figure, _ in counted))
    units: Counter[str] = Counter()
    for figure, count in counted:
        unit = _unscaled(figure, kind).unit
        units[next((known for known in units if same_unit(known, unit)), unit) if len(units) < 50 else unit] += count
    bare = units.pop("", 0)
    # A suffix on a few cells, as in `12a`, is not the column's unit.
    shared = [unit for unit, _ in units.most_common(2) if units.total() >= bare or unit in _LOOSE_UNITS]
    kind = kind._replace(currency=max(currencies, key=currencies.__getitem__, default=""), unit="".join(shared[:1]))
    for noun, names in (("currencies", list(currencies)), ("units", shared)):
        if len(names) > 1:
            return kind, f"it mixes {noun} ({' and '.join(names[:2])})"
    if kind.currency and bare and kind.unit[:1] not in ("", "/"):  # as with 99p and £1.50
        return kind, f"it mixes units ({kind.currency} and {kind.unit})"
    return kind, None


def fitting_figures(shapes: Shapes, kind: ColumnType) -> Figures:
    """Each shape's figure, if it is in the column's currency and unit or names none."""
    return [figure and _fitted(figure, kind) for figure in figures_of(shapes, kind, lenient=kind.declared)]


def read_numbers(shapes: Shapes, figures: Figures, decimal: str) -> NDArray[np.float64]:
    """The values, with NaN where a shape has no figure."""
    if all(figure is None or figure.is_plain for figure in figures):
        texts = (
            shapes.texts if all(figures) else pc.if_else(shapes.spread(list(map(bool, figures))), shapes.texts, None)
        )
        return pc.cast(texts, pa.float64()).to_numpy(zero_copy_only=False)
    values = shapes.sum([figure.weights if figure else () for figure in figures]).astype(np.float64)
    if any(figure and figure.long_span for figure in figures):
        spans = shapes.spread([(figure and figure.long_span) or (0, 0) for figure in figures])
        rows = np.flatnonzero(spans[:, 1])
        as_python = str.maketrans({**dict.fromkeys(",.'’ \u00a0\u202f\u2009"), decimal: "."})
        texts = zip(shapes.texts.take(rows).to_pylist(), spans[rows].tolist(), strict=True)
        values[rows] = [float(text[start:end].translate(as_python)) for text, (start, end) in texts]
    # Dividing by a power of ten rounds as parsing does; multiplying by its inverse would not.
    values *= shapes.spread([figure.sign * 10.0 ** max(figure.power, 0) if figure else np.nan for figure in figures])
    if any(figure and figure.power < 0 for figure in figures):
        values /= shapes.spread([10.0 ** max(-figure.power, 0) if figure else 1.0 for figure in figures])
    return values


def are_whole(figures: Figures) -> bool:
    return all(figure is None or (figure.power >= 0 and not figure.long_span) for figure in figures)


def _fitted(figure: Figure, kind: ColumnType) -> Figure | None:
    if not (figure.currency or figure.unit or kind.bare_power):
        return figure
    figure = _unscaled(figure, kind)
    if figure.currency not in ("", kind.currency) or (figure.unit and not same_unit(figure.unit, kind.unit)):
        return None
    if kind.bare_power and figure.is_bare:
        return figure._replace(power=figure.power + kind.bare_power, is_plain=False)
    return figure


def _unscaled(figure: Figure, kind: ColumnType) -> Figure:
    """`1.2k` is always a thousand and more; `5m` is five million only among money or beside a `k`."""
    if not figure.unit:
        return figure
    letter, _, rest = figure.unit.partition(" ")
    is_scale = letter == "k" or (kind.scale_letters and letter in SCALE_LETTERS)
    return figure._replace(power=figure.power + SCALE_LETTERS[letter], unit=rest) if is_scale else figure


def same_unit(one: str, other: str) -> bool:
    """`room` and `rooms` are one unit; `m` and `mm` are not."""
    shorter, longer = sorted((one.rstrip("."), other.rstrip(".")), key=len)
    return shorter == longer or (len(shorter) >= 3 and longer.removeprefix(shorter) in ("s", "es", "e", "n", "en"))
