"""One figure, brought to its column's type."""

from scrapefit.values.column_type import ColumnType
from scrapefit.values.digits import shape_of, with_ascii_digits
from scrapefit.values.numbers.figure import Figure
from scrapefit.values.numbers.grammar import read_figure
from scrapefit.values.numbers.scales import scale_letters
from scrapefit.values.numbers.units import conversion


def value_in_column(text: str, kind: ColumnType) -> float | None:
    """What a cell is worth in a column of this type; None if it does not fit."""
    text = with_ascii_digits(text)
    figure = read_figure(shape_of(text), kind.decimal, kind.language, kind.declared)
    figure = figure and fitted(figure, kind)
    return figure.value(text, kind.decimal) if figure else None


def fitted(figure: Figure, kind: ColumnType) -> Figure | None:
    """None if the figure is in another currency, or a unit that does not convert. A bare figure is in the column's."""
    if figure.triangle:
        if figure.triangle not in kind.rises + kind.falls:
            return None
        if figure.triangle in kind.falls:
            figure = figure._replace(sign=-1)
    if figure.clock_parts == 2 and not figure.unit:
        if kind.clock_parts == 3:
            figure = figure._replace(unit="s")
        elif kind.unit:
            return None
    if not (figure.currency or figure.unit or kind.bare_power):
        return figure
    figure = unscaled(figure, kind)
    factor = conversion(figure.unit, kind.unit, kind.language) if figure.unit else 1
    if factor is None or figure.currency not in ("", kind.currency or _implied_currency(kind)):
        return None
    if kind.bare_power and figure.is_bare:
        return figure._replace(power=figure.power + kind.bare_power, is_plain=False)
    return figure if factor == 1 else figure._replace(factor=factor)


def _implied_currency(kind: ColumnType) -> str:
    """Korean sites leave the 원 off `3억 5,000`, and people type it."""
    return "₩" if not kind.unit and set(kind.style.myriads) & set("만억조") else ""


def unscaled(figure: Figure, kind: ColumnType) -> Figure:
    """`1.2k` is always a thousand and more; `5m` is five million only among money or beside other scales."""
    letter, _, rest = figure.unit.partition(" ")
    if letter != "k" and not (kind.scale_letters and 0 < len(letter) <= 3):
        return figure
    power = scale_letters(kind.language, kind.currency).get(letter)
    if power is None:
        return figure
    spelled = figure.style.suffix.lstrip()
    suffix = spelled[len(letter) :] if spelled.lower().startswith(letter.lower()) else spelled.removesuffix(letter)
    style = figure.style._replace(suffix=suffix.rstrip())
    return figure._replace(power=figure.power + power, unit=rest, style=style, has_scale=True)
