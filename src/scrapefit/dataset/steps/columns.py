"""The steps that change columns: `rename`, `derive` and `drop`."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import pandas as pd

from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.expressions import evaluate
from scrapefit.dataset.steps.context import Context
from scrapefit.dataset.typing.convert import native_type
from scrapefit.errors import DataError
from scrapefit.job.expression import with_columns_renamed
from scrapefit.phrases import did_you_mean


def rename(dataset: Dataset, context: Context) -> Dataset:
    asked = context.settings.rename
    require_columns(f"{context.block}.rename", asked, dataset.frame)
    # The cells that fit no type follow their column.
    renamed = _renamed(dataset, {f"_{old}_text": f"_{new}_text" for old, new in asked.items()} | asked)
    names = renamed.frame.columns
    if not names.is_unique:
        raise DataError(f"{context.block}.rename: two columns would be named {names[names.duplicated()][0]!r}.")
    in_place = {asked.get(name, name): raw for name, raw in dataset.schema.in_place.items()}
    page_names = {old: asked.get(name, name) for old, name in dataset.schema.renamed.items()} | asked
    return replace(renamed, schema=replace(renamed.schema, renamed=page_names, in_place=in_place))


def derive(dataset: Dataset, context: Context) -> Dataset:
    for name, expression in context.settings.derive.items():
        values = evaluate(expression, dataset.frame)
        if name in dataset.frame:
            dataset = _with_raw_column(dataset, name)
            expression = with_columns_renamed(expression, {name: dataset.schema.in_place[name]})
        frame = dataset.frame.copy(deep=False)
        frame[name] = values
        kind = native_type(values)
        types = dataset.schema.types | {name: kind} if kind else dataset.schema.types
        derived = dataset.schema.derived | {name: expression}
        dataset = replace(dataset, frame=frame, schema=replace(dataset.schema, types=types, derived=derived))
    return dataset


def drop(dataset: Dataset, context: Context) -> Dataset:
    asked = context.settings.drop
    # A column such as `_error` is there only in some runs.
    require_columns(f"{context.block}.drop", [name for name in asked if not name.startswith("_")], dataset.frame)
    for name, raw in dataset.schema.in_place.items():
        if raw in asked and name not in asked:
            raise DataError(f"dataset.drop: {raw!r} tells these rows from raw ones. Derive {name!r} under a new name.")
    companions = [companion for name in asked for companion in (f"_{name}_raw", f"_{name}_local")]
    return replace(dataset, frame=dataset.frame.drop(columns=[*asked, *companions], errors="ignore"))


def require_columns(key: str, names: Iterable[str], frame: pd.DataFrame) -> None:
    for name in names:
        if name not in frame:
            raise DataError(f"{key}: there is no column {name!r}. {did_you_mean(name, frame.columns)}")


def _with_raw_column(dataset: Dataset, name: str) -> Dataset:
    """Moves a column's values, and all that refers to them, to `_NAME_raw`. The column keeps its place."""
    raw = f"_{name}_raw"
    # Rows that another job derived in place come with a raw column and a formula that no longer hold.
    derived = {other: formula for other, formula in dataset.schema.derived.items() if other != name}
    frame = dataset.frame.drop(columns=raw, errors="ignore")
    moved = _renamed(replace(dataset, frame=frame, schema=replace(dataset.schema, derived=derived)), {name: raw})
    frame = moved.frame.rename(columns={raw: name})
    frame[raw] = frame[name]
    in_place = moved.schema.in_place | {name: raw}
    return replace(moved, frame=frame, schema=replace(moved.schema, in_place=in_place))


def _renamed(dataset: Dataset, names: Mapping[str, str]) -> Dataset:
    names = {f"_{old}_local": f"_{new}_local" for old, new in names.items()} | dict(names)
    schema = replace(
        dataset.schema,
        types={names.get(name, name): kind for name, kind in dataset.schema.types.items()},
        derived={
            names.get(name, name): with_columns_renamed(formula, names)
            for name, formula in dataset.schema.derived.items()
        },
    )
    return replace(dataset, frame=dataset.frame.rename(columns=names), schema=schema)
