"""Typing a table's columns: deciding each one's type, converting it, and saying what did not fit."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc

from scrapefit.column_names import TOTAL, is_about_the_row
from scrapefit.dataset.batches.column import BatchedColumn
from scrapefit.dataset.typing.arrow import HINTED, TEXT, as_text, for_reading, holds_lists, to_arrow, with_items
from scrapefit.dataset.typing.by_batch import ConvertedCells, RawColumn, convert_cells
from scrapefit.dataset.typing.clean import clean_columns
from scrapefit.dataset.typing.convert import describe_first_strays, magnitudes_of, native_type
from scrapefit.dataset.typing.decision import Decision, Origin
from scrapefit.dataset.typing.infer import decide
from scrapefit.errors import DataError
from scrapefit.extract.threads import map_columns
from scrapefit.job.rules import EVERY_COLUMN, TypeRule
from scrapefit.phrases import did_you_mean
from scrapefit.values.cleaning import Cleaning
from scrapefit.values.column_type import ColumnType
from scrapefit.values.shapes import Shapes

logger = logging.getLogger(__name__)


@dataclass
class Typed:
    columns: dict[str, BatchedColumn] = field(default_factory=dict)
    # What the columns lost: `_price_text` has the cells that are no price, and `_time_local` the page's own clock.
    companions: dict[str, BatchedColumn] = field(default_factory=dict)
    types: dict[str, ColumnType] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def add(self, other: "Typed") -> None:
        self.columns |= other.columns
        self.companions |= other.companions
        self.types |= other.types
        self.notes += other.notes


def type_columns(
    given: Mapping[str, BatchedColumn], rules: Mapping[str, TypeRule], origins: Mapping[str, Origin]
) -> Typed:
    """Cleans and types columns that have the same batches. In a column of lists, it is the items that are typed."""
    cleaned = clean_columns(given, rules)
    arrays, rules = cleaned.columns, cleaned.rules
    _require_named_columns(arrays, rules)
    origins = {name: _origin(name, cleaned.sources.get(name), origins) for name in arrays}
    totals = None
    if TOTAL in arrays and arrays[TOTAL].type == pa.bool_():
        totals = arrays[TOTAL] = arrays[TOTAL].map(lambda batch: batch.fill_null(False))
    columns = [_column(name, arrays[name], totals, origins[name], cleaned.steps.get(name, ())) for name in arrays]
    rules |= {column.name: TypeRule(type="boolean") for column in columns if _is_mapped_to_booleans(column, rules)}
    decisions = decide({each.name: _evidence(each) for each in columns if _is_open(each, rules)}, rules, origins)

    def type_one(column: RawColumn) -> Typed:
        return _converted(column, decisions.pop(column.name)) if column.name in decisions else _as_it_is(column)

    typed = Typed()
    for one in map_columns(type_one, columns, rows=len(columns[0].whole) if columns else 0):
        typed.add(one)
    return typed


def _as_it_is(column: RawColumn) -> Typed:
    typed = Typed({column.name: column.whole})
    if kind := native_type(column.cells):
        typed.types[column.name] = kind._replace(cleaning=column.cleaning)
    return typed


def _origin(name: str, source: str | None, origins: Mapping[str, Origin]) -> Origin:
    if source is None:
        return origins[name]
    return origins[source]._replace(earlier=origins[name].earlier)


def _column(
    name: str, whole: BatchedColumn, totals: BatchedColumn | None, origin: Origin, cleaning: tuple[Cleaning, ...]
) -> RawColumn:
    if not holds_lists(whole):
        return RawColumn(name, whole, whole, totals, origin.fetched_at, cleaning)
    items = whole.map(lambda lists: to_arrow(lists.flatten()))
    times = origin.fetched_at and origin.fetched_at.map(lambda at, lists: at.take(pc.list_parent_indices(lists)), whole)
    return RawColumn(name, whole, items, None, times, cleaning)


def _evidence(column: RawColumn) -> BatchedColumn:
    """A totals row is left out of the decision: its label may stand in a column of years."""
    texts = column.cells if column.cells.type == TEXT else column.cells.map(for_reading)
    if column.totals is None:
        return texts
    return texts.map(lambda batch, totals: pc.if_else(totals, None, batch), column.totals)


def _require_named_columns(columns: Mapping[str, BatchedColumn], rules: Mapping[str, TypeRule]) -> None:
    unknown = [name for name in rules if name not in columns and name != EVERY_COLUMN]
    if unknown and any(map(len, columns.values())):
        raise DataError(f"`types` names {unknown[0]!r}, which is not a column. {did_you_mean(unknown[0], columns)}")


def _is_mapped_to_booleans(column: RawColumn, rules: Mapping[str, TypeRule]) -> bool:
    if not any(step.map for step in column.cleaning) or rules[column.name].kind:
        return False
    said = (pc.unique(pc.utf8_lower(as_text(batch))).drop_null().to_pylist() for batch in column.cells)
    return column.cells.filled > 0 and all(set(words) <= {"true", "false"} for words in said)


def _is_open(column: RawColumn, rules: Mapping[str, TypeRule]) -> bool:
    """Whether the column's type is yet to be decided."""
    if column.name in rules and rules[column.name].kind:
        return True
    return column.cells.type in (TEXT, HINTED) and not is_about_the_row(column.name) and EVERY_COLUMN not in rules


def _converted(column: RawColumn, decision: Decision) -> Typed:
    typed = Typed()
    name, kind, is_list = column.name, decision.kind, holds_lists(column.whole)
    if decision.doubt and kind.declared:
        raise DataError(f"Cannot read {name!r} as dates: {decision.doubt}.")
    if decision.doubt:
        typed.notes.append(f"{name!r} stays text: {decision.doubt}.")
    typed.notes += [f"In {name!r}, {remark}." for remark in decision.remarks]
    if kind.kind == "text":
        kind = ColumnType(declared=kind.declared, had_hints=column.cells.type == HINTED)
    logger.info("Column %r is %s", name, kind)

    shapes = decision.shapes if isinstance(decision.shapes, Shapes) and column.totals is None else None
    cells = convert_cells(column, kind, shapes)
    if column.cleaning and kind.family == "number":
        kind = kind._replace(magnitudes=magnitudes_of(cells.values))
    if column.cleaning or cells.is_relative:
        kind = kind._replace(cleaning=column.cleaning, is_relative=cells.is_relative)
    typed.types[name] = kind
    typed.columns[name] = column.whole.map(with_items, cells.values) if is_list else cells.values
    if cells.local_times is not None and not is_list:
        typed.companions[f"_{name}_local"] = cells.local_times
    if cells.stray_texts is not None:
        typed.companions[f"_{name}_text"] = column.whole if is_list else cells.stray_texts
    if cells.stray_count:
        typed.notes.append(_stray_note(name, kind, cells))
    return typed


def _stray_note(name: str, kind: ColumnType, cells: ConvertedCells) -> str:
    problem = describe_first_strays(name, kind, cells.first_strays, count=cells.stray_count)
    if not cells.values.filled:
        raise DataError(f"{problem}. Change its type, or pick the value out with `regex`.")
    return f"{problem}. They are missing there, and kept in `_{name}_text`."
