"""A typed frame, with its schema and whatever its reader should be told."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from scrapefit.dataset.schema import Schema, describe_strays
from scrapefit.dataset.typing.arrow import TEXT, as_text, from_series, to_arrow, to_pandas
from scrapefit.dataset.typing.convert import convert
from scrapefit.dataset.typing.infer import Decision, Origin, decide
from scrapefit.errors import DataError
from scrapefit.extract.rows import Rows
from scrapefit.job.rules import EVERY_COLUMN, TypeRule
from scrapefit.phrases import did_you_mean
from scrapefit.values.column_type import ColumnType

ATTRS_KEY = "scrapefit"


@dataclass(frozen=True)
class Dataset:
    frame: pd.DataFrame
    schema: Schema
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        # The frame carries its schema, so that a model trained on it can type raw rows in the same way.
        self.frame.attrs[ATTRS_KEY] = self.schema.to_json()

    @classmethod
    def from_rows(
        cls,
        rows: Rows,
        rules: Mapping[str, TypeRule] | None = None,
        locale: str | None = None,
        origins: Mapping[str, Origin] | None = None,
    ) -> "Dataset":
        """`origins` is for columns that come from pages of their own, in their own language."""
        known = Schema.from_json(rows.schema)
        columns = {name: to_arrow(values) for name, values in rows.columns.items()}
        rules = {**_declared_text(known, columns), **(rules or {})}
        typed, types, notes = _typed(columns, rules, defaultdict(lambda: Origin(rows.lang, locale), origins or {}))
        frame = pd.DataFrame(
            {name: to_pandas(values) for name, values in typed.items()}, pd.RangeIndex(rows.count), copy=False
        )
        return cls(frame, _merged(known, types), [*rows.notes, *notes])

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, keep: Collection[Any] = ()) -> "Dataset":
        """Types the text columns of a caller's frame, but for those in `keep`."""
        if not frame.columns.is_unique:
            raise DataError(f"Two columns are named {frame.columns[frame.columns.duplicated()][0]!r}; rename one.")
        known = Schema.from_json(frame.attrs.get(ATTRS_KEY))
        labels = {str(label): label for label in frame.columns if label not in keep}
        columns = {name: from_series(frame[label]) for name, label in labels.items() if _is_untyped(frame[label])}
        marks = {"_total": from_series(frame["_total"])} if "_total" in frame else {}
        typed, types, notes = _typed({**columns, **marks}, _declared_text(known, columns), defaultdict(Origin))
        result = frame.copy(deep=False)
        for name, values in typed.items():
            result[labels.get(name, name)] = to_pandas(values)
        natives = {
            name: kind for name, label in labels.items() if name not in columns if (kind := _native(frame[label]))
        }
        return cls(result, _merged(known, {**natives, **types}), notes)


def _is_untyped(series: pd.Series) -> bool:
    return series.dtype == object or isinstance(series.dtype, pd.StringDtype | pd.ArrowDtype)


def _declared_text(known: Schema, columns: Collection[str]) -> dict[str, TypeRule]:
    kinds = known.types.items()
    return {
        name: TypeRule(type="text") for name, kind in kinds if kind.declared and kind.kind == "text" and name in columns
    }


def _merged(known: Schema, found: dict[str, ColumnType]) -> Schema:
    """A column that arrives typed keeps what was known of its raw form, such as its unit."""

    def best(name: str, kind: ColumnType) -> ColumnType:
        earlier = known.types.get(name)
        is_same = earlier and earlier.kind.replace("integer", "number") == kind.kind and kind == ColumnType(kind.kind)
        return earlier if earlier and is_same else kind

    return Schema({**known.types, **{name: best(name, kind) for name, kind in found.items()}}, known.derived)


def _native(values: Any) -> ColumnType | None:
    """The type of a pandas or Arrow column that is not text."""
    dtype = values.dtype if isinstance(values, pd.Series) else pd.ArrowDtype(values.type)
    kinds: dict[str, Any] = {"b": "boolean", "i": "number", "u": "number", "f": "number", "M": "date"}
    return ColumnType(kinds[dtype.kind]) if dtype.kind in kinds else None


def _typed(
    columns: dict[str, Any], rules: Mapping[str, TypeRule], origins: Mapping[str, Origin]
) -> tuple[dict[str, Any], dict[str, ColumnType], list[str]]:
    unknown = [name for name in rules if name not in columns and name != EVERY_COLUMN]
    if unknown and any(map(len, columns.values())):
        raise DataError(f"`types` names {unknown[0]!r}, which is not a column. {did_you_mean(unknown[0], columns)}")
    totals = None
    if "_total" in columns and columns["_total"].type == pa.bool_():
        totals = columns["_total"] = columns["_total"].fill_null(False)
    lists = {name: values for name, values in columns.items() if pa.types.is_large_list(values.type)}
    flat = {name: to_arrow(values.values) if name in lists else values for name, values in columns.items()}
    evidence = {
        # A totals row is left out of the decision: its label may stand in a column of years.
        name: as_text(values if totals is None or name in lists else pc.if_else(totals, None, values))
        for name, values in flat.items()
        if name in rules or (values.type == TEXT and not name.startswith("_") and EVERY_COLUMN not in rules)
    }
    decisions = decide(evidence, rules, origins)
    typed, types, kept_text = {}, {}, {}
    notes: list[str] = []
    for name, raw in flat.items():
        if name not in decisions:
            typed[name] = columns[name]
            if kind := _native(raw):
                types[name] = kind
            continue
        decision = decisions[name]
        types[name] = _checked(name, decision, notes)
        values, strays = convert(raw, decision.kind, decision.shapes if totals is None else None)
        decision.shapes = None
        if strays is not None:
            kept_text[f"_{name}_text"] = columns[name] if name in lists else pc.if_else(strays, as_text(raw), None)
            unexpected = strays if totals is None or name in lists else strays & ~np.asarray(totals)
            if unexpected.any():
                notes.append(_stray_note(name, decision.kind, raw, values, unexpected))
        if name in lists:
            values = pa.LargeListArray.from_arrays(lists[name].offsets, values, mask=lists[name].is_null())
        typed[name] = values
    return typed | kept_text, types, notes


def _checked(name: str, decision: Decision, notes: list[str]) -> ColumnType:
    if decision.doubt and decision.kind.declared:
        raise DataError(f"Cannot read {name!r} as dates: {decision.doubt}.")
    if decision.doubt:
        notes.append(f"{name!r} stays text: {decision.doubt}.")
    elif decision.caution:
        notes.append(f"In {name!r}, {decision.caution}. If that is wrong, set `locale`, or `decimal` under `types`.")
    return decision.kind if decision.kind.kind != "text" else ColumnType(declared=decision.kind.declared)


def _stray_note(name: str, kind: ColumnType, raw: Any, values: Any, strays: Any) -> str:
    problem = describe_strays(name, kind, raw, strays)
    if values.null_count == len(values):
        raise DataError(f"{problem}. Change its type, or pick the value out with `regex`.")
    return f"{problem}. They are missing there, and kept in `_{name}_text`."
