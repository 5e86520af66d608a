"""The keys `regex`, `split` and `map`, which a cell goes through in that order before it is typed."""

import json
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from scrapefit import patterns
from scrapefit.values.hinted import Hinted, exact_number, part_of

_DECIMAL_NUMBER = re.compile(r"-?\d+\.\d+")

Pairs = tuple[tuple[str, str | None], ...]


class Cleaning(NamedTuple):
    regex: str | None = None
    group: str | None = None  # of several named groups, the one that this column holds
    source: str | None = None  # and the column that they are taken from
    split: str | None = None
    map: Pairs = ()

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Cleaning":
        return cls(**stored)._replace(map=tuple((cell, value) for cell, value in stored.get("map", ())))

    @property
    def does_something(self) -> bool:
        return bool(self.regex or self.split or self.map)

    def clean(self, cell: Any) -> Any:
        """In a list, each item is cleaned. A cell in which the regex finds nothing is missing."""
        if isinstance(cell, list):
            return self.reshape(self.pick(cell, every=True) if self.regex else cell)
        if self.regex:
            cell = next(iter(self.pick([cell], every=False)), None)
        return self.reshape(cell)

    def pick(self, cells: Iterable[Any], *, every: bool) -> list[str]:
        """What the regex finds in each cell: every match, or only the first."""
        assert self.regex
        picked = []
        for text in (as_written(cell) for cell in cells if cell is not None):
            matches = patterns.search_all(self.regex, text) if every else [patterns.search(self.regex, text)]
            for match in filter(None, matches):
                taking_part = (at for at, group in enumerate(match.groups(), 1) if group is not None)
                start, end = match.span(self.group or next(taking_part, 0))
                picked.append(part_of(text, start, end) if start >= 0 else "")
        return picked

    def reshape(self, cell: Any) -> Any:
        """`split`, then `map`."""
        if cell is None or not (self.split or self.map or isinstance(cell, list)):
            return cell
        if not self.split and not isinstance(cell, list):
            return self._mapped(cell)
        items = cell if isinstance(cell, list) else [cell]
        if self.split:
            items = [part for item in items if item is not None for part in _parts(as_written(item), self.split)]
        return [value for value in map(self._mapped, items) if value not in (None, "")] or None

    def _mapped(self, cell: Any) -> Any:
        if cell is None or not self.map:
            return cell
        return _lookup(self.map).get(map_key(as_written(cell)), cell)


def column_groups(regex: str | None) -> list[str]:
    """The named groups that each become a column. It takes two."""
    named = patterns.compiled(regex).groupindex if regex else {}
    return sorted(named, key=named.__getitem__) if len(named) > 1 else []


def map_key(text: str) -> str:
    return " ".join(text.split()).casefold()


def as_written(cell: Any) -> str:
    """A JSON or spreadsheet value, as text."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else exact_number(cell)
    return json.dumps(cell) if isinstance(cell, bool) else str(cell)


def _parts(text: str, separator: str) -> list[str]:
    parts, start = [], 0
    for piece in text.split(separator):
        indent = len(piece) - len(piece.lstrip())
        parts.append(part_of(text, start + indent, start + indent + len(piece.strip())))
        start += len(piece) + len(separator)
    return parts


@lru_cache(maxsize=256)
def _lookup(pairs: Pairs) -> dict[str, str | None]:
    return {map_key(cell): value and _with_exact_decimals(value) for cell, value in pairs}


def _with_exact_decimals(value: str) -> str:
    """A job writes 0.5 with a point, whatever mark the column has."""
    return Hinted(value, exact_number(float(value)).hint) if _DECIMAL_NUMBER.fullmatch(value) else value
