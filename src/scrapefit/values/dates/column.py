"""A column of shapes, read as dates."""

import datetime
import re
import threading
import time
from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scrapefit.values.column_type import ColumnType
from scrapefit.values.dates.clock import HOUR, MINUTE, Clock, UnknownZone, read_clock
from scrapefit.values.dates.phrases import PROBE, PhraseReader
from scrapefit.values.dates.stamps import Stamp, read_stamp
from scrapefit.values.dates.zones import home_zone
from scrapefit.values.locales import calendar_words, language_of
from scrapefit.values.missing import MISSING_WORDS
from scrapefit.values.shapes import Mask, Shapes, Tally

Moments = NDArray[np.datetime64]

_NAT = np.datetime64("NaT", "us")
_MICROSECOND = np.timedelta64(1, "us")
_FIRST_YEAR = 1000
_MONTH_STARTS = np.arange(f"{_FIRST_YEAR}-01", "2400-02", dtype="datetime64[M]").astype("datetime64[us]")
_MONTH_DAYS = np.diff(_MONTH_STARTS) // np.timedelta64(1, "D")
_NO_STAMP = Stamp((), 0, ())
_BUDDHIST_ERA = 543
_SHORT_BUDDHIST_YEARS = (43, 75)  # 2000 to 2032
_HIJRI_YEARS = (1300, 1500)  # solar or lunar, neither of which converts by adding
_HIJRI_LANGUAGES = ("fa", "ps", "ar", "ur", "ckb")
_DATEPARSER_IN_USE = threading.Lock()  # its parsers keep state, and columns are typed side by side
_MOST_FAILURES = 30  # wordings that dateparser may fail on, beyond as many as it reads


class Dates(NamedTuple):
    shown: Moments  # on the page's clock; NaT for a cell that is no date
    offsets: NDArray[np.int64] | None = None  # in microseconds east, if any cell names its zone
    is_relative: bool = False

    @property
    def moments(self) -> Moments:
        return self.shown if self.offsets is None else self.shown - self.offsets * _MICROSECOND


class Phrases:
    """What dateparser has made of one column's wordings. It lasts from batch to batch."""

    def __init__(self, kind: ColumnType) -> None:
        self._kind = kind
        self._patience = _MOST_FAILURES
        self._absolute: dict[str, np.datetime64] = {}  # NaT for one that is no date
        self._relative: set[str] = set()

    @property
    def has_relative(self) -> bool:
        return bool(self._relative)

    @cached_property
    def _reader(self) -> PhraseReader:
        return PhraseReader(self._kind.language, any_language=self._kind.declared)

    def read(self, phrase: str, fetches: Moments) -> Moments:
        """For the cells that have this phrase, and were fetched at those times."""
        is_new = phrase not in self._absolute and phrase not in self._relative and self._patience > 0
        if is_new:
            self._learn(phrase)
        if phrase in self._relative:
            days = _counted_from(fetches, phrase, self._reader)
        else:
            days = np.full(len(fetches), self._absolute.get(phrase, _NAT))
        if is_new:
            self._patience += -1 if np.isnat(days[0]) else 1
        return days

    def _learn(self, phrase: str) -> None:
        if date := self._reader.absolute(phrase):
            self._absolute[phrase] = _less_the_probe(_in_this_era(date, self._kind), phrase)
        elif self._kind.declared and self._reader.is_relative(phrase):
            self._relative.add(phrase)
        else:
            self._absolute[phrase] = _NAT


def stamps_of(shapes: Tally, kind: ColumnType) -> list[Stamp | None]:
    return [read_stamp(shape, kind.order, kind.language, kind.declared) for shape in shapes.distinct]


def read_dates(shapes: Shapes, kind: ColumnType, fetched_at: Any = None, phrases: Phrases | None = None) -> Dates:
    """`fetched_at` has, for each cell, the epoch seconds that a relative date counts from. None is now."""
    stamps = stamps_of(shapes, kind)
    clocks = [stamp.clock if stamp else Clock() for stamp in stamps]
    days, is_relative = _days(shapes, stamps, kind).copy(), False
    unread = [not stamp and may_be_a_phrase(shape, kind) for shape, stamp in zip(shapes.distinct, stamps, strict=True)]
    if any(unread):
        for at in np.flatnonzero(unread).tolist():
            try:
                clocks[at] = read_clock(shapes.distinct[at], kind.language) or Clock()
            except UnknownZone:
                unread[at] = False
        phrases, fetches = phrases or Phrases(kind), _local_fetch_times(fetched_at, len(days), kind.language)
        with _DATEPARSER_IN_USE:
            for phrase, rows in _rows_by_phrase(shapes, shapes.spread(unread), clocks).items():
                days[rows] = phrases.read(phrase, fetches[rows])
        is_relative = phrases.has_relative
    offsets = None
    if any(clock.has_zone for clock in clocks):
        offsets = shapes.sum([clock.offset for clock in clocks]) + shapes.spread([c.fixed_offset for c in clocks])
    return Dates(_with_times(shapes, days, clocks), offsets, is_relative)


def read_stamps(shapes: Shapes, stamps: Sequence[Stamp | None], kind: ColumnType) -> Moments:
    """Only what the shapes read, which is quick."""
    return _with_times(shapes, _days(shapes, stamps, kind), [stamp.clock if stamp else Clock() for stamp in stamps])


def may_be_a_phrase(shape: str, kind: ColumnType) -> bool:
    """Where nobody has declared a date, it takes a year and a month's name in the page's language.

    Shapes read all the usual English dates, so there a cell that they leave is a sentence.
    """
    if not kind.declared and ("9999" not in shape or language_of(kind.language) in (None, "en")):
        return False
    if not 2 <= len(shape) <= 90 or not any(map(str.isalpha, shape)) or shape.strip().lower() in MISSING_WORDS:
        return False
    return kind.declared or bool(_month_names(kind.language).search(shape))


@cache
def _month_names(language: str | None) -> re.Pattern[str]:
    """Vietnamese months are numbered, so a name's digits are left out."""
    names = {name.rstrip("0123456789 ") for name, month in calendar_words(language).items() if month}
    spelled = "|".join(re.escape(name) for name in names if len(name) > 1)
    return re.compile(rf"(?<![^\W\d])(?:{spelled or '(?!)'})(?![^\W\d])", re.IGNORECASE)


def _days(shapes: Shapes, stamps: Sequence[Stamp | None], kind: ColumnType) -> Moments:
    """Deciding on a type reads them, and so does converting to it; the second reading is the first's."""
    key = (tuple(stamps), kind.last_year, kind.language)
    if key not in shapes.readings:
        shapes.readings[key] = _read_days(shapes, [stamp or _NO_STAMP for stamp in stamps], kind)
    days: Moments = shapes.readings[key]
    return days


def _read_days(shapes: Shapes, full: Sequence[Stamp], kind: ColumnType) -> Moments:
    year = _years(shapes, full, kind)
    month = shapes.sum([() if isinstance(stamp.month, int) else stamp.month for stamp in full])
    if any(named := [stamp.month if isinstance(stamp.month, int) else 0 for stamp in full]):
        month += shapes.spread(named)
    day = shapes.sum([stamp.day for stamp in full])
    if not all(stamp.day for stamp in full):
        day[shapes.spread([not stamp.day for stamp in full])] = 1
    months = (year - _FIRST_YEAR) * 12 + month - 1
    first, length = _MONTH_STARTS.take(months, mode="clip"), _MONTH_DAYS.take(months, mode="clip")
    valid = (months >= 0) & (months < len(_MONTH_DAYS)) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= length)
    return np.where(valid, first + (day - 1) * np.timedelta64(24 * HOUR, "us"), _NAT)


def _years(shapes: Shapes, stamps: Sequence[Stamp], kind: ColumnType) -> NDArray[np.int64]:
    year = shapes.sum([stamp.year for stamp in stamps])
    language = language_of(kind.language)
    if any(short := [len(stamp.year) == 2 and not stamp.era for stamp in stamps]):
        in_full = kind.last_year - (kind.last_year - year) % 100
        if language == "th":
            in_full = np.where(_within(year, _SHORT_BUDDHIST_YEARS), 2500 + year, in_full)
        year = np.where(shapes.spread(short), in_full, year)
    if any(stamp.era for stamp in stamps):
        year += shapes.spread([stamp.era for stamp in stamps])
    if language == "th":
        return np.where(year >= 2400, year - _BUDDHIST_ERA, year)
    return np.where(_within(year, _HIJRI_YEARS), 0, year) if language in _HIJRI_LANGUAGES else year


def _within(years: NDArray[np.int64], bounds: tuple[int, int]) -> Mask:
    return (years >= bounds[0]) & (years <= bounds[1])


def _with_times(shapes: Shapes, days: Moments, clocks: Sequence[Clock]) -> Moments:
    if not any(clock.hour or clock.fixed for clock in clocks):
        return days
    hour, minute = shapes.sum([clock.hour for clock in clocks]), shapes.sum([clock.minute for clock in clocks])
    valid = (hour <= 24) & (minute < 60)
    half = shapes.spread([clock.half for clock in clocks])
    hour = np.where(half < 0, hour, hour % 12 + half)
    rest = shapes.sum([clock.rest for clock in clocks]) + shapes.spread([clock.fixed for clock in clocks])
    return np.where(valid, days + (hour * HOUR + minute * MINUTE + rest) * _MICROSECOND, _NAT)


def _rows_by_phrase(shapes: Shapes, unread: Mask, clocks: Sequence[Clock]) -> dict[str, list[int]]:
    rows = np.flatnonzero(unread)
    spans = shapes.spread([clock.span for clock in clocks])[rows].tolist()
    rows_by_phrase: dict[str, list[int]] = {}
    for row, text, (start, end) in zip(rows.tolist(), shapes.texts.take(rows).to_pylist(), spans, strict=True):
        rows_by_phrase.setdefault(f"{text[:start]} {PROBE} {text[end:]}" if end else text, []).append(row)
    return rows_by_phrase


def _in_this_era(date: datetime.datetime, kind: ColumnType) -> datetime.datetime | None:
    if language_of(kind.language) == "th" and date.year >= 2400:
        return date.replace(year=date.year - _BUDDHIST_ERA) if (date.month, date.day) != (2, 29) else None
    return date if _HIJRI_YEARS[1] < date.year < 2400 else None


def _less_the_probe(date: datetime.datetime | None, phrase: str) -> np.datetime64:
    if date is None or (PROBE in phrase and f"{date:%H:%M}" != PROBE):
        return _NAT
    return np.datetime64(date.date() if PROBE in phrase else date, "us")


def _local_fetch_times(fetched_at: Any, count: int, language: str | None) -> Moments:
    """At eight in the morning in Seoul, "yesterday" is not the day before UTC's."""
    seconds = np.full(count, time.time()) if fetched_at is None else np.asarray(fetched_at, float)
    moments = pd.to_datetime(np.floor(seconds), unit="s", utc=True).tz_convert(home_zone(language))
    local: Moments = moments.tz_localize(None).as_unit("us").to_numpy()
    return local


def _counted_from(fetches: Moments, phrase: str, reader: PhraseReader) -> Moments:
    """A phrase is read once for each day on which it was fetched. It keeps the fetch's time, unless it has its own."""
    values = np.full(len(fetches), _NAT)
    fetch_days = fetches.astype("datetime64[D]").astype("datetime64[us]")
    for day in np.unique(fetch_days[~np.isnat(fetch_days)]):
        that_day = fetch_days == day
        values[that_day] = _less_the_probe(reader.relative(phrase, day.item()), phrase)
    return values + (fetches - fetch_days) if reader.moves_with_the_clock(phrase) else values
