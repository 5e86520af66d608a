"""Columns through their `regex`, `split` and `map`: first by the job's rules, later as the schema remembers them."""

import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import pyarrow.compute as pc

from scrapefit.dataset.batches.column import BatchedColumn
from scrapefit.dataset.typing.arrow import TEXT, to_arrow
from scrapefit.errors import DataError
from scrapefit.job.rules import TypeRule
from scrapefit.values.cleaning import Cleaning, column_groups, map_key
from scrapefit.values.column_type import ColumnType
from scrapefit.values.hinted import hint_of

_PLAIN_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[ T][\d:.]+Z?)?")


class Cleaned(NamedTuple):
    columns: dict[str, BatchedColumn]
    rules: dict[str, TypeRule]
    steps: dict[str, tuple[Cleaning, ...]]  # what each column's cells went through, here or when they were extracted
    sources: dict[str, str]  # for a regex's group, the column that it took the place of


def clean_columns(columns: Mapping[str, BatchedColumn], rules: Mapping[str, TypeRule]) -> Cleaned:
    """A regex's groups take their column's place and its rule, and then any rule of their own."""
    cleaned = Cleaned({}, dict(rules), {}, {})
    for name, column in columns.items():
        rule = rules.get(name)
        if rule is None:
            cleaned.columns[name] = column
        elif groups := column_groups(rule.regex):
            del cleaned.rules[name]
            for group in groups:
                if group != name and (group in columns or group in cleaned.columns):
                    raise DataError(f"types.{name}.regex: there is already a column {group!r}; rename that group.")
                own = rules.get(group) if group != name else None
                steps = [rule.cleaning._replace(group=group, source=name), *([own.cleaning] if own else [])]
                _add(cleaned, group, column, rule.done, steps)
                cleaned.rules[group] = own if own and own.kind else rule
                cleaned.sources[group] = name
        else:
            _add(cleaned, name, column, rule.done, [rule.cleaning])
    return cleaned


def from_source(column: Any, kind: ColumnType) -> Any:
    """A regex's group, from new rows that hold the column it is taken from."""
    for step in kind.cleaning:
        column = _each_cell(column, step.clean)
    return column


def cleaned_again(column: Any, kind: ColumnType, name: str) -> Any:
    """New rows may be raw, or clean already, as our own files are. A cell that the regex does not match is kept."""
    last_group = max((at for at, step in enumerate(kind.cleaning) if step.source not in (None, name)), default=None)
    steps = list(kind.cleaning[last_group:])
    if last_group is not None:
        steps[0] = steps[0]._replace(regex=None)
    for step in steps:
        column = _each_cell(column, _again(step, kind))
    return column


def _add(cleaned: Cleaned, name: str, column: BatchedColumn, done: tuple[Cleaning, ...], steps: list[Cleaning]) -> None:
    steps = [step for step in steps if step.does_something]
    for step in steps:
        column = column.map(partial(_each_cell, clean=step.clean))
    cleaned.columns[name] = column
    cleaned.steps[name] = (*done, *steps)


def _each_cell(column: Any, clean: Callable[[Any], Any]) -> Any:
    if column.type != TEXT:
        return to_arrow([clean(cell) for cell in column.to_pylist()])
    encoded = pc.dictionary_encode(column)
    return to_arrow([clean(text) for text in encoded.dictionary.to_pylist()]).take(encoded.indices)


def _again(step: Cleaning, kind: ColumnType) -> Callable[[Any], Any]:
    results = {map_key(value) for _, value in step.map if value}
    without_results = step._replace(map=tuple(pair for pair in step.map if map_key(pair[0]) not in results))

    def clean(cell: Any) -> Any:
        if step.split and isinstance(cell, str) and cell.startswith("["):
            with suppress(ValueError):
                cell = json.loads(cell)  # as a CSV file holds a list
        if not isinstance(cell, str | list):  # typed already; only a stand-in such as 999 is left to map
            return without_results.reshape(cell)
        if step.regex and not _is_a_result(cell, kind):
            picked = step.pick(cell, every=True) if isinstance(cell, list) else step.pick([cell], every=False)
            if picked:
                cell = picked if isinstance(cell, list) else picked[0]
        return step.reshape(cell)

    return clean


def _is_a_result(cell: str | list[Any], kind: ColumnType) -> bool:
    """Whether the cell is one of the column's values as a program writes it, from which a regex might cut a piece."""
    if isinstance(cell, list):
        return not any(isinstance(item, str) for item in cell)
    if kind.kind == "date":
        return bool(_ISO_DATE.fullmatch(cell))
    return bool(_PLAIN_NUMBER.fullmatch(hint_of(cell))) and kind.is_plausible(float(cell))
