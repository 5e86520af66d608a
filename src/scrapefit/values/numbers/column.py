"""What a column's figures have in common: their currency, unit, scale, signs and style."""

from collections import Counter
from collections.abc import Callable, Hashable
from typing import NamedTuple, TypeVar

from scrapefit.values.column_type import ColumnType, Style
from scrapefit.values.locales import language_of
from scrapefit.values.numbers.arithmetic import Figures
from scrapefit.values.numbers.figure import Figure
from scrapefit.values.numbers.fitting import fitted, unscaled
from scrapefit.values.numbers.grammar import read_figure
from scrapefit.values.numbers.units import TIME, conversion, same_unit, shared_measures
from scrapefit.values.shapes import Tally

_LOOSE_UNITS = ("%", "‰")  # often written on a column's first row only
_MOST_UNITS = 50

Trait = TypeVar("Trait", bound=Hashable)
Counted = list[tuple[Figure, int]]  # each shape's figure, and how many cells have it


class Fit(NamedTuple):
    kind: ColumnType
    doubt: str | None = None  # why its numbers cannot be compared with each other
    converted: tuple[str, ...] = ()  # the units that become the column's


def figures_of(shapes: Tally, kind: ColumnType, decimal: str | None = None) -> Figures:
    """Under the column's decimal mark, or another."""
    way = (decimal or kind.decimal, kind.language, kind.declared)
    if way not in shapes.readings:
        shapes.readings[way] = [read_figure(shape, *way) for shape in shapes.distinct]
    figures: Figures = shapes.readings[way]
    return figures


def fitting_figures(shapes: Tally, kind: ColumnType) -> Figures:
    """Each shape's figure in the column's unit, if it has one."""
    if kind not in shapes.readings:
        figures = figures_of(shapes, kind)
        if kind.needs_units:
            figures = list(map(_if_it_names_a_unit, figures, shapes.distinct))
        shapes.readings[kind] = [figure and fitted(figure, kind) for figure in figures]
    fitting: Figures = shapes.readings[kind]
    return fitting


def fit_numbers(shapes: Tally, kind: ColumnType, earlier: ColumnType | None = None) -> Fit:
    """A unit in `kind` is one that the user asked for. `earlier` is the column's type in an earlier run."""
    pairs = zip(figures_of(shapes, kind), shapes.counts, strict=True)
    counted = [(figure, count) for figure, count in pairs if figure]
    if any(figure.triangle for figure, _ in counted):
        kind = _with_triangles(kind, counted, earlier)
    if not (earlier or kind.unit or any(_is_dressed(figure) for figure, _ in counted)):
        return Fit(kind._replace(style=_style(counted)))
    currencies = _tally(counted, lambda figure: figure.currency)
    kind = _with_scales(kind, counted, "" if kind.unit else _commonest(currencies), earlier)
    counted = [(unscaled(figure, kind), count) for figure, count in counted]
    kind, doubt, converted = _with_unit(kind, counted, earlier)
    if len(currencies) > 1:
        doubt = f"it mixes currencies ({' and '.join(list(currencies)[:2])})"
    return Fit(kind._replace(style=_dressed_style(kind, counted)), doubt, converted)


def _if_it_names_a_unit(figure: Figure | None, shape: str) -> Figure | None:
    """Zero is the same in any."""
    return figure if figure and (figure.unit or figure.clock_parts or shape == "0") else None


def _is_dressed(figure: Figure) -> bool:
    return bool(figure.currency or figure.unit or figure.has_scale or figure.clock_parts)


def _tally(counted: Counted, trait: Callable[[Figure], Trait]) -> dict[Trait, int]:
    """How many cells have each value of a trait, but for the empty one."""
    tally: dict[Trait, int] = {}
    for figure, count in counted:
        if value := trait(figure):
            tally[value] = tally.get(value, 0) + count
    return tally


def _commonest(tally: dict[str, int]) -> str:
    """On a tie, the first."""
    return max(tally, key=tally.__getitem__, default="")


def _with_triangles(kind: ColumnType, counted: Counted, earlier: ColumnType | None) -> ColumnType:
    """Beside falls, a triangle is a rise. Among unmarked figures, East Asian accounts use it as the minus."""
    triangles = "".join(_tally(counted, lambda figure: figure.triangle))
    if any(figure.sign < 0 for figure, _ in counted):
        return kind._replace(rises="▲△")
    if earlier and (earlier.falls or earlier.rises == "▲△"):
        return kind._replace(rises=earlier.rises, falls=earlier.falls)
    has_unmarked = any(not figure.triangle and len(figure.weights) + figure.power > 1 for figure, _ in counted)
    language = language_of(kind.language)
    if language == "ja":
        return kind._replace(rises="", falls=triangles if has_unmarked and len(triangles) == 1 else "")
    return kind._replace(rises="" if has_unmarked and language in (None, "ko", "zh") else "▲")


def _with_scales(kind: ColumnType, counted: Counted, currency: str, earlier: ColumnType | None) -> ColumnType:
    written = {figure.unit for figure, _ in counted}
    has_scale_word = any(figure.has_scale and not figure.unit for figure, _ in counted)
    has_scale_letter = bool({"k", "Cr"} & written) or ("M" in written and bool({"", "K"} & written))
    scale_letters = bool(currency) or has_scale_word or has_scale_letter
    bare_power = max((figure.tail_power for figure, _ in counted), default=0)
    if earlier:
        scale_letters, bare_power = scale_letters or earlier.scale_letters, bare_power or earlier.bare_power
    clock_parts = max((figure.clock_parts for figure, _ in counted), default=0)
    scale_letters = scale_letters and not kind.unit
    return kind._replace(currency=currency, scale_letters=scale_letters, bare_power=bare_power, clock_parts=clock_parts)


def _with_unit(kind: ColumnType, counted: Counted, earlier: ColumnType | None) -> Fit:
    units = _units(counted)
    if kind.unit:
        return Fit(kind)
    bare = sum(count for figure, count in counted if not figure.unit and not figure.clock_parts)
    # A suffix on a few cells, as in `12a`, is not the column's unit.
    shared = [unit for unit, _ in units.most_common() if units.total() >= bare or unit in _LOOSE_UNITS]
    if not shared:
        return Fit(kind)
    unit = _target_unit(shared, kind.language, earlier)
    factors = {each: conversion(each, unit, kind.language) for each in shared[:_MOST_UNITS]}
    converted = tuple(each for each, factor in factors.items() if factor not in (None, 1))
    kind = kind._replace(unit=unit, needs_units=bool(converted))
    if others := [each for each, factor in factors.items() if factor is None]:
        return Fit(kind, f"it mixes units ({unit} and {others[0]})", converted)
    if kind.currency and bare and not unit.startswith("/"):  # as with 99p and £1.50
        return Fit(kind, f"it mixes units ({kind.currency} and {unit})")
    return Fit(kind, None, converted)


def _units(counted: Counted) -> Counter[str]:
    units: Counter[str] = Counter()
    for unit, count in _tally(counted, lambda figure: figure.unit).items():
        known = (each for each in units if same_unit(each, unit)) if len(units) < _MOST_UNITS else ()
        units[next(iter(known), unit)] += count
    return units


def _target_unit(units: list[str], language: str | None, earlier: ColumnType | None) -> str:
    """`units` has the commonest first."""
    if earlier and earlier.unit and conversion(units[0], earlier.unit, language):
        return earlier.unit
    if units[0] == "m" and len(units) > 1:
        pair = shared_measures(units[:2], language)
        if pair and pair[0].dimension == TIME:
            return "min"
    return units[0]


def _style(counted: Counted, unit: str = "") -> Style:
    group, in_lakhs, places = "", False, []
    for figure, _ in counted:
        group, in_lakhs = group or figure.style.group, in_lakhs or figure.style.in_lakhs
        if not figure.has_scale and figure.unit in ("", unit):
            places.append(figure.style.places)
    return Style(group=group, in_lakhs=in_lakhs, places=min(places, default=0))


def _dressed_style(kind: ColumnType, counted: Counted) -> Style:
    typical = [(each, count) for each, count in counted if (each.currency, each.unit) == (kind.currency, kind.unit)]
    dress = _tally(typical, lambda figure: (figure.style.prefix, figure.style.suffix))
    prefix, suffix = max(dress, key=dress.__getitem__, default=("", ""))
    myriads = "".join(dict.fromkeys("".join(figure.style.myriads for figure, _ in counted)))
    return _style(counted, kind.unit)._replace(prefix=prefix, suffix=suffix, myriads=myriads)
