"""The ranges that `each` takes: of numbers, days and months."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import count
from typing import Literal

_RANGE = re.compile(r"(?P<first>[\d-]+)\s*\.\.\s*(?P<last>[\d-]+|today)?(?:\s*by\s+(?P<step>\d{1,15}))?")
_MEANT_AS_RANGE = re.compile(r"-?\d[\d./-]*?\s*\.\.(?:[\d\s./-]|today|now|by|step)*|today\s*\.\..*")
_NUMBER = re.compile(r"\d{1,15}")
MONTH = re.compile(r"\d{4}-\d\d")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_FORMS = "1..50, 0..200 by 20, 0.. by 20, 2024-01..2024-06 or 2024-01-01..today"

Unit = Literal["number", "day", "month"]


class Counted(str):
    """A number from a range. It is text everywhere but in a JSON body."""


@dataclass(frozen=True, kw_only=True)
class Range:
    """Days and months are counted from the year 1."""

    unit: Unit
    first: int
    last: int | None
    step: int  # negative if it counts down
    width: int = 0  # to which a number is padded with zeros

    @property
    def counts_pages(self) -> bool:
        """It begins as page numbers and offsets do, and years do not."""
        return self.unit == "number" and self.first in (0, 1) and self.step > 0

    @property
    def size(self) -> int:
        """An open range counts as one."""
        return 1 if self.last is None else (self.last - self.first) // self.step + 1

    def __iter__(self) -> Iterator[str]:
        return map(self.value_at, count() if self.last is None else range(self.size))

    def value_at(self, index: int) -> str:
        number = self.first + index * self.step
        if self.unit == "day":
            return date.fromordinal(number).isoformat()
        if self.unit == "month":
            return f"{number // 12:04}-{number % 12 + 1:02}"
        return str(number).zfill(self.width) if self.width > 1 else Counted(number)


def parse_range(entry: str, today: date | None = None) -> Range | None:
    """None for a plain value. What looks like a range and is none raises a `ValueError`."""
    found = _RANGE.fullmatch(entry)
    unit = found and _unit_of(found["first"])
    if not found or not unit or (found["last"] not in (None, "today") and _unit_of(found["last"]) != unit):
        if found or _MEANT_AS_RANGE.fullmatch(entry):
            raise ValueError(f"{entry!r} is no range that can be read; write one such as {_FORMS}.")
        return None
    first, last, step = found["first"], found["last"], int(found["step"] or 1)
    if step == 0:
        raise ValueError(f"the range {entry!r} never moves; its step must be at least 1.")
    if unit == "number" and last == "today":
        raise ValueError(f"the range {entry!r} counts numbers, so it cannot end at `today`; begin it as in 2024-01.")
    if unit != "number" and last is None:
        raise ValueError(f"the range {entry!r} needs an end; write a date or `today`.")
    start = _counted(first, unit)
    if last == "today":
        end = _counted((today or date.today()).isoformat()[: len(first)], unit)
        if end < start:
            raise ValueError(f"the range {entry!r} begins after today.")
        return Range(unit=unit, first=start, last=end, step=step)
    if last is None:
        return Range(unit=unit, first=start, last=None, step=step, width=_width(first))
    end = _counted(last, unit)
    width = max(_width(first), _width(last))
    return Range(unit=unit, first=start, last=end, step=step if end >= start else -step, width=width)


def each_value(entries: Sequence[str], today: date | None = None) -> Iterator[str]:
    for entry in entries:
        yield from parse_range(entry, today) or [entry]


def is_open_range(entries: Sequence[str]) -> bool:
    return any(found and found.last is None for found in map(parse_range, entries))


def value_count(entries: Sequence[str]) -> int:
    return sum(found.size if found else 1 for found in map(parse_range, entries))


def _unit_of(end: str) -> Unit | None:
    if _NUMBER.fullmatch(end):
        return "number"
    if MONTH.fullmatch(end):
        return "month"
    return "day" if _DAY.fullmatch(end) else None


def _counted(end: str, unit: Unit) -> int:
    if unit == "number":
        return int(end)
    try:
        day = date.fromisoformat(end if unit == "day" else f"{end}-01")
    except ValueError:
        raise ValueError(f"a range cannot begin or end at {end}, since there is no such {unit}.") from None
    return day.toordinal() if unit == "day" else day.year * 12 + day.month - 1


def _width(end: str) -> int:
    return len(end) if end.startswith("0") else 0
