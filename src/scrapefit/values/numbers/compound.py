"""One number in several parts: `2 3/4`, `2½`, `2:03:59`, `1h 42min` and `6' 2"`."""

import re
import unicodedata
from itertools import pairwise

from scrapefit.values.column_type import Style
from scrapefit.values.digits import Weights, digit_weights
from scrapefit.values.numbers.body import Found
from scrapefit.values.numbers.figure import Figure
from scrapefit.values.numbers.units import HOUR, MINUTE, TIME, Measure, measures, shared_measures

_WORDS = r"(?P<before>[^09]*?)"
_FRACTION = re.compile(
    rf"{_WORDS}(?:(?P<whole>[09]{{1,9}})[ -])?(?P<top>9{{1,2}})[/⁄](?P<bottom>9{{1,2}})(?P<after>[^09]*)"
)
_VULGAR = re.compile(rf"{_WORDS}(?:(?P<whole>[09]{{1,9}}) ?)?(?P<sign>[¼-¾⅐-⅞])(?P<after>[^09]*)")
_CLOCK = re.compile(
    rf"{_WORDS}(?P<parts>[09]{{1,5}}(?::[09]{{2}}){{1,2}})(?:[.,](?P<decimals>[09]{{1,6}}))?(?P<after>[^09]*)"
)
_PART = re.compile(
    r"(?P<digits>[09]{1,6})(?:[.,](?P<decimals>[09]{1,2}))?\s?(?P<unit>[^\s09,]*)[\s,]*(?:(?:and|und|et|y|e|en) )?"
)
_ISO_DURATION = re.compile(r"PT(?:(?P<h>[09]{1,6})H)?(?:(?P<min>[09]{1,6})M)?(?:(?P<s>[09]{1,6})S)?")
_ISO_SECONDS = {"h": 3600, "min": 60, "s": 1}
_UNSAID_LAST_UNITS = {"h": "min", "'": '"', "′": "″"}  # 1h30 and 6'2
_WIDEST_STEP = 1440  # from days to minutes; in `2y 3m` the m is no minute


def compound_number(shape: str, language: str | None, *, lenient: bool) -> Found | None:
    """Only where the user has declared a number is `1/4` no date, and `10:30` no time of day."""
    if found := _VULGAR.fullmatch(shape):
        figure = Figure(digit_weights(shape, *found.span("whole")), vulgar=unicodedata.numeric(found["sign"]))
        return Found(found["before"], figure, found["after"])
    if (found := _FRACTION.fullmatch(shape)) and (lenient or found["whole"]):
        whole, top, bottom = (digit_weights(shape, *found.span(part)) for part in ("whole", "top", "bottom"))
        return Found(found["before"], Figure(whole, numerator=top, denominator=bottom), found["after"])
    if found := _CLOCK.fullmatch(shape):
        return _clock(shape, found, language) if lenient else None
    if found := _ISO_DURATION.fullmatch(shape):
        return _iso_duration(shape, found)
    return _with_units(shape, language, lenient)


def _iso_duration(shape: str, found: re.Match[str]) -> Found | None:
    """`PT1H30M`, as recipes and videos state their length."""
    unit = found.lastgroup
    if unit is None:
        return None
    weights: Weights = ()
    for part, seconds in _ISO_SECONDS.items():
        weights += digit_weights(shape, *found.span(part), seconds // _ISO_SECONDS[unit])
    return Found("", Figure(weights, unit=unit, style=Style(suffix=f" {unit}")), "")


def _clock(shape: str, found: re.Match[str], language: str | None) -> Found | None:
    """Counted in its last part. Whether `3:45` ends in minutes or seconds, only a unit or its column can tell."""
    parts = list(re.compile("[09]+").finditer(shape, *found.span("parts")))
    unit = "s" if len(parts) == 3 else ""
    if word := found["after"].strip():
        first_part = next((measure for measure in measures(word, language) if measure in (HOUR, MINUTE)), None)
        if first_part is None:
            return None
        unit = unit or ("min" if first_part == HOUR else "s")
    places = len(found["decimals"] or "")
    weights = digit_weights(shape, *found.span("decimals"))
    for steps, part in enumerate(reversed(parts)):
        weights += digit_weights(shape, *part.span(), 60**steps * 10**places)
    return Found(found["before"], Figure(weights, -places, unit=unit, clock_parts=len(parts)), "")


def _with_units(shape: str, language: str | None, lenient: bool) -> Found | None:
    """Counted in the last part's unit."""
    parts = list(_PART.finditer(shape))
    if not 2 <= len(parts) <= 4 or (parts[-1].end() < len(shape) and not lenient):
        return None
    if any(one.end() < other.start() or one["decimals"] for one, other in pairwise(parts)):
        return None
    units = [part["unit"] for part in parts]
    if not units[-1] and lenient and len(parts[-1]["digits"]) <= 2:  # 1'049 is a Swiss thousand
        units[-1] = _UNSAID_LAST_UNITS.get(units[-2], "")
    sizes = shared_measures(units, language) if all(units) else None
    if sizes is None or not all(_is_a_step(*pair) for pair in pairwise(sizes)):
        return None
    last = parts[-1]
    places = len(last["decimals"] or "")
    weights = digit_weights(shape, *last.span("decimals"))
    for part, measure in zip(parts, sizes, strict=True):
        weights += digit_weights(shape, *part.span("digits"), int(measure.size / sizes[-1].size) * 10**places)
    unit = "min" if units[-1] == "m" and sizes[-1].dimension == TIME else units[-1]
    return Found(shape[: parts[0].start()], Figure(weights, -places, unit=unit, style=Style(suffix=f" {unit}")), "")


def _is_a_step(larger: Measure, smaller: Measure) -> bool:
    ratio = larger.size / smaller.size
    return ratio.denominator == 1 and 1 < ratio <= _WIDEST_STEP
