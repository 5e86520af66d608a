"""`sources`: datasets that were typed each by itself, stacked in order."""

from collections.abc import Mapping
from dataclasses import replace

import pyarrow as pa

from scrapefit.dataset.batches.column import BatchedColumn
from scrapefit.dataset.batches.dataset import BatchedDataset
from scrapefit.dataset.schema import Schema
from scrapefit.dataset.stack import MixedColumn, stacked
from scrapefit.dataset.typing.arrow import TEXT
from scrapefit.dataset.typing.convert import native_type
from scrapefit.dataset.typing.replay import scaled, unit_factor
from scrapefit.errors import DataError
from scrapefit.values.column_type import ColumnType

SOURCE = "source"

Kinds = dict[str, ColumnType]  # one column's type, in each source that has values for it


def stack_sources(sources: Mapping[str, BatchedDataset]) -> BatchedDataset:
    labelled = {name: _labelled(name, source) for name, source in sources.items()}
    kinds = _kinds_by_column(sources)
    notes = [note for column, of_sources in kinds.items() for note in _convert(column, of_sources, labelled)]
    try:
        stack = stacked(labelled)
    except MixedColumn as mixed:
        held = " and ".join(f"{family} in {name}" for family, name in mixed.holders.items())
        advice = "State its type under each source's `types`, or give one of them another name with `rename`."
        raise DataError(f"sources: {mixed.name!r} holds {held}. {advice}") from None

    types = {column: _shared_type(stack.columns[column], of_sources) for column, of_sources in kinds.items()}
    schemas = [source.schema for source in sources.values()]
    renamed = {old: new for schema in schemas for old, new in schema.renamed.items() if old not in stack.columns}
    schema = Schema(types={SOURCE: ColumnType(declared=True), **types}, renamed=renamed)
    return replace(stack.with_notes(*notes), schema=schema)


def _labelled(name: str, source: BatchedDataset) -> BatchedDataset:
    if SOURCE in source.columns:
        raise DataError(
            f"sources.{name}: it has a column {SOURCE!r}, which is where the sources' names go. "
            f"Give it another name, as in `rename: {{{SOURCE}: origin}}`."
        )
    return replace(source, columns={SOURCE: source.constant(pa.scalar(name, TEXT)), **source.columns})


def _kinds_by_column(sources: Mapping[str, BatchedDataset]) -> dict[str, Kinds]:
    kinds: dict[str, Kinds] = {}
    for name, source in sources.items():
        filled = set(source.filled_columns)
        for column, kind in source.schema.types.items():
            if column in filled:
                kinds.setdefault(column, {})[name] = kind
    return kinds


def _leading(kinds: Kinds) -> str:
    """The source whose way of writing the column is kept: the first that names a unit, or else the first."""
    return next((name for name, kind in kinds.items() if kind.shown_unit), next(iter(kinds)))


def _convert(column: str, kinds: Kinds, sources: dict[str, BatchedDataset]) -> list[str]:
    """Brings a column to one unit in all the sources. Returns what the user should know of that."""
    notes, leader = [], _leading(kinds)
    for name, kind in kinds.items():
        if kind.family != "number":
            continue
        wanted = kinds[leader]
        factor = unit_factor(kind, wanted)
        # € beside kg, or beside €/m²
        is_other_measure = bool(kind.currency) != bool(wanted.currency) or bool(kind.unit) != bool(wanted.unit)
        if factor is None or (kind.shown_unit and is_other_measure):
            raise DataError(
                f"sources: {column!r} is in {wanted.shown_unit} in {leader}, and in {kind.shown_unit} in {name}. "
                "Give one of them another name with `rename`; `dataset.derive` can then make one column of both."
            )
        sources[name] = sources[name].with_columns({column: scaled(sources[name].columns[column], factor)})
        if kind.shown_unit != wanted.shown_unit:
            how = f"was converted from {kind.shown_unit} to" if kind.shown_unit else "has no unit, and is taken as"
            notes.append(f"sources.{name}: {column!r} {how} {wanted.shown_unit}, as in {leader}.")
    return notes


def _shared_type(values: BatchedColumn, kinds: Kinds) -> ColumnType:
    kind = kinds[_leading(kinds)]._replace(is_relative=any(each.is_relative for each in kinds.values()))
    if kind.family == "number" and (own := native_type(values)) and own.kind == "number" and kind.kind == "integer":
        return kind._replace(kind="number", magnitudes=kind.magnitudes and own.magnitudes)
    return kind
