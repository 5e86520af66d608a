"""`{name}` and `${NAME}` in a job's text."""

import calendar
import re
from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any

from scrapefit.job.ranges import MONTH

HOLE = re.compile(
    r"""\$\{(?P<secret>\w+)\}
    | \{ (?P<name>[^\s{}"':,][^{}"':,]*?) (?P<end>\.end)? (?::(?P<format>[^{}"'%]*%[^{}"']*))? \}""",
    re.VERBOSE,
)


def strings_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)


def holes_in(value: Any) -> Iterator[re.Match[str]]:
    return (hole for text in strings_in(value) for hole in HOLE.finditer(text))


def names_in(value: Any, kind: str = "name") -> list[str]:
    return list(dict.fromkeys(hole[kind] for hole in holes_in(value) if hole[kind]))


def hole_text(hole: re.Match[str], values: Mapping[str, Any]) -> str | None:
    """None if nothing gives it a value. A date's form for what is no date raises a `ValueError`."""
    name = hole["name"]
    if hole["end"] and f"{name}.end" in values:  # a column of that very name, as JSON may give
        return str(values[f"{name}.end"])
    if name not in values:
        return None
    text = str(values[name])
    if not hole["end"] and not hole["format"]:
        return text
    is_month = MONTH.fullmatch(text)
    try:
        day = date.fromisoformat(f"{text}-01" if is_month else text)
    except ValueError:
        raise ValueError(f"{hole[0]} needs a day or a month, such as 2024-01-31 or 2024-01, not {text!r}") from None
    if hole["end"] and is_month:
        day = day.replace(day=calendar.monthrange(day.year, day.month)[1])
    return day.strftime(hole["format"]) if hole["format"] else day.isoformat()
