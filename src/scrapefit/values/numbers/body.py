"""A number's digits, with the marks that group them, or the 만 and 億 that stand among them."""

import re
from functools import cache
from typing import NamedTuple

from scrapefit.values.column_type import Style
from scrapefit.values.digits import digit_weights
from scrapefit.values.numbers.figure import MINUS, SPACES, Figure

EASTERN_POWERS = {
    unit: power
    for power, units in {1: "십十", 2: "백百", 3: "천千", 4: "만万萬", 8: "억億亿", 12: "조兆"}.items()
    for unit in units
}
_EASTERN_UNIT = f"[{''.join(EASTERN_POWERS)}]"
_MYRIAD = 4
_EXACT_DIGITS = 15

_LEADING_MARK = rf"(?<![^{MINUS}\s(+$€£=~<>≈±:▲▼])[.,]"  # in `.642`, but not in `Rs.75`
BODY = rf"(?:{_LEADING_MARK})?[09](?:[09.,'’]|[{SPACES}](?=[09]{{3}}(?![09])))*(?<=[09])"
DIGITS = re.compile(rf"(?:{BODY} ?{_EASTERN_UNIT}+ ?(?=[09]))*{BODY}(?:{_EASTERN_UNIT}+)?")  # all of one number's
_FIRST_NUMBER = re.compile(rf"(?P<body>{BODY})(?P<exponent>[eE][-+]?[09]{{1,3}}(?![09]))?")
_EASTERN_TERM = re.compile(rf"\s*([09][09,]*)(?:\.([09]+))?\s*({_EASTERN_UNIT}*)")


class Found(NamedTuple):
    before: str
    figure: Figure
    after: str


class _Term(NamedTuple):
    start: int
    end: int
    power: int


def first_number(shape: str, decimal: str) -> Found | None:
    number = _FIRST_NUMBER.search(shape)
    if number is None:
        return None
    if shape[number.end() :].lstrip()[:1] in EASTERN_POWERS:
        return _eastern(shape, number.start())
    figure = _western(shape, number, decimal)
    return figure and Found(shape[: number.start()], figure, shape[number.end() :])


@cache
def _well_grouped(decimal: str) -> re.Pattern[str]:
    other = "," if decimal == "." else "."
    grouped = rf"9[09]{{0,2}}(?P<mark>[{other}'’{SPACES}])[09]{{3}}(?:(?P=mark)[09]{{3}})*"
    indian = r"9[09]?(?:,[09]{2})+,[09]{3}" if decimal == "." else "(?!)"
    return re.compile(rf"(?P<whole>{grouped}|(?P<indian>{indian})|[09]*)(?:[{decimal}](?P<fraction>[09]+))?")


def _western(shape: str, number: re.Match[str], decimal: str) -> Figure | None:
    body = _well_grouped(decimal).fullmatch(number["body"])
    if body is None:
        return None
    before, exponent = shape[: number.start()], number["exponent"]
    whole, fraction = body["whole"], body["fraction"] or ""
    weights = digit_weights(shape, *number.span("body"))
    is_long = len(weights) > _EXACT_DIGITS

    is_padded = len(whole) > 1 and whole[0] == "0"
    is_phone = before == "+" and len(whole) > 9 and whole.isdigit()
    is_serial = is_long and not fraction and not exponent
    is_part_number = bool(exponent) and not fraction and exponent[1] not in "+-"  # 12E345
    is_code = is_padded or is_phone or is_serial or is_part_number

    is_alone = before in ("", "-") and number.end() == len(shape)
    is_plain = is_alone and number["body"] in (whole, f"{whole}.{fraction}") and (whole.isdigit() or not whole)
    group = "," if body["indian"] else body["mark"] or ""
    style = Style(group=group, places=len(fraction), in_lakhs=bool(body["indian"]))
    if is_long or exponent:
        return Figure((), style=style, is_code=is_code, is_plain=is_plain, long_span=number.span())
    is_bare = len(weights) <= 6 and not fraction
    return Figure(weights, -len(fraction), style=style, is_code=is_code, is_plain=is_plain, is_bare=is_bare)


def _eastern(shape: str, start: int) -> Found | None:
    """`1억 2,000만` or `2천5백만`: a large unit multiplies every term since the last large unit."""
    closed: list[_Term] = []
    pending: list[_Term] = []
    last_large, end = None, start
    while term := _EASTERN_TERM.match(shape, end):
        powers = [EASTERN_POWERS[unit] for unit in term[3]]
        small = sum(power for power in powers if power < _MYRIAD)
        large = sum(powers) - small
        decimals = term[2] or ""
        pending.append(_Term(term.start(1), term.end(2 if decimals else 1), small - len(decimals)))
        end = term.end(3) if powers else pending[-1].end
        if large and last_large and large >= last_large:
            return None
        if large:
            closed += _raised(pending, large)
            pending, last_large = [], large
        if not powers:
            break
    after = shape[end:]
    tail_power = last_large - _MYRIAD if pending and last_large in (8, 12) and not after.strip() else 0
    terms = closed + _raised(pending, tail_power)
    least = min((term.power for term in terms), default=0)
    weights = tuple(
        pair for term in terms for pair in digit_weights(shape, term.start, term.end, 10 ** (term.power - least))
    )
    if not weights or max(weight for _, weight in weights) >= 10**17:
        return None
    written = shape[start:end]
    myriads = "".join(unit for unit in written if EASTERN_POWERS.get(unit, 0) >= _MYRIAD)
    style = Style(group="," if "," in written else "", myriads=myriads)
    figure = Figure(weights, least, style=style, has_scale=True, tail_power=tail_power, is_bare=not closed)
    return Found(shape[:start], figure, after)


def _raised(terms: list[_Term], power: int) -> list[_Term]:
    return [term._replace(power=term.power + power) for term in terms]
