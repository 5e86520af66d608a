"""The time of day within a shape, with its zone."""

import re
from functools import cache
from typing import NamedTuple

from scrapefit.values.dates.zones import zone_offset
from scrapefit.values.digits import Weights, digit_weights, shape_of, weighted_sum, with_ascii_digits
from scrapefit.values.locales import day_periods

SECOND = 1_000_000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE

_HALVES = {"am": 0, "pm": 12, "오전": 0, "오후": 12, "午前": 0, "午後": 12, "上午": 0, "下午": 12}
_NAMED_HOURS = {"noon": 12, "midnight": 0}
_ZONE = (
    r"(?:\s*(?:\(?(?:UTC|GMT)?(?P<sign>[-+−])(?P<zone_hour>[09]{1,2}):?(?P<zone_minute>[09]{2})?"
    r"(?:\)|\s*\([^()09]+\)|\s[A-Z]{3,4})?"
    r"|\(?(?-i:(?P<letters>Z|UTC|[A-Z]{2,3}T|ME?S[KZ]|MEZ))\b\)?))?"
)


class Clock(NamedTuple):
    hour: Weights = ()
    minute: Weights = ()
    rest: Weights = ()  # the seconds and their fraction, in microseconds
    fixed: int = 0  # microseconds that words add, as `noon` does
    half: int = -1  # 0 before noon and 12 after, on a 12-hour clock
    has_zone: bool = False
    offset: Weights = ()  # of the zone, in microseconds east
    fixed_offset: int = 0  # the same, where letters give it
    span: tuple[int, int] = (0, 0)


class UnknownZone(Exception):
    """The letters after a time are no zone, or could be several."""


def read_clock(shape: str, language: str | None) -> Clock | None:
    found = next(filter(_is_a_time, _pattern(language).finditer(shape)), None)
    if found is None:
        return None

    def weights(group: str, unit: int = 1) -> Weights:
        return digit_weights(shape, *found.span(group), unit)

    fixed_offset = zone_offset(found["letters"], language) if found["letters"] else 0
    if fixed_offset is None:
        raise UnknownZone
    east = 1 if found["sign"] == "+" else -1
    half = found["half"] or found["half_before"] or ""
    return Clock(
        hour=weights("hour"),
        minute=weights("minute"),
        rest=weights("second", SECOND) + weights("fraction", 10 ** (6 - len(found["fraction"] or ""))),
        fixed=_NAMED_HOURS.get((found["named"] or "").lower(), 0) * HOUR,
        half=_halves(language).get(_spelling(half), -1),
        has_zone=bool(found["letters"] or found["sign"]),
        offset=weights("zone_hour", east * HOUR) + weights("zone_minute", east * MINUTE),
        fixed_offset=fixed_offset * MINUTE,
        span=found.span(),
    )


def find_clock(text: str, language: str | None = None) -> float | None:
    """The first time of day in a text, in hours since midnight, as it is shown."""
    text = with_ascii_digits(text)
    try:
        clock = read_clock(shape_of(text), language)
    except UnknownZone:
        return None
    if clock is None:
        return None
    hour, minute = weighted_sum(text, clock.hour), weighted_sum(text, clock.minute)
    if hour > 24 or minute >= 60:
        return None
    if clock.half >= 0:
        hour = hour % 12 + clock.half
    return hour + minute / 60 + (weighted_sum(text, clock.rest) + clock.fixed) / HOUR


def _is_a_time(found: re.Match[str]) -> bool:
    has_half = bool(found["half"] or found["half_before"])
    if found["half_before"] and not (found["minute"] or found["hour_word"]):
        return False
    if found["sign"] == "-" and re.search(r"[09]\s*-[09]+:[09]+$", found[0]):
        # `10:00-12:00` is a span of time. A zone follows seconds or an ISO time, or is written as in `23:30 -05:00`.
        return bool(found["second"]) or found[0][0] == "T" or " -0" in found[0]
    if found["mark"] == ".":  # `13.12` is a time only after a whole date
        return has_half or bool(re.search(r"[09]{4}|[09][./][09]", found.string[: found.start()]))
    return bool(found["minute"] or found["named"] or found["hour_word"]) or has_half


def _spelling(half: str) -> str:
    return re.sub(r"[\s.]", "", half.lower())


def _any_of(words: list[str]) -> str:
    """With or without stops and spaces, as in `p. m.`."""
    return "(?:" + "|".join(r"\.?\s?".join(map(re.escape, word)) for word in words) + r")\.?"


@cache
def _halves(language: str | None) -> dict[str, int]:
    return _HALVES | {_spelling(word): hours for word, hours in day_periods(language).items()}


@cache
def _pattern(language: str | None) -> re.Pattern[str]:
    spellings = sorted(_halves(language), key=len, reverse=True)
    half = _any_of(spellings)
    half_before = _any_of([word for word in spellings if word not in ("am", "pm")])  # am 5. Mai
    seconds = r"(?:(?:(?P=mark)|[분分]\s*)(?P<second>[09]{1,2})(?:[.,](?P<fraction>[09]{1,6})[09]*)?[초秒]?)?"
    minutes = rf"(?P<mark>[:.h]|\sh\s|[시時时点]\s*)(?P<minute>[09]{{2}}|(?<![:.h])[09](?=[분分])){seconds}[분分]?"
    hour = rf"(?<![09:])(?<![09][./-])(?P<hour>[09]{{1,2}})(?:{minutes}|(?P<hour_word>[시時时点](?![간間间])|\sUhr))?"
    return re.compile(
        rf"(?:(?<=[09])T|(?<![a-z])(?P<half_before>{half_before})\s*)?(?:(?:12\s)?\b(?P<named>noon|midnight)\b|{hour})"
        rf"(?![09]|[./][09])(?:\s*(?P<half>{half})(?![^\W\d_]))?(?:\s*Uhr)?{_ZONE}",
        re.IGNORECASE,
    )
