"""A column of shapes, read as dates."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scrapefit.values.digits import Weights, digit_weights
from scrapefit.values.locales import calendar_words, calendars
from scrapefit.values.shapes import Shapes

ORDERS = ("dmy", "mdy", "ymd")
YEAR_MONTH = "ym"
_YEAR_MONTH = re.compile(r"9999\. ?([09]{1,2})\.?")
_MICROSECONDS = {"hour": 3_600_000_000, "minute": 60_000_000, "second": 1_000_000}
_FIRST_YEAR = 1000
_MONTH_STARTS = np.arange(f"{_FIRST_YEAR}-01", "2400-02", dtype="datetime64[M]").astype("datetime64[us]")
_MONTH_DAYS = np.diff(_MONTH_STARTS) // np.timedelta64(1, "D")
_CLOCK = re.compile(
    r"(?:T|(?<![09]))(?P<half_before>오[전후]\s*)?(?P<hour>[09]{1,2})(?::|시\s*)(?P<minute>[09]{2})분?"
    r"(?::(?P<second>[09]{2})(?:[.,](?P<fraction>[09]{1,6})[09]*)?)?\s*(?P<half>[AaPp]\.?[Mm]\.?)?"
    r"\s*(?P<zone>Z|UTC|GMT|(?P<sign>[-+])(?P<zone_hour>[09]{2}):?(?P<zone_minute>[09]{2})?)?(?:\s*Uhr)?\s*$"
)
_NUMERIC = re.compile(r"\s*([09]{1,4})([-/.]) ?([09]{1,2})\2 ?([09]{1,4})\.?[\s,]*(?:\(\w{1,3}\)\s*)?")
_EASTERN = re.compile(
    r"\s*([09]{4}|[09]{2})\s*[년年]\s*([09]{1,2})\s*[월月]\s*(?:([09]{1,2})\s*[일日])?\s*(?:\(\w\)|\w요일)?\s*"
)
_TOKEN = re.compile(r"[09]+|[^\W\d_]+")
_ONLY_SEPARATORS = re.compile(r"[\w\s,./-]*")
_FILLERS = {"st", "nd", "rd", "th", "of", "at", "de", "del", "er", "um", "à", "г", "r"}


class Clock(NamedTuple):
    hour: Weights = ()
    rest: Weights = ()  # in microseconds, less the zone's offset
    minute: Weights = ()
    half: int = -1  # 0 before noon and 12 after, on a 12-hour clock
    has_zone: bool = False


class Stamp(NamedTuple):
    year: Weights
    month: Weights | int
    day: Weights
    clock: Clock = Clock()


@lru_cache(maxsize=1 << 14)
def read_stamp(shape: str, order: str | None, language: str | None) -> Stamp | None:
    """Where a shape has each part of a date. Without `order`, a shape that needs one is no date."""
    if not 6 <= len(shape) <= 70:
        return None
    time = _CLOCK.search(shape)
    if time and time["sign"] == "-" and not time["second"] and time[0][0] != "T":
        return None  # `10:00-12:00` is a span of time, not a zone
    date = shape[: time.start()] if time else shape
    stamp = _numeric(date, order) or _eastern(date) or _worded(date, language)
    return stamp._replace(clock=_clock(shape, time)) if stamp and time else stamp


def read_dates(shapes: Shapes, stamps: Sequence[Stamp | None]) -> NDArray[np.datetime64]:
    """The values, with NaT where a shape has no stamp or its digits make no date."""
    full = [stamp or Stamp((), 0, ()) for stamp in stamps]
    year = shapes.sum([stamp.year for stamp in full])
    if any(len(stamp.year) == 2 for stamp in full):
        year += shapes.spread([len(stamp.year) == 2 for stamp in full]) * np.where(year < 69, 2000, 1900)
    month = shapes.sum([() if isinstance(stamp.month, int) else stamp.month for stamp in full])
    month += shapes.spread([stamp.month if isinstance(stamp.month, int) else 0 for stamp in full])
    day = shapes.sum([stamp.day for stamp in full]) + shapes.spread([not stamp.day for stamp in full])
    months = (year - _FIRST_YEAR) * 12 + month - 1
    first, length = _MONTH_STARTS.take(months, mode="clip"), _MONTH_DAYS.take(months, mode="clip")
    valid = (months >= 0) & (months < len(_MONTH_DAYS)) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= length)
    values = first + (day - 1) * (24 * _MICROSECONDS["hour"])
    if any(stamp.clock.hour for stamp in full):
        hour, half = shapes.sum([stamp.clock.hour for stamp in full]), shapes.spread([s.clock.half for s in full])
        valid &= (hour <= 24) & (shapes.sum([stamp.clock.minute for stamp in full]) < 60)
        hour = np.where(half < 0, hour, hour % 12 + half)
        values += hour * _MICROSECONDS["hour"] + shapes.sum([stamp.clock.rest for stamp in full])
    return np.where(valid, values, np.datetime64("NaT", "us"))


def _numeric(date: str, order: str | None) -> Stamp | None:
    if order == YEAR_MONTH:
        found = _YEAR_MONTH.fullmatch(date)
        return Stamp(digit_weights(date, 0, 4), digit_weights(date, *found.span(1)), ()) if found else None
    if not (found := _NUMERIC.fullmatch(date)):
        return None
    parts = [digit_weights(date, *found.span(group)) for group in (1, 3, 4)]
    lengths = [len(part) for part in parts]
    if lengths[0] == 4 and lengths[2] <= 2:
        return Stamp(parts[0], parts[1], parts[2])
    # With a short year, `1.2.10` is a version and `10-12-10` a record of wins, losses and draws.
    is_short = lengths[2] == 2 and (found[2] == "/" or (found[2] == "." and lengths == [2, 2, 2]))
    if order is None or lengths[0] > 2 or not (is_short or lengths[2] == 4):
        return None
    named = dict(zip(order, parts, strict=True))
    return Stamp(named["y"], named["m"], named["d"]) if len(named["y"]) in (2, 4) and len(named["d"]) <= 2 else None


def _eastern(date: str) -> Stamp | None:
    if not (found := _EASTERN.fullmatch(date)):
        return None
    year, month, day = (digit_weights(date, *found.span(group)) for group in (1, 2, 3))
    return Stamp(year, month, day)


def _worded(date: str, language: str | None) -> Stamp | None:
    tokens = list(_TOKEN.finditer(date))
    numbers = [digit_weights(date, *token.span()) for token in tokens if token[0][0] in "09"]
    words = [token[0].lower() for token in tokens if token[0][0] not in "09"]
    lengths = sorted(map(len, numbers))
    is_short = lengths in ([1, 2], [2, 2]) and date.count("-") + date.count("/") == 2  # 3-Feb-24
    if not words or not (is_short or lengths in ([4], [1, 4], [2, 4])) or not _ONLY_SEPARATORS.fullmatch(date):
        return None
    for calendar in map(calendar_words, calendars(language)):
        named = [word for word in words if word in calendar or word not in _FILLERS]
        months = [calendar[word] for word in named if calendar.get(word)]
        if months and len(named) <= 3 and all(word in calendar for word in named):
            year = numbers[-1] if is_short else max(numbers, key=len)
            # The last is the month: a Spanish date may begin with `mar.`, for Tuesday.
            return Stamp(year, months[-1], next((number for number in numbers if number is not year), ()))
    return None


def _clock(shape: str, time: re.Match[str]) -> Clock:
    def weights(group: str, unit: int = 1) -> Weights:
        return digit_weights(shape, *time.span(group), unit)

    rest = weights("minute", _MICROSECONDS["minute"]) + weights("second", _MICROSECONDS["second"])
    rest += weights("fraction", 10 ** (6 - len(time["fraction"] or "")))
    west = 1 if time["sign"] == "-" else -1
    rest += weights("zone_hour", west * _MICROSECONDS["hour"]) + weights("zone_minute", west * _MICROSECONDS["minute"])
    half = (time["half"] or time["half_before"] or "").lower()
    afternoon = half.startswith(("p", "오후"))
    return Clock(weights("hour"), rest, weights("minute"), 12 * afternoon if half else -1, bool(time["zone"]))
