"""A number, written the way that its column wrote it."""

import math
from decimal import Decimal

from scrapefit.values.column_type import ColumnType, Style
from scrapefit.values.numbers.body import EASTERN_POWERS
from scrapefit.values.numbers.fitting import value_in_column

_MYRIADS = ("만억조", "万億兆", "萬億兆", "万亿")  # by script: ten to the 4, 8 and 12


def write_number(value: float, kind: ColumnType | None = None, *, places: int | None = None) -> str:
    """With the column's currency, unit, decimal mark, grouping, and 만 or 億. The column reads it back as `value`.

    `places` rounds it first, as `round` does, so -4 gives whole 만. A missing value is "".
    """
    if not math.isfinite(value):
        return "" if math.isnan(value) else str(value)
    value = float(value if places is None else round(value, places))
    if kind is None or kind.family != "number":
        kind = ColumnType("number")
    style = kind.style
    if not (style.prefix or style.suffix):
        style = style._replace(prefix=kind.currency, suffix=f" {kind.unit}".rstrip())
    if places is not None:
        style = style._replace(places=min(style.places, max(places, 0)))
    size, sign = abs(Decimal(repr(value))), "-" if value < 0 else ""
    spellings = _in_myriads(size, style, kind) if style.myriads or kind.bare_power else []
    spellings.append(_grouped(size, style, kind.decimal))
    for digits in spellings:
        text = f"{sign}{style.prefix}{digits}{style.suffix}"
        read_back = value_in_column(text, kind._replace(needs_units=False))
        if read_back is not None and math.isclose(read_back, value, rel_tol=1e-15):
            return text
    return f"{value:e}" if float(f"{value:e}") == value else f"{value:.16e}"


def _grouped(size: Decimal, style: Style, decimal: str) -> str:
    whole, _, fraction = f"{size:f}".partition(".")
    fraction = fraction.rstrip("0").ljust(style.places, "0")
    groups, whole = [whole[-3:]], whole[:-3]
    width = 2 if style.in_lakhs else 3
    while whole:
        groups.insert(0, whole[-width:])
        whole = whole[:-width]
    return style.group.join(groups) + (decimal + fraction if fraction else "")


def _in_myriads(size: Decimal, style: Style, kind: ColumnType) -> list[str]:
    """`3억 5,000만`; then, for columns in which a last bare figure would count in 만, `3억 0.5만`."""
    script = next((units for units in _MYRIADS if set(style.myriads) <= set(units)), _MYRIADS[0])
    gap = " " if script == _MYRIADS[0] else ""
    plain = style._replace(places=0)
    terms, rest = [], size
    for unit in reversed(script):
        count, rest = divmod(rest, 10 ** EASTERN_POWERS[unit])
        if count:
            terms.append(_grouped(count, plain, ".") + unit)
    if rest:
        terms.append(_grouped(rest, plain, "."))
    in_the_least = _grouped(size / 10 ** EASTERN_POWERS[script[0]], plain, ".") + script[0]
    return [gap.join(terms) or "0", in_the_least]
