"""One cell's shape, read as a date."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from scrapefit.values.dates.clock import Clock, UnknownZone, read_clock
from scrapefit.values.digits import Weights, digit_weights
from scrapefit.values.locales import calendar_words, calendars, date_fillers, language_of, words_in

Order = Literal["dmy", "mdy", "ymd", "ym", "my", "minguo"]
ORDERS: tuple[Order, ...] = ("dmy", "mdy", "ymd")

# The year before each era's first. Babel has only the Gregorian calendar.
_MINGUO = 1911
_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "大正": 1911, "明治": 1867, "民國": _MINGUO, "民国": _MINGUO}
_ERA_LETTERS = {"R": 2018, "H": 1988, "S": 1925}

NUMERIC = re.compile(
    r"(?<![09])(?P<a>[09]{1,4})\u200f?(?P<mark>[-/.]) ?(?P<b>[09]{1,2})\u200f?(?P=mark) ?(?P<c>[09]{1,4})(?![09])"
)
_MONTHS = {
    "ym": re.compile(r"\s*(?P<year>9999)(?:\. ?|[-/](?=[09]{2}))(?P<month>[09]{1,2})\.?\s*"),
    "my": re.compile(r"\s*(?P<month>[09]{2}|9(?=/))[-/.](?P<year>9999)\s*"),
}
_COMPACT = re.compile(r"\s*9{8}\s*")
_EASTERN = re.compile(
    r"(?P<year>[09]{1,4}|元)\s*[년年]\s*(?P<month>[09]{1,2})\s*[월月]\s*(?:(?P<day>[09]{1,2})\s*[일日号])?"
)
_EASTERN_WEEKDAY = re.compile(r"[(（]\w{1,3}[)）]|\w요일|\w曜日?|(?:星期|[周週])\w")
_NUMBER = re.compile("[09]+")
_NO_SEPARATOR = re.compile(r"[^\w\s,./@()|·•:\u0900-\u109f\u1780-\u17ff\u060c\u200e\u200f-]")
_FILLERS = {
    "st",
    "nd",
    "rd",
    "th",
    "of",
    "at",
    "on",
    "de",
    "del",
    "er",
    "le",
    "um",
    "am",
    "à",
    "г",
    "в",
    "r",
    "klo",
    "kl",
}


class Stamp(NamedTuple):
    """Where a shape has each part of a date."""

    year: Weights
    month: Weights | int
    day: Weights  # none for a whole month
    era: int = 0  # what is added to the year
    clock: Clock = Clock()


@lru_cache(maxsize=1 << 14)
def read_stamp(shape: str, order: str | None, language: str | None, lenient: bool = False) -> Stamp | None:
    """Without `order`, a shape that needs one is no date. With `lenient`, a label may stand before the date."""
    if not 6 <= len(shape) <= 90 or shape.count("9") + shape.count("0") < 2:
        return None
    if "://" in shape and not lenient:  # a column of links is common, and need not load a language's words
        return None
    if order in _MONTHS and (found := _MONTHS[order].fullmatch(shape)):
        return Stamp(digit_weights(shape, *found.span("year")), digit_weights(shape, *found.span("month")), ())
    if lenient and _COMPACT.fullmatch(shape):
        start = shape.index("9")
        year, month, day = (digit_weights(shape, start + at, start + end) for at, end in ((0, 4), (4, 6), (6, 8)))
        return Stamp(year, month, day)
    try:
        clock = read_clock(shape, language)
    except UnknownZone:
        return None
    date = blanked(shape, *clock.span) if clock else shape
    stamp = _date(date, order, language)
    if stamp is None and lenient:
        stamp = _date(_without_a_label(date, clock, language), order, language)
    return stamp._replace(clock=clock) if stamp and clock else stamp


def blanked(shape: str, start: int, end: int) -> str:
    """With spaces for a part of it, and every other digit at its offset."""
    return shape[:start] + " " * len(shape[start:end].encode()) + shape[end:]


def _date(date: str, order: str | None, language: str | None) -> Stamp | None:
    if found := NUMERIC.search(date) or _EASTERN.search(date):
        before, after = date[: found.start()].strip(), date[found.end() :]
        era = _era(before, language)
        if not _says_nothing_more(after if era else f"{before} {after}", language):
            return None
        return _numeric(found, order, era) if found.re is NUMERIC else _eastern(found, order, era)
    return _worded(date, language)


def _era(before: str, language: str | None) -> int:
    if before in _ERA_LETTERS and language_of(language) == "ja":
        return _ERA_LETTERS[before]
    return _ERAS.get(before.removeprefix("中華"), 0)


def _says_nothing_more(around: str, language: str | None) -> bool:
    """Only a weekday and small words stand around the date."""
    around = _EASTERN_WEEKDAY.sub("", around)
    if _NUMBER.search(around) or _NO_SEPARATOR.search(around):
        return False
    words = _significant_words(around, language)
    return not words or any(all(calendar_words(tag).get(word) == 0 for word in words) for tag in calendars(language))


def _significant_words(text: str, language: str | None) -> list[str]:
    return [word for word in words_in(text.lower()) if word not in _FILLERS and word not in date_fillers(language)]


def _numeric(found: re.Match[str], order: str | None, era: int) -> Stamp | None:
    parts = [digit_weights(found.string, *found.span(group)) for group in "abc"]
    lengths = [len(part) for part in parts]
    if lengths[2] <= 2 and (lengths[0] == 4 or era or order == "minguo"):
        return Stamp(parts[0], parts[1], parts[2], 0 if lengths[0] == 4 else era or _MINGUO)
    # With a short year, `1.2.10` is a version and `10-12-10` a record of wins, losses and draws.
    is_dotted_date = found["mark"] == "." and (lengths == [2, 2, 2] or ". " in found[0])
    is_short = 2 in (lengths[0], lengths[2]) and (found["mark"] == "/" or is_dotted_date)
    if order not in ORDERS or lengths[0] > 2 or not (is_short or lengths[2] == 4):
        return None
    named = dict(zip(order, parts, strict=True))
    return Stamp(named["y"], named["m"], named["d"]) if len(named["y"]) in (2, 4) and len(named["d"]) <= 2 else None


def _eastern(found: re.Match[str], order: str | None, era: int) -> Stamp | None:
    year, month, day = (digit_weights(found.string, *found.span(group)) for group in ("year", "month", "day"))
    if order == "minguo" and len(year) < 4:
        era = era or _MINGUO
    if era:
        return Stamp(year, month, day, era + 1 if found["year"] == "元" else era)
    return Stamp(year, month, day) if len(year) in (2, 4) else None


def _worded(date: str, language: str | None) -> Stamp | None:
    lengths = sorted(map(len, _NUMBER.findall(date)))
    is_short = lengths in ([1, 2], [2, 2]) and date.count("-") + date.count("/") == 2  # 3-Feb-24
    if not (is_short or lengths in ([4], [1, 4], [2, 4])) or _NO_SEPARATOR.search(date):
        return None
    words = words_in(date.lower())
    significant = _significant_words(date, language)
    for calendar in map(calendar_words, calendars(language) if words else ()):
        named = [word for word in words if word in calendar]
        months = [calendar[word] for word in named if calendar[word]]
        # The last is the month: a Spanish date may begin with `mar.`, for Tuesday. `May-June` is no one month.
        is_one_month = len(months) == 1 or (len(months) == 2 and len(lengths) == 2 and _starts_with_a_weekday(date))
        if is_one_month and len(named) <= 3 and all(word in calendar for word in significant):
            numbers = [digit_weights(date, *number.span()) for number in _NUMBER.finditer(date)]
            year = numbers[-1] if is_short else max(numbers, key=len)
            return Stamp(year, months[-1], next((number for number in numbers if number is not year), ()))
    return None


def _starts_with_a_weekday(date: str) -> bool:
    return bool(re.match(r"\s*\w+[.,\s]+[09]", date))


def _without_a_label(date: str, clock: Clock | None, language: str | None) -> str:
    """`Posted on 5 Jan 2024`, less its first word. Words before a leading time may belong to it, as `evening` does."""
    label = re.match(r"[^09]*", date)
    if label is None or (clock and clock.span[0] <= label.end()):
        return date
    known = {word for tag in calendars(language) for word in calendar_words(tag)}
    foreign = [word for word in re.finditer(r"\S+", label[0]) if known.isdisjoint(words_in(word[0].lower()))]
    if not foreign:
        return date
    dropped = date[: foreign[-1].end()]
    names_a_month = any(calendar_words(tag).get(word) for tag in ("en", language) for word in words_in(dropped.lower()))
    may_be_an_era = "9999" not in date and not dropped.endswith(":")
    return date if names_a_month or may_be_an_era else blanked(date, 0, len(dropped))
