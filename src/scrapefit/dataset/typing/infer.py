"""Deciding each column's type: from its own values, then its neighbours, then the page's language."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from scrapefit.dataset.typing.arrow import TEXT, from_series
from scrapefit.job.rules import TypeRule
from scrapefit.values import locales
from scrapefit.values.column_type import ColumnType
from scrapefit.values.dates import ORDERS, YEAR_MONTH, read_dates, read_stamp
from scrapefit.values.missing import MISSING_WORDS
from scrapefit.values.numbers import (
    cell_count,
    depends_on_decimal,
    figures_of,
    fit_numbers,
    fitting_figures,
    own_decimal,
)
from scrapefit.values.shapes import Shapes

NEARLY_ALL = 0.85
_NUMERIC = ("number", "integer")
_SAMPLE = 24
_SPREAD = np.arange(_SAMPLE) * 0.6180339887 % 1  # even, yet out of step with any pattern in the rows
_MOST_SHAPES = 5000  # numbers and dates come in few shapes, however many there are
_STARTS_WITH_A_FIGURE = re.compile(r"\D{0,30}\d")


@dataclass
class Decision:
    kind: ColumnType
    shapes: Shapes | None = None
    doubt: str | None = None  # why a column that looks like numbers or dates stays text
    remarks: list[str] = field(default_factory=list)  # what the user should know or check
    own_mark: str | None = None
    orders: tuple[str, ...] = ()  # of day, month and year, that its values allow


class Origin(NamedTuple):
    """What is known of where a column comes from."""

    lang: str | None = None  # as its pages declare
    locale: str | None = None  # as the user states
    fetched_at: Any = None  # for each row, when its page was fetched, in epoch seconds; None is now
    earlier_mark: str | None = None  # its decimal mark in the dataset that it is appended to


def decide(
    columns: Mapping[str, Any], rules: Mapping[str, TypeRule], origins: Mapping[str, Origin]
) -> dict[str, Decision]:
    """`columns` are Arrow text arrays. Only columns in the same language are each other's neighbours."""
    decisions: dict[str, Decision] = {}
    for lang, locale in {origins[name][:2] for name in columns}:
        own = [name for name in columns if origins[name][:2] == (lang, locale)]
        group = {name: _first_look(columns[name], rules.get(name), locale or lang) for name in own}
        shared_mark = _agreed(each.own_mark for each in group.values() if each.kind.kind in _NUMERIC)
        shared_order = _agreed(each.orders[0] for each in group.values() if len(each.orders) == 1)
        for name, decision in group.items():
            if decision.kind.kind in _NUMERIC:
                stated = (rules[name].decimal if name in rules else None) or locales.decimal_mark(locale)
                _settle_mark(decision, stated or decision.own_mark or origins[name].earlier_mark, shared_mark, lang)
            elif decision.orders:
                _settle_date(decision, locales.date_order(locale), [shared_order, locales.date_order(lang)])
        decisions |= group
    return decisions


def why_not_numbers(series: pd.Series) -> str | None:
    """The cause, if a text column looks like numbers but cannot be typed as numbers."""
    texts = from_series(series)
    if texts.type != TEXT or not _may_hold_figures(texts):
        return None
    shapes, kind = Shapes(texts), ColumnType("number")
    kind = kind._replace(decimal=own_decimal(shapes, kind) or ".")
    figures, said = figures_of(shapes, kind), _said(shapes)
    if 2 * cell_count(shapes, figures) <= said or any(figure and figure.is_code for figure in figures):
        return None
    kind, doubt = fit_numbers(shapes, kind)
    odd = [
        not (figure or blank) for figure, blank in zip(fitting_figures(shapes, kind), shapes.say_nothing, strict=True)
    ]
    if doubt or not any(odd):
        return doubt
    example = texts[int(np.argmax(shapes.spread(odd)))].as_py()
    return f"{cell_count(shapes, odd)} of its {said} values are not numbers, such as {example!r}"


def _first_look(texts: Any, rule: TypeRule | None, language: str | None) -> Decision:
    """What the column's own values say. Text, unless nearly all of them are numbers or dates."""
    declared = rule.kind if rule else None
    kind = ColumnType(declared or "text", bool(declared), language, format=rule.format if rule else None)
    if declared in ("text", "category", "boolean") or kind.format or not len(texts):
        return Decision(kind)
    if not declared and not _may_hold_figures(texts):
        return Decision(kind)
    shapes = Shapes(texts)
    enough = max(NEARLY_ALL * _said(shapes), 1)
    if not declared and sum(sorted(shapes.counts)[-_MOST_SHAPES:]) < enough:
        return Decision(kind)
    if declared in (None, "date") and _are_months(shapes):
        return Decision(kind._replace(kind="date", order=YEAR_MONTH), shapes)
    if declared != "date":
        mark = own_decimal(shapes, kind)
        figures = figures_of(shapes, kind._replace(decimal=mark or "."))
        if declared or (cell_count(shapes, figures) >= enough and not _are_dates(shapes, language, enough)):
            is_code = not declared and any(figure and figure.is_code for figure in figures)
            return Decision(kind if is_code else kind._replace(kind=declared or "number"), shapes, own_mark=mark)
    fits = _date_fits(shapes, language, 1 if declared else enough)
    best = max(fits.values(), default=0)
    if not declared and best < enough:
        return Decision(kind)
    orders = () if fits.get(None, 0) == best else tuple(order for order in ORDERS if fits.get(order) == best)
    return Decision(kind._replace(kind="date"), shapes, orders=orders)


def _may_hold_figures(texts: Any) -> bool:
    """A quick look at a spread of cells, which spares a column of words the full treatment."""
    is_short = len(texts) <= 2 * _SAMPLE
    sample = texts.to_pylist() if is_short else texts.take((_SPREAD * len(texts)).astype(np.int64)).to_pylist()
    said = [text for text in sample if text and text.strip().lower() not in MISSING_WORDS]
    figures = len([text for text in said if _STARTS_WITH_A_FIGURE.match(text)])
    return 2 * figures > len(said) if is_short else 4 * figures > len(said) or len(said) < _SAMPLE // 2


def _said(shapes: Shapes) -> int:
    return len(shapes.texts) - cell_count(shapes, shapes.say_nothing)


def _are_dates(shapes: Shapes, language: str | None, enough: float) -> bool:
    """`2024 May` could pass for a number with a unit."""
    return cell_count(shapes, [read_stamp(shape, None, language) for shape in shapes.distinct]) >= enough


def _are_months(shapes: Shapes) -> bool:
    """Korean statistics write October as 2024.10. Prices that all end in .01 to .12, near 2000, are far less likely."""
    if not any(len(shape) >= 7 and shape.startswith("9999.") for shape in shapes.distinct):
        return False
    stamps = [read_stamp(shape, YEAR_MONTH, None) for shape in shapes.distinct]
    if not 3 <= cell_count(shapes, stamps) == _said(shapes):
        return False
    months = read_dates(shapes, stamps)
    return int((months >= np.datetime64("1900-01")).sum()) == _said(shapes)


def _date_fits(shapes: Shapes, language: str | None, enough: float) -> dict[str | None, int]:
    """How many cells are real dates under each order of the parts. None stands for needing no order."""
    fits: dict[str | None, int] = {}
    for order in (None, *ORDERS):
        stamps = [read_stamp(shape, order, language) for shape in shapes.distinct]
        if cell_count(shapes, stamps) >= enough:
            fits[order] = int((~np.isnat(read_dates(shapes, stamps))).sum())
            if order is None and fits[order] == _said(shapes):
                break
    return fits


def _agreed(opinions: Iterable[str | None]) -> str | None:
    distinct = set(filter(None, opinions))
    return distinct.pop() if len(distinct) == 1 else None


def _settle_mark(decision: Decision, known: str | None, shared: str | None, lang: str | None) -> None:
    usual = locales.decimal_mark(lang)
    is_close = not known and shared and usual not in (None, shared)
    if is_close and decision.shapes and depends_on_decimal(decision.shapes):
        decision.remarks.append(
            f"{shared!r} is taken for its decimal mark, as in other columns, though the page is {lang!r}. "
            "If that is wrong, set `locale`, or `decimal` under `types`"
        )
    _settle_number(decision, known or shared or usual or ".")


def _settle_number(decision: Decision, decimal: str) -> None:
    kind = decision.kind = decision.kind._replace(decimal=decimal)
    if (shapes := decision.shapes) is None:
        return
    decision.kind, doubt = fit_numbers(shapes, kind)
    if kind.declared:
        return
    if doubt or cell_count(shapes, fitting_figures(shapes, decision.kind)) < NEARLY_ALL * _said(shapes):
        # Words after a figure, as in street addresses, are not units that anyone means to compare.
        decision.kind, decision.doubt = ColumnType(), doubt if len(shapes.distinct) < 200 else None


def _settle_date(decision: Decision, stated: str | None, hints: list[str | None]) -> None:
    own = decision.orders[0] if len(decision.orders) == 1 else None
    order = next((order for order in (stated, own, *hints) if order in decision.orders), None)
    if order:
        decision.kind = decision.kind._replace(order=order)
        return
    advice = "set `locale` (en-GB, en-US, de, ko), or a `format` under `types`"
    decision.kind = decision.kind._replace(kind="text")
    decision.doubt = f"nothing says whether the day or the month comes first; {advice}"
