"""What a dataset knows of its own columns: enough to make the same columns from new raw rows."""

import json
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from scrapefit.dataset.expressions import evaluate
from scrapefit.dataset.typing.arrow import from_series, holds_lists, to_arrow, to_pandas, with_items
from scrapefit.dataset.typing.by_batch import stray_texts
from scrapefit.dataset.typing.clean import cleaned_again, from_source
from scrapefit.dataset.typing.convert import describe_strays
from scrapefit.dataset.typing.replay import replay
from scrapefit.errors import DataError, DataWarning
from scrapefit.job.expression import columns_in
from scrapefit.values.column_type import ColumnType
from scrapefit.values.numbers.currencies import currency_of

FORMAT_VERSION = 2


@dataclass(frozen=True)
class Schema:
    types: dict[str, ColumnType] = field(default_factory=dict)
    derived: dict[str, str] = field(default_factory=dict)  # a column, to its expression
    renamed: dict[str, str] = field(default_factory=dict)  # a column's name on the page, to its name here
    # A column that `derive` replaced, to the one that keeps its values from the page.
    in_place: dict[str, str] = field(default_factory=dict)
    # In a history whose columns are not simply one block's: for each block, the types that its own columns had.
    as_read: dict[str, dict[str, ColumnType]] = field(default_factory=dict)

    def sources(self, column: str) -> set[str]:
        """The columns that a derived column is made from, however indirectly."""
        found: set[str] = set()
        pending = [column]
        while pending:
            expression = self.derived.get(pending.pop())
            pending += (fresh := set(columns_in(expression) if expression else ()) - found)
            found |= fresh
        return found - {column}

    def raw_columns(self, columns: Iterable[str]) -> set[str]:
        """The columns from whose text a regex's groups make any of these."""
        return {kind.source for name in columns if (kind := self.types.get(name)) and kind.source}

    def with_own_names(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Raw rows, named as the steps named the dataset's. Rows that have been through the steps stay as they are."""
        if any(old in rows and old not in self.renamed.values() for old in self.renamed):
            staying = [name for name in rows if name not in self.renamed]
            rows = rows.rename(columns={old: new for old, new in self.renamed.items() if new not in staying})
        return rows.rename(columns={name: raw for name, raw in self.in_place.items() if raw not in rows})

    def apply(self, frame: pd.DataFrame, *, strict: bool = False) -> pd.DataFrame:
        """Clean and type the frame's columns as before, and make those it lacks.

        A cell that does not fit is missing, and kept in `_NAME_text`. `strict` refuses it.
        """
        typed = frame.copy(deep=False)
        labels = {str(label): label for label in frame.columns}
        for name, kind in self.types.items():
            if name in labels and not _is_ready(frame[labels[name]], kind):
                raw = cleaned_again(from_series(frame[labels[name]]), kind, name)
            elif name not in labels and kind.source in labels:
                raw = from_source(from_series(frame[labels[kind.source]]), kind)
            else:
                continue
            for made, values in _retyped(name, raw, kind, strict).items():
                typed[labels.get(made, made)] = to_pandas(values)
        for name, expression in self.derived.items():
            if name not in typed and all(source in typed for source in columns_in(expression)):
                typed[name] = evaluate(expression, typed)
        return typed

    def to_dict(self) -> dict[str, Any]:
        steps = {"derived": self.derived, "renamed": self.renamed, "in_place": self.in_place}
        stored = {"version": FORMAT_VERSION, "types": _stored(self.types), **steps}
        if self.as_read:
            stored["as_read"] = {block: _stored(types) for block, types in self.as_read.items()}
        return stored

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Schema":
        if stored["version"] > FORMAT_VERSION:
            raise DataError(f"This data is in format {stored['version']}, from a newer scrapefit; upgrade to read it.")
        types = _loaded(stored["types"])
        as_read = {block: _loaded(kinds) for block, kinds in stored.get("as_read", {}).items()}
        if stored["version"] == 1:
            types = {name: _with_todays_currency(kind) for name, kind in types.items()}
        return cls(types, stored["derived"], stored.get("renamed", {}), stored.get("in_place", {}), as_read)

    @classmethod
    def from_json(cls, stored: str | None) -> "Schema":
        return cls.from_dict(json.loads(stored)) if stored else cls()


def _stored(types: dict[str, ColumnType]) -> dict[str, Any]:
    return {name: kind.to_dict() for name, kind in types.items()}


def _loaded(stored: dict[str, Any]) -> dict[str, ColumnType]:
    return {name: ColumnType.from_dict(kind) for name, kind in stored.items()}


def _with_todays_currency(kind: ColumnType) -> ColumnType:
    """Format 1 spelled some currencies otherwise, and took others, such as `zł`, for units."""
    if kind.currency:
        return kind._replace(currency=currency_of(kind.currency, kind.language) or kind.currency)
    sign, slash, per = kind.unit.partition("/")
    currency = currency_of(sign, kind.language) if sign else ""
    return kind._replace(currency=currency, unit=slash + per) if currency else kind


def _is_ready(series: pd.Series, kind: ColumnType) -> bool:
    """Numbers for a column of numbers need no work, unless `map` has a say in them."""
    has_map = any(step.map for step in kind.cleaning)
    return kind.family == "number" and pd.api.types.is_numeric_dtype(series) and not has_map


def _retyped(name: str, raw: Any, kind: ColumnType, strict: bool) -> dict[str, Any]:
    """The column, with its `_NAME_text` if it has strays, and its `_NAME_local` if it has zones."""
    cells = to_arrow(raw.flatten()) if holds_lists(raw) else raw
    values, strays, _, local_times = replay(cells, kind)
    columns = {name: with_items(raw, values) if holds_lists(raw) else values}
    if local_times is not None and not holds_lists(raw):
        columns[f"_{name}_local"] = local_times
    if strays is not None:
        problem = describe_strays(name, kind, cells, strays)
        if strict:
            raise DataError(f"{problem}.")
        exception = ", unless it holds one figure or a range" if kind.family == "number" else ""
        warnings.warn(f"{problem}; taken as missing{exception}.", DataWarning, stacklevel=3)
        columns[f"_{name}_text"] = stray_texts(raw, strays)
    return columns
