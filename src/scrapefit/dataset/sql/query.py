"""A query's result as a dataset, with as much of the schema as still holds."""

from dataclasses import replace

import pandas as pd

from scrapefit.column_names import TOTAL
from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.schema import Schema
from scrapefit.dataset.sql.lineage import Lineage, trace
from scrapefit.dataset.sql.sandbox import run_query
from scrapefit.dataset.sql.tables import as_frame, as_table
from scrapefit.dataset.tracking.compare import is_relative_date
from scrapefit.dataset.typing.convert import native_type
from scrapefit.phrases import counted
from scrapefit.values.column_type import ColumnType


def queried(dataset: Dataset, query: str) -> Dataset:
    given, notes = dataset.frame, list(dataset.notes)
    if TOTAL in given and given[TOTAL].dtype == bool:
        if totals := int(given[TOTAL].sum()):
            notes.append(f"`sql` did not see {counted(totals, 'totals row')}.")
        given = given[~given[TOTAL]].drop(columns=TOTAL)

    frame = as_frame(run_query(query, as_table(given)))
    lineages = _lineages(query, given, frame)
    for name, lineage in lineages.items():
        if len(units := _units(lineage, dataset.schema)) > 1:
            mixed = ", ".join(f"{column!r} in {unit}" for unit, column in units.items())
            notes.append(f"`sql` put {mixed} into {name!r}, and converted nothing. Give them one `unit` under `types`.")
        elif lineage.is_unchanged and given[lineage.columns[0]].dtype == "category":
            frame[name] = frame[name].astype("category")
    return Dataset(frame, _schema_after(dataset.schema, frame, lineages), notes)


def _lineages(query: str, given: pd.DataFrame, result: pd.DataFrame) -> dict[str, Lineage]:
    traced = trace(query, given.columns)
    if traced is not None:
        return {name: traced.get(name.lower(), Lineage()) for name in result}
    # With no tree to read, a column has passed through if it has kept its name and holds nothing new.
    kept = [name for name in result if name in given and _holds_nothing_new(result[name], given[name])]
    return {name: Lineage((name,), is_unchanged=True) if name in kept else Lineage() for name in result}


def _holds_nothing_new(after: pd.Series, before: pd.Series) -> bool:
    return after.dtype != object and bool(after.dropna().isin(before).all())


def _units(lineage: Lineage, schema: Schema) -> dict[str, str]:
    """Each unit among the columns that it comes from, to one column that has it."""
    kinds = {name: schema.types.get(name, ColumnType()) for name in lineage.columns}
    return {kind.shown_unit: name for name, kind in kinds.items() if kind.shown_unit}


def _schema_after(before: Schema, frame: pd.DataFrame, lineages: dict[str, Lineage]) -> Schema:
    """A column that the query made is one that new rows must supply, so no earlier step may claim its name."""
    made = {name for name, lineage in lineages.items() if lineage != Lineage((name,), is_unchanged=True)}
    types = dict(before.types)
    for name in filter(made.__contains__, frame):
        is_relative = any(is_relative_date(each, before) for each in (*lineages[name].columns, *lineages[name].inputs))
        types[name] = _type_of(frame[name], lineages[name], before)._replace(is_relative=is_relative)
    derived = {name: formula for name, formula in before.derived.items() if not made & {name, *before.sources(name)}}
    return replace(
        before,
        types=types,
        derived=derived,
        renamed={old: new for old, new in before.renamed.items() if old not in made},
        in_place={name: raw for name, raw in before.in_place.items() if name in derived and raw in frame},
    )


def _type_of(column: pd.Series, lineage: Lineage, before: Schema) -> ColumnType:
    if lineage.is_unchanged and lineage.columns[0] in before.types:
        return before.types[lineage.columns[0]]
    own = native_type(column) or ColumnType(declared=True)
    units = _units(lineage, before)
    if own.family != "number" or len(units) != 1:
        return own
    [source] = units.values()
    return before.types[source]._replace(kind=own.kind, cleaning=(), magnitudes=own.magnitudes)
