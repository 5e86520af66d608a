"""Typing a table's columns: deciding each one's type, converting it, and saying what did not fit."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scrapefit.dataset.typing.arrow import HINTED, TEXT, as_text, for_reading, to_arrow, with_items
from scrapefit.dataset.typing.convert import convert, describe_strays, native_type
from scrapefit.dataset.typing.infer import Decision, Origin, decide
from scrapefit.errors import DataError
from scrapefit.job.rules import EVERY_COLUMN, TypeRule
from scrapefit.phrases import did_you_mean
from scrapefit.values.column_type import ColumnType
from scrapefit.values.shapes import Mask

logger = logging.getLogger(__name__)

TOTAL = "_total"


@dataclass
class Typed:
    columns: dict[str, Any] = field(default_factory=dict)
    stray_texts: dict[str, Any] = field(default_factory=dict)  # `_price_text`, for the cells that `price` lost
    types: dict[str, ColumnType] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def type_columns(columns: Mapping[str, Any], rules: Mapping[str, TypeRule], origins: Mapping[str, Origin]) -> Typed:
    """`columns` are Arrow arrays. In a column of lists, it is the items that are typed."""
    _require_named_columns(columns, rules)
    totals = None
    if TOTAL in columns and columns[TOTAL].type == pa.bool_():
        totals = columns[TOTAL].fill_null(False)
        columns = {**columns, TOTAL: totals}
    cells = {name: to_arrow(column.values) if _holds_lists(column) else column for name, column in columns.items()}
    left_out = {name: None if _holds_lists(column) else totals for name, column in columns.items()}
    evidence = {name: _evidence(cells[name], left_out[name]) for name in cells if _is_open(name, cells[name], rules)}
    decisions = decide(evidence, rules, origins)
    typed = Typed()
    for name, column in columns.items():
        if name in decisions:
            _add_converted(typed, name, column, cells[name], decisions.pop(name), left_out[name])
            continue
        typed.columns[name] = column
        if kind := native_type(cells[name]):
            typed.types[name] = kind
    return typed


def _require_named_columns(columns: Mapping[str, Any], rules: Mapping[str, TypeRule]) -> None:
    unknown = [name for name in rules if name not in columns and name != EVERY_COLUMN]
    if unknown and any(map(len, columns.values())):
        raise DataError(f"`types` names {unknown[0]!r}, which is not a column. {did_you_mean(unknown[0], columns)}")


def _holds_lists(column: Any) -> bool:
    return bool(pa.types.is_large_list(column.type))


def _is_open(name: str, cells: Any, rules: Mapping[str, TypeRule]) -> bool:
    """Whether the column's type is yet to be decided."""
    if name in rules:
        return True
    return cells.type in (TEXT, HINTED) and not name.startswith("_") and EVERY_COLUMN not in rules


def _evidence(cells: Any, totals: Any) -> Any:
    """A totals row is left out of the decision: its label may stand in a column of years."""
    texts = for_reading(cells)
    return texts if totals is None else pc.if_else(totals, None, texts)


def _add_converted(typed: Typed, name: str, column: Any, cells: Any, decision: Decision, totals: Any) -> None:
    kind = decision.kind
    if decision.doubt and kind.declared:
        raise DataError(f"Cannot read {name!r} as dates: {decision.doubt}.")
    if decision.doubt:
        typed.notes.append(f"{name!r} stays text: {decision.doubt}.")
    typed.notes += [f"In {name!r}, {remark}." for remark in decision.remarks]
    if kind.kind == "text":
        kind = ColumnType(declared=kind.declared, had_hints=cells.type == HINTED)
    logger.info("Column %r is %s", name, kind)

    values, strays = convert(cells, kind, decision.shapes if totals is None else None)
    typed.types[name] = kind
    typed.columns[name] = with_items(column, values) if _holds_lists(column) else values
    if strays is None:
        return
    typed.stray_texts[f"_{name}_text"] = column if _holds_lists(column) else pc.if_else(strays, as_text(cells), None)
    unexpected = strays if totals is None else strays & ~np.asarray(totals)
    if unexpected.any():
        typed.notes.append(_stray_note(name, kind, cells, values, unexpected))


def _stray_note(name: str, kind: ColumnType, cells: Any, values: Any, strays: Mask) -> str:
    problem = describe_strays(name, kind, cells, strays)
    if values.null_count == len(values):
        raise DataError(f"{problem}. Change its type, or pick the value out with `regex`.")
    return f"{problem}. They are missing there, and kept in `_{name}_text`."
