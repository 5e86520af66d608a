"""What a column's own cells say of its decimal mark."""

from scrapefit.values.column_type import ColumnType
from scrapefit.values.numbers.arithmetic import Figures
from scrapefit.values.numbers.column import figures_of
from scrapefit.values.numbers.currencies import cent_digits, has_decimal_comma
from scrapefit.values.numbers.figure import Figure
from scrapefit.values.shapes import Shapes, Tally

_OUTVOTED = 20  # ambiguous cells for each one that tells


def depends_on_decimal(shapes: Tally) -> bool:
    return not {",", "."}.isdisjoint("".join(shapes.distinct))


def own_decimal(shapes: Tally, kind: ColumnType) -> str | None:
    """The decimal mark under which more of the column's cells are numbers, if there is one."""
    if not depends_on_decimal(shapes):
        return None
    dot, comma = (figures_of(shapes, kind, mark) for mark in ".,")
    lead = shapes.count(dot) - shapes.count(comma)
    if not lead or _is_outvoted(shapes, dot, comma, abs(lead)):
        return None
    return "." if lead > 0 else ","


def currency_grouped_by_dots(shapes: Tally, kind: ColumnType) -> str:
    """The currency of amounts such as `12.500 €`, if its own country would read that dot as grouping thousands."""
    for figure in filter(None, figures_of(shapes, kind, ".")):
        is_irish = figure.style.prefix == "€"  # countries with a decimal comma put a space there, or the sign last
        if _is_doubtful_amount(figure) and not is_irish and has_decimal_comma(figure.currency):
            return figure.currency
    return ""


def currency_with_idle_zeros(shapes: Tally, kind: ColumnType) -> str:
    """The currency of amounts such as `$ 89.990`, if a third decimal would be beyond its cents, and always 0."""
    currency = next((figure.currency for figure in _doubtful_amounts(shapes, kind) if figure), "")
    if not currency or cent_digits(currency) > 2:
        return ""
    return "" if any(_has_a_third_decimal(batch, kind) for batch in shapes.batches()) else currency


def _has_a_third_decimal(shapes: Shapes, kind: ColumnType) -> bool:
    return bool(shapes.sum([figure.weights[:1] if figure else () for figure in _doubtful_amounts(shapes, kind)]).any())


def _doubtful_amounts(shapes: Tally, kind: ColumnType) -> Figures:
    return [figure if figure and _is_doubtful_amount(figure) else None for figure in figures_of(shapes, kind, ".")]


def _is_doubtful_amount(figure: Figure) -> bool:
    return bool(figure.currency) and figure.style.places == 3 and not (figure.has_scale or figure.unit)


def _is_outvoted(shapes: Tally, dot: Figures, comma: Figures, lead: int) -> bool:
    """One `12,34` among a hundred like `1,107` is a typo, and must not divide them all by a thousand."""
    if _OUTVOTED * lead >= shapes.size:
        return False
    by_shape = list(zip(shapes.distinct, dot, comma, strict=True))
    ambiguous = [bool(one and other and one.power != other.power) for _, one, other in by_shape]
    marks = (shape.count(",") + shape.count(".") for shape, one, other in by_shape if bool(one) != bool(other))
    return _OUTVOTED * lead < shapes.count(ambiguous) and all(count < 2 for count in marks)
