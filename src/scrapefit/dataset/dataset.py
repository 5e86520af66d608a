"""A typed frame, with its schema and whatever its reader should be told."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from scrapefit.column_names import TOTAL
from scrapefit.dataset.batches.column import BatchedColumn
from scrapefit.dataset.schema import Schema
from scrapefit.dataset.typing.arrow import HINTED, from_series, to_arrow, to_frame, to_pandas
from scrapefit.dataset.typing.columns import type_columns
from scrapefit.dataset.typing.convert import native_type
from scrapefit.dataset.typing.decision import Origin
from scrapefit.errors import DataError
from scrapefit.extract.rows import Rows
from scrapefit.extract.threads import map_columns
from scrapefit.job.rules import EVERY_COLUMN, TypeRule
from scrapefit.values.column_type import ColumnType

_AS_TEXT = TypeRule.model_construct(type="text")


@dataclass(frozen=True)
class Dataset:
    frame: pd.DataFrame
    schema: Schema
    notes: list[str] = field(default_factory=list)

    @classmethod
    def from_rows(
        cls,
        rows: Rows,
        rules: Mapping[str, TypeRule] | None = None,
        locale: str | None = None,
        origins: Mapping[str, Origin] | None = None,
    ) -> "Dataset":
        """`origins` is for columns that come from pages of their own, in their own language."""
        columns = {name: BatchedColumn.of(to_arrow(values)) for name, values in rows.columns.items()}
        typed, schema, notes = type_rows(columns, rows, rules, locale, origins)
        return cls(whole_frame(typed, rows.count), schema, notes)

    @classmethod
    def untyped(cls, rows: Rows) -> "Dataset":
        """Text stays text, and keeps its hints, for a stored schema to type."""
        columns = {name: to_arrow(values) for name, values in rows.columns.items()}
        dataset = cls.from_rows(replace(rows, columns=columns), {EVERY_COLUMN: _AS_TEXT})
        for name, values in columns.items():
            if values.type == HINTED:
                dataset.frame[name] = pd.Series(values.to_pylist(), dtype=object)
        return dataset

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, keep: Collection[Any] = (), known: Schema | None = None) -> "Dataset":
        """Types a frame's text columns, but for those in `keep`. `known` is the schema that it had, if any."""
        if not frame.columns.is_unique:
            raise DataError(f"Two columns are named {frame.columns[frame.columns.duplicated()][0]!r}; rename one.")
        known = known or Schema()
        labels = {str(label): label for label in frame.columns if label not in keep}
        columns = {name: from_series(frame[label]) for name, label in labels.items() if _is_untyped(frame[label])}
        natives = {name: native_type(frame[label]) for name, label in labels.items() if name not in columns}
        if TOTAL in frame:
            columns[TOTAL] = from_series(frame[TOTAL])
        batched = {name: BatchedColumn.of(values) for name, values in columns.items()}
        typed = type_columns(batched, _settled_as_text(known, columns), defaultdict(Origin))
        result = frame.copy(deep=False)
        for name, values in (typed.columns | typed.companions).items():
            result[labels.get(name, name)] = to_pandas(values.whole())
        types = {name: kind for name, kind in natives.items() if kind} | typed.types
        return cls(result, _merged(known, types), typed.notes)


def type_rows(
    columns: Mapping[str, BatchedColumn],
    rows: Rows,
    rules: Mapping[str, TypeRule] | None,
    locale: str | None,
    origins: Mapping[str, Origin] | None,
) -> tuple[dict[str, BatchedColumn], Schema, list[str]]:
    """The typed columns, their schema and the notes. `columns` stand in for those of `rows`."""
    known = Schema.from_json(rows.schema)
    as_written = dict.fromkeys(rows.settled_text, _AS_TEXT)
    rules = {**_settled_as_text(known, columns), **as_written, **(rules or {})}
    typed = type_columns(columns, rules, defaultdict(lambda: Origin(rows.lang, locale), origins or {}))
    return typed.columns | typed.companions, _merged(known, typed.types), [*rows.notes, *typed.notes]


def whole_frame(columns: Mapping[str, BatchedColumn], count: int) -> pd.DataFrame:
    def whole(column: BatchedColumn) -> Any:
        return to_pandas(column.whole(), nullable=column.was_nullable)

    return to_frame(dict(zip(columns, map_columns(whole, columns.values(), rows=count), strict=True)), count)


def _is_untyped(series: pd.Series) -> bool:
    return series.dtype == object or isinstance(series.dtype, pd.StringDtype | pd.ArrowDtype)


def _settled_as_text(known: Schema, columns: Collection[str]) -> dict[str, TypeRule]:
    """Text that the user asked for, or that was judged with hints that are now gone, is not judged again."""
    settled = (name for name, kind in known.types.items() if kind.kind == "text" and (kind.declared or kind.had_hints))
    return {name: _AS_TEXT for name in settled if name in columns}


def _merged(known: Schema, found: dict[str, ColumnType]) -> Schema:
    """A column that arrives typed keeps what was known of its written form, such as its unit."""
    types = dict(known.types)
    for name, kind in found.items():
        earlier = types.get(name)
        if earlier is None:
            types[name] = kind
        elif earlier.family != kind.family or not kind.says_only_its_kind:
            types[name] = kind._replace(cleaning=kind.cleaning or earlier.cleaning)
    return replace(known, types=types)
