"""Dates that no shape reads, by dateparser: rare wordings, and relative dates such as "3 days ago".

It is slow, so it sees each wording once, less the time of day. It also guesses freely, so each answer is checked.
"""

import datetime
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from scrapefit.values.dates.stamps import NUMERIC
from scrapefit.values.digits import shape_of
from scrapefit.values.locales import calendar_words, language_of, times_of_day, words_in

_NUMBER = re.compile(r"\d+")
_WORD = re.compile(r"[^\x00-\x7f]|[A-Za-z]{2}")
_TIME = re.compile(r"\d[.:]\d\d")
_MOST_LABEL_WORDS = 2
_ANY_DAY = datetime.datetime(2001, 1, 15)
PROBE = "01:00"  # stands where the time of day stood


class PhraseReader:
    def __init__(self, language: str | None, *, any_language: bool) -> None:
        """With `any_language`, other languages are tried after the page's own and English."""
        from dateparser.data import language_order

        own = [code for code in (language_of(language) or "en", "en") if code in language_order]
        self._choices: list[tuple[str, ...]] = [tuple(dict.fromkeys(own))]
        self._times_of_day = times_of_day(language) | times_of_day("en")
        self._calendar = calendar_words(language)
        if any_language:
            self._choices.append(())

    def absolute(self, text: str) -> datetime.datetime | None:
        """The order of `03/02/2024` is the column's to decide, so such texts are not for dateparser."""
        if NUMERIC.search(shape_of(text)) or len(_NUMBER.findall(text.replace(PROBE, ""))) < 2:
            return None
        if not _WORD.search(text) or self._may_shift_the_time(text):
            return None
        for languages in self._choices:
            day_first, month_first = (
                _parser(languages, order).get_date_data(text).date_obj for order in ("DMY", "MDY")
            )
            if day_first and (day_first == month_first or month_first is None) and _explains(day_first, text):
                self._prefer(languages)
                named = {self._calendar.get(word) for word in words_in(text.lower())} - {0, None}
                is_another_month = bool(named) and day_first.month not in named  # than the page's language says
                return None if day_first.tzinfo or is_another_month else day_first
        return None

    def relative(self, text: str, base: datetime.datetime) -> datetime.datetime | None:
        """Only a phrase that says which way it counts: a bare `3월 5일` is not three months and five days ago."""
        if _TIME.search(text.replace(PROBE, "")) or self._may_shift_the_time(text):
            return None
        for languages in self._choices:
            for phrase in _less_a_label(text):
                past, future = (_counted(phrase, languages, base, way) for way in ("past", "future"))
                if past and past == future and not past.tzinfo:
                    self._prefer(languages)
                    return past
        return None

    def is_relative(self, text: str) -> bool:
        return self.relative(text, _ANY_DAY) is not None

    def moves_with_the_clock(self, text: str) -> bool:
        """`2 days ago` does, and `yesterday 14:30` does not."""
        return self.relative(text, _ANY_DAY) != self.relative(text, _ANY_DAY.replace(hour=12))

    def _may_shift_the_time(self, text: str) -> bool:
        """dateparser skips the `evening` of `evening 8:00`."""
        return PROBE in text and any(phrase in text.lower() for phrase in self._times_of_day)

    def _prefer(self, languages: tuple[str, ...]) -> None:
        self._choices.sort(key=lambda choice: choice != languages)


def _explains(date: datetime.datetime, text: str) -> bool:
    """Every number in the text is a part of the date, and its day and year are both there."""
    numbers = [int(number) for number in _NUMBER.findall(text.replace(PROBE, ""))]
    years = {date.year, date.year % 100}
    parts = {*years, date.month, date.day, date.hour, date.hour % 12 or 12, date.minute, date.second}
    return parts.issuperset(numbers) and date.day in numbers and not years.isdisjoint(numbers)


def _less_a_label(text: str) -> Iterator[str]:
    """`Posted 3 days ago`, then `3 days ago`. But `day before yesterday` keeps its words."""
    yield text
    label = re.match(r"([^\d:]+:\s*|\D+\s(?=\d))", text)
    if label and len(label[0].split()) <= _MOST_LABEL_WORDS:
        yield text[label.end() :]


def _counted(text: str, languages: tuple[str, ...], base: datetime.datetime, way: str) -> datetime.datetime | None:
    settings = {"PARSERS": ["relative-time"], "RELATIVE_BASE": base, "PREFER_DATES_FROM": way}
    date: datetime.datetime | None = _new_parser(languages, settings).get_date_data(text).date_obj
    return date


@lru_cache(maxsize=64)
def _parser(languages: tuple[str, ...], order: str) -> Any:
    return _new_parser(languages, {"PARSERS": ["absolute-time"], "STRICT_PARSING": True, "DATE_ORDER": order})


def _new_parser(languages: tuple[str, ...], settings: dict[str, Any]) -> Any:
    from dateparser import DateDataParser

    return DateDataParser(list(languages) or None, use_given_order=bool(languages), settings=settings)
