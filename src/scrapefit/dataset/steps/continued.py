"""This run's rows under those of earlier runs. A column must mean the same in both."""

import ast
from dataclasses import replace

import pandas as pd

from scrapefit.dataset.batches.column import BatchedColumn
from scrapefit.dataset.batches.dataset import BatchedDataset
from scrapefit.dataset.schema import Schema
from scrapefit.dataset.stack import MixedColumn, stacked
from scrapefit.dataset.typing.replay import scaled, unit_factor
from scrapefit.errors import DataError
from scrapefit.job.expression import parse_expression, with_columns_renamed
from scrapefit.values.column_type import ColumnType


class _Differs(Exception):
    def __init__(self, name: str, change: str, *, advice: str = "Give") -> None:
        super().__init__(f"{name!r} {change}. {advice} it a new name, or start anew with another --out.")


def continued(earlier: BatchedDataset, latest: BatchedDataset, *, key: str) -> BatchedDataset:
    """All the rows of both, in the earlier units. `key` is the job's, for a message."""
    converted, were_filled = {}, set(earlier.filled_columns)
    try:
        for name in filter(were_filled.__contains__, latest.filled_columns):
            _require_same_formula(name, earlier.schema, latest.schema)
            converted[name] = _in_earlier_unit(name, latest, earlier.schema)
        both = _stacked(earlier, latest.with_columns(converted))
    except _Differs as difference:
        raise DataError(f"{key}: {difference}") from None
    return replace(both, schema=_lasting_schema(earlier.schema, latest), notes=latest.notes)


def run_stamp(started: float) -> pd.Timestamp:
    return pd.Timestamp(started, unit="s", tz="UTC").floor("us").as_unit("us")


def _in_earlier_unit(name: str, latest: BatchedDataset, before: Schema) -> BatchedColumn:
    old, new = before.types.get(name, ColumnType()), latest.schema.types.get(name, ColumnType())
    factor = unit_factor(new, old)
    if factor is None:
        raise _Differs(name, f"was in {old.shown_unit} before and is in {new.shown_unit} now")
    return scaled(latest.columns[name], factor)


def _require_same_formula(name: str, before: Schema, now: Schema) -> None:
    old, new = _formula(name, before), _formula(name, now)
    if old != new:
        raise _Differs(name, f"was {old} before and is {new} now")


def _formula(name: str, schema: Schema) -> str:
    if name not in schema.derived:
        return "read from the page"
    as_written = with_columns_renamed(schema.derived[name], {raw: own for own, raw in schema.in_place.items()})
    return f"derived as `{ast.unparse(parse_expression(as_written))}`"


def _stacked(earlier: BatchedDataset, latest: BatchedDataset) -> BatchedDataset:
    try:
        return stacked({"earlier": earlier, "latest": latest})
    except MixedColumn as mixed:
        was, now = mixed.holders
        change = f"held {was} before and holds {now} now"
        raise _Differs(mixed.name, change, advice="State its type under `types`, or give") from None


def _lasting_schema(before: Schema, latest: BatchedDataset) -> Schema:
    """What earlier runs showed of a column, such as its unit, outlasts a run that does not show it."""
    filled = set(latest.filled_columns)
    types = latest.schema.types | before.types
    for name, new in latest.schema.types.items():
        if name in filled:
            types[name] = _with_what_was_known(new, types[name])
    gone = {name: formula for name, formula in before.derived.items() if name not in latest.columns}
    return replace(latest.schema, types=types, derived=gone | latest.schema.derived)


def _with_what_was_known(new: ColumnType, old: ColumnType) -> ColumnType:
    if new.family != old.family:
        return new
    return new._replace(
        currency=old.currency or new.currency,
        unit=old.unit or new.unit,
        style=old.style if old.shown_unit else new.style,
        order=new.order or old.order,
    )
