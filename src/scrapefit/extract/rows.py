"""Rows of untyped values, held column by column."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from scrapefit.errors import PageError

MAX_COLUMNS = 20_000
_FREE_CELLS, _CELLS_PER_FILLED = 20_000_000, 20

# A list of text (or JSON and spreadsheet values); from a data file, an Arrow array. "" and None are missing.
Column = Any


@dataclass
class Rows:
    columns: dict[str, Column]
    count: int
    notes: list[str] = field(default_factory=list)
    lang: str | None = None
    schema: str | None = None  # what a file of ours says of its own columns
    settled_text: Sequence[str] = ()  # columns that were typed before they were written, and found to be text

    @classmethod
    def from_records(cls, records: Sequence[Mapping[str, Any]]) -> "Rows":
        names = dict.fromkeys(name for record in records for name in record)
        require_dense(rows=len(records), columns=len(names), filled=sum(map(len, records)))
        return cls({name: [record.get(name) for record in records] for name in names}, len(records))

    def add(self, columns: Mapping[str, Column]) -> None:
        for name, values in columns.items():
            self.columns[free_name(name, self.columns)] = values

    def values(self, name: str) -> list[Any]:
        column = self.columns.get(name, [None] * self.count)
        return column if isinstance(column, list) else column.to_pylist()

    def lines(self) -> list[str]:
        """Each row as one text, to compare it with others."""
        return [repr(line) for line in zip(*map(self.values, self.columns), strict=True)]

    @property
    def data_names(self) -> list[str]:
        return [name for name in self.columns if not name.startswith("_")]


def require_dense(*, rows: int, columns: int, filled: int) -> None:
    """Records whose keys are themselves data, such as ids, would make a table whose size is their number squared."""
    if columns > MAX_COLUMNS or rows * columns > _FREE_CELLS + _CELLS_PER_FILLED * filled:
        raise PageError(
            f"the records have {columns:,} different keys, too many to make a column of each. "
            "Name the ones that you need under `fields`"
        )


def free_name(name: str, taken: Container[str]) -> str:
    if name not in taken:
        return name
    return next(numbered for number in count(2) if (numbered := f"{name}_{number}") not in taken)


def column_names(written: Iterable[str]) -> list[str]:
    names: dict[str, None] = {}
    repeats: dict[str, int] = {}
    for position, text in enumerate(written, 1):
        name = text or f"column_{position}"
        repeats[name] = repeats.get(name, 0) + 1
        names[free_name(name if repeats[name] == 1 else f"{name}_{repeats[name]}", names)] = None
    return list(names)
