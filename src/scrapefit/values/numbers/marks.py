"""What a column's own cells say of its decimal mark."""

from scrapefit.values.column_type import ColumnType
from scrapefit.values.numbers.arithmetic import Figures
from scrapefit.values.numbers.column import figures_of
from scrapefit.values.numbers.currencies import has_decimal_comma
from scrapefit.values.shapes import Shapes

_OUTVOTED = 20  # ambiguous cells for each one that tells


def depends_on_decimal(shapes: Shapes) -> bool:
    return not {",", "."}.isdisjoint("".join(shapes.distinct))


def own_decimal(shapes: Shapes, kind: ColumnType) -> str | None:
    """The decimal mark under which more of the column's cells are numbers, if there is one."""
    if not depends_on_decimal(shapes):
        return None
    dot, comma = (figures_of(shapes, kind._replace(decimal=mark)) for mark in ".,")
    lead = shapes.count(dot) - shapes.count(comma)
    if not lead or _is_outvoted(shapes, dot, comma, abs(lead)):
        return None
    return "." if lead > 0 else ","


def currency_grouped_by_dots(shapes: Shapes, kind: ColumnType) -> str:
    """The currency of amounts such as `12.500 €`, if its own country would read that dot as grouping thousands."""
    if not any(".099" in shape or ".999" in shape for shape in shapes.distinct):
        return ""
    for figure in filter(None, figures_of(shapes, kind._replace(decimal="."))):
        is_irish = figure.style.prefix == "€"  # countries with a decimal comma put a space there, or the sign last
        is_amount = figure.currency and not (figure.has_scale or figure.unit or is_irish)
        if is_amount and figure.style.places == 3 and has_decimal_comma(figure.currency):
            return figure.currency
    return ""


def _is_outvoted(shapes: Shapes, dot: Figures, comma: Figures, lead: int) -> bool:
    """One `12,34` among a hundred like `1,107` is a typo, and must not divide them all by a thousand."""
    if _OUTVOTED * lead >= len(shapes.texts):
        return False
    by_shape = list(zip(shapes.distinct, dot, comma, strict=True))
    ambiguous = [bool(one and other and one.power != other.power) for _, one, other in by_shape]
    marks = (shape.count(",") + shape.count(".") for shape, one, other in by_shape if bool(one) != bool(other))
    return _OUTVOTED * lead < shapes.count(ambiguous) and all(count < 2 for count in marks)
