"""`{name}` and `${NAME}` in a job's text, and the `each` values that fill them."""

import re
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

HOLE = re.compile(r"\$\{(?P<secret>\w+)\}|\{(?P<name>[^\s{}\"':,][^{}\"':,]*)\}")
_RANGE = re.compile(r"(\d{1,15})\s*\.\.\s*(\d{0,15})")


class Counted(str):
    """A number from a range. It is text everywhere but in a JSON body."""


def strings_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)


def names_in(value: Any, kind: str = "name") -> list[str]:
    return list(dict.fromkeys(hole[kind] for text in strings_in(value) for hole in HOLE.finditer(text) if hole[kind]))


def is_open_range(entries: Sequence[str]) -> bool:
    return any((found := _RANGE.fullmatch(entry)) and not found[2] for entry in entries)


def value_count(entries: Sequence[str]) -> int:
    """How many values there are; an open range counts as one."""
    ranges = map(_RANGE.fullmatch, entries)
    return sum(abs(int(found[2]) - int(found[1])) + 1 if found and found[2] else 1 for found in ranges)


def each_value(entries: Sequence[str]) -> Iterator[str]:
    for entry in entries:
        if not (found := _RANGE.fullmatch(entry)):
            yield entry
            continue
        first, last = int(found[1]), int(found[2] or found[1])
        step = 1 if last >= first else -1
        width = max((len(end) for end in found.groups() if end.startswith("0")), default=0)
        for number in range(first, last + step, step) if found[2] else count(first):
            yield str(number).zfill(width) if width > 1 else Counted(number)
