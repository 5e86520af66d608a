"""Typing a table's columns: deciding each one's type, converting it, and saying what did not fit."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scrapefit.column_names import is_about_the_row
from scrapefit.dataset.typing.arrow import HINTED, TEXT, as_text, for_reading, holds_lists, to_arrow, with_items
from scrapefit.dataset.typing.clean import clean_columns
from scrapefit.dataset.typing.convert import convert, describe_strays, magnitudes_of, native_type
from scrapefit.dataset.typing.decision import Decision, Origin
from scrapefit.dataset.typing.infer import decide
from scrapefit.errors import DataError
from scrapefit.extract.threads import map_columns
from scrapefit.job.rules import EVERY_COLUMN, TypeRule
from scrapefit.phrases import did_you_mean
from scrapefit.values.cleaning import Cleaning
from scrapefit.values.column_type import ColumnType
from scrapefit.values.shapes import Mask

logger = logging.getLogger(__name__)

TOTAL = "_total"


@dataclass
class Typed:
    columns: dict[str, Any] = field(default_factory=dict)
    # What the columns lost: `_price_text` has the cells that are no price, and `_time_local` the page's own clock.
    companions: dict[str, Any] = field(default_factory=dict)
    types: dict[str, ColumnType] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def add(self, other: "Typed") -> None:
        self.columns |= other.columns
        self.companions |= other.companions
        self.types |= other.types
        self.notes += other.notes


class _Column(NamedTuple):
    name: str
    whole: Any
    cells: Any  # in a column of lists, their items
    totals: Any  # which cells stand in a totals row, if any do
    fetched_at: Any
    cleaning: tuple[Cleaning, ...]

    @property
    def evidence(self) -> Any:
        """A totals row is left out of the decision: its label may stand in a column of years."""
        texts = for_reading(self.cells)
        return texts if self.totals is None else pc.if_else(self.totals, None, texts)


def type_columns(arrays: Mapping[str, Any], rules: Mapping[str, TypeRule], origins: Mapping[str, Origin]) -> Typed:
    """Cleans and types Arrow arrays. In a column of lists, it is the items that are typed."""
    cleaned = clean_columns(arrays, rules)
    arrays, rules = cleaned.columns, cleaned.rules
    _require_named_columns(arrays, rules)
    origins = {name: _origin(name, cleaned.sources.get(name), origins) for name in arrays}
    totals = None
    if TOTAL in arrays and arrays[TOTAL].type == pa.bool_():
        totals = arrays[TOTAL] = arrays[TOTAL].fill_null(False)
    columns = [_column(name, arrays[name], totals, origins[name], cleaned.steps.get(name, ())) for name in arrays]
    rules |= {column.name: TypeRule(type="boolean") for column in columns if _is_mapped_to_booleans(column, rules)}
    decisions = decide({each.name: each.evidence for each in columns if _is_open(each, rules)}, rules, origins)

    def type_one(column: _Column) -> Typed:
        return _converted(column, decisions.pop(column.name)) if column.name in decisions else _as_it_is(column)

    typed = Typed()
    for one in map_columns(type_one, columns, rows=len(columns[0].whole) if columns else 0):
        typed.add(one)
    return typed


def _as_it_is(column: _Column) -> Typed:
    typed = Typed({column.name: column.whole})
    if kind := native_type(column.cells):
        typed.types[column.name] = kind._replace(cleaning=column.cleaning)
    return typed


def _origin(name: str, source: str | None, origins: Mapping[str, Origin]) -> Origin:
    if source is None:
        return origins[name]
    return origins[source]._replace(earlier=origins[name].earlier)


def _column(name: str, array: Any, totals: Any, origin: Origin, cleaning: tuple[Cleaning, ...]) -> _Column:
    if not holds_lists(array):
        return _Column(name, array, array, totals, origin.fetched_at, cleaning)
    fetched_at = None if origin.fetched_at is None else origin.fetched_at[np.asarray(pc.list_parent_indices(array))]
    return _Column(name, array, to_arrow(array.flatten()), None, fetched_at, cleaning)


def _require_named_columns(columns: Mapping[str, Any], rules: Mapping[str, TypeRule]) -> None:
    unknown = [name for name in rules if name not in columns and name != EVERY_COLUMN]
    if unknown and any(map(len, columns.values())):
        raise DataError(f"`types` names {unknown[0]!r}, which is not a column. {did_you_mean(unknown[0], columns)}")


def _is_mapped_to_booleans(column: _Column, rules: Mapping[str, TypeRule]) -> bool:
    if not any(step.map for step in column.cleaning) or rules[column.name].kind:
        return False
    said = set(pc.unique(pc.utf8_lower(as_text(column.cells))).drop_null().to_pylist())
    return bool(said) and said <= {"true", "false"}


def _is_open(column: _Column, rules: Mapping[str, TypeRule]) -> bool:
    """Whether the column's type is yet to be decided."""
    if column.name in rules and rules[column.name].kind:
        return True
    return column.cells.type in (TEXT, HINTED) and not is_about_the_row(column.name) and EVERY_COLUMN not in rules


def _converted(column: _Column, decision: Decision) -> Typed:
    typed = Typed()
    name, cells, kind = column.name, column.cells, decision.kind
    if decision.doubt and kind.declared:
        raise DataError(f"Cannot read {name!r} as dates: {decision.doubt}.")
    if decision.doubt:
        typed.notes.append(f"{name!r} stays text: {decision.doubt}.")
    typed.notes += [f"In {name!r}, {remark}." for remark in decision.remarks]
    if kind.kind == "text":
        kind = ColumnType(declared=kind.declared, had_hints=cells.type == HINTED)
    logger.info("Column %r is %s", name, kind)

    shapes = decision.shapes if column.totals is None else None
    values, strays, is_relative, local_times = convert(cells, kind, shapes, column.fetched_at)
    if column.cleaning and kind.family == "number":
        kind = kind._replace(magnitudes=magnitudes_of(values))
    if column.cleaning or is_relative:
        kind = kind._replace(cleaning=column.cleaning, is_relative=is_relative)
    typed.types[name] = kind
    typed.columns[name] = with_items(column.whole, values) if holds_lists(column.whole) else values
    if local_times is not None and not holds_lists(column.whole):
        typed.companions[f"_{name}_local"] = local_times
    if strays is None:
        return typed
    typed.companions[f"_{name}_text"] = stray_texts(column.whole, strays)
    unexpected = strays if column.totals is None else strays & ~np.asarray(column.totals)
    if unexpected.any():
        typed.notes.append(_stray_note(name, kind, cells, values, unexpected))
    return typed


def stray_texts(array: Any, strays: Mask) -> Any:
    return array if holds_lists(array) else pc.if_else(strays, as_text(array), None)


def _stray_note(name: str, kind: ColumnType, cells: Any, values: Any, strays: Mask) -> str:
    problem = describe_strays(name, kind, cells, strays)
    if values.null_count == len(values):
        raise DataError(f"{problem}. Change its type, or pick the value out with `regex`.")
    return f"{problem}. They are missing there, and kept in `_{name}_text`."
