"""Whether a column is numbers, and under which decimal mark and unit."""

import numpy as np

from scrapefit.dataset.typing.decision import NEARLY_ALL, Decision, Origin, nearly_all
from scrapefit.values import locales
from scrapefit.values.column_type import ColumnType
from scrapefit.values.dates.relative import are_relative_dates
from scrapefit.values.numbers.arithmetic import Figures
from scrapefit.values.numbers.column import figures_of, fit_numbers, fitting_figures
from scrapefit.values.numbers.currencies import cent_digits
from scrapefit.values.numbers.marks import (
    currency_grouped_by_dots,
    currency_with_idle_zeros,
    depends_on_decimal,
    own_decimal,
)
from scrapefit.values.shapes import Shapes, Tally

_MOST_PLACEHOLDERS = 10
_ADVICE = "If that is wrong, set `locale`, or `decimal` under `types`"


def as_numbers(shapes: Tally, kind: ColumnType) -> Decision | None:
    """None if too few cells are figures. `00417` and `3 days ago` are figures, and decide for text."""
    mark = own_decimal(shapes, kind)
    if kind.declared:
        return Decision(kind, shapes, own_mark=mark)
    figures = figures_of(shapes, kind, mark)
    if not _are_enough(shapes, figures):
        return None
    if _are_no_quantities(figures):
        return Decision(kind)
    return Decision(kind._replace(kind="number"), shapes, own_mark=mark)


def settle_numbers(decision: Decision, stated_mark: str | None, shared_mark: str | None, origin: Origin) -> None:
    """`stated_mark` is the column's `decimal` key, and `shared_mark` what the other columns agree on."""
    earlier = origin.earlier if origin.earlier and origin.earlier.family == "number" else None
    known = stated_mark or locales.decimal_mark(origin.locale) or decision.own_mark or _shown_mark(earlier)
    kind = decision.kind._replace(decimal=known or _likeliest_mark(decision, shared_mark, origin.lang))
    shapes = decision.shapes
    if shapes is None:
        decision.kind = kind
        return
    fit = fit_numbers(shapes, kind, earlier)
    if not kind.declared and (fit.doubt or not _are_enough(shapes, fitting_figures(shapes, fit.kind))):
        # Words after a figure, as in street addresses, are not units that anyone means to compare.
        decision.kind, decision.doubt = ColumnType(), fit.doubt if len(shapes.distinct) < 200 else None
        decision.remarks.clear()
        return
    decision.kind = fit.kind
    if fit.converted:
        decision.remarks.append(f"values in {', '.join(fit.converted)} were converted to {fit.kind.unit}")
    if fit.kind.clock_parts == 2 and not fit.kind.unit:
        decision.remarks.append("a time such as 3:45 is counted in its last part, as 225")


def why_not_all_numbers(shapes: Shapes) -> str | None:
    kind = ColumnType("number")
    kind = kind._replace(decimal=own_decimal(shapes, kind) or ".")
    figures = figures_of(shapes, kind)
    if 2 * shapes.count(figures) <= shapes.said or _are_no_quantities(figures):
        return None
    fit = fit_numbers(shapes, kind)
    odd = _strays(shapes, fitting_figures(shapes, fit.kind))
    if fit.doubt or not any(odd):
        return fit.doubt
    example = shapes.texts[int(np.argmax(shapes.spread(odd)))].as_py()
    return f"{shapes.count(odd)} of its {shapes.said} values are not numbers, such as {example!r}"


def _are_no_quantities(figures: Figures) -> bool:
    found = list(filter(None, figures))
    return any(figure.is_code for figure in found) or are_relative_dates(found)


def _strays(shapes: Tally, figures: Figures) -> list[bool]:
    return [not (figure or blank) for figure, blank in zip(figures, shapes.say_nothing, strict=True)]


def _are_enough(shapes: Tally, figures: Figures) -> bool:
    count = shapes.count(figures)
    if count >= nearly_all(shapes):
        return True
    amounts = shapes.count([figure and (figure.currency or figure.has_scale) for figure in figures])
    is_money = 2 * amounts > count or any(figure and figure.tail_power for figure in figures)
    if not is_money or count < 2 or 3 * count < shapes.said:
        return False
    return count >= NEARLY_ALL * (shapes.said - _placeholders(shapes, figures))


def _placeholders(shapes: Tally, figures: Figures) -> int:
    """How many cells say "Call for price" or the like: a few wordings, which repeat or are well outnumbered."""
    strays = zip(shapes.distinct, _strays(shapes, figures), strict=True)
    wordings = [is_stray and not any(map(str.isdigit, shape)) for shape, is_stray in strays]
    cells, distinct = shapes.count(wordings), sum(wordings)
    are_few = distinct <= _MOST_PLACEHOLDERS and (cells >= 2 * distinct or shapes.count(figures) >= 2 * cells)
    return cells if are_few else 0


def _shown_mark(kind: ColumnType | None) -> str | None:
    """A column of plain whole numbers has the default mark, which says nothing."""
    if kind and (kind.decimal == "," or kind.style.places or kind.style.group == ","):
        return kind.decimal
    return None


def _likeliest_mark(decision: Decision, shared: str | None, lang: str | None) -> str:
    """For a column whose own cells, like `1.234`, read either way."""
    usual = locales.decimal_mark(lang)
    if decision.shapes is None or not depends_on_decimal(decision.shapes):
        return shared or usual or "."
    if (shared or usual) != "," and any(".099" in shape or ".999" in shape for shape in decision.shapes.distinct):
        currency = currency_grouped_by_dots(decision.shapes, decision.kind)
        if currency and not cent_digits(currency):
            return ","
        if not (shared or usual) and (currency or currency_with_idle_zeros(decision.shapes, decision.kind)):
            decision.remarks.append(f"'.' is taken to group thousands, since these are prices. {_ADVICE}")
            return ","
    if shared and usual not in (None, shared):
        decision.remarks.append(
            f"{shared!r} is taken for its decimal mark, as in other columns, though the page is {lang!r}. {_ADVICE}"
        )
    return shared or usual or "."
