"""The steps that change columns: `rename`, `derive` and `drop`."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from scrapefit.dataset.batches.dataset import BatchedDataset
from scrapefit.dataset.expressions import evaluate
from scrapefit.dataset.expressions.by_batch import by_batch
from scrapefit.dataset.steps.context import Context
from scrapefit.dataset.typing.convert import native_type
from scrapefit.errors import DataError
from scrapefit.job.expression import with_columns_renamed
from scrapefit.phrases import did_you_mean


def rename(dataset: BatchedDataset, context: Context) -> BatchedDataset:
    asked = context.settings.rename
    require_columns(f"{context.block}.rename", asked, dataset.columns)
    # The cells that fit no type follow their column.
    names = _with_local_times({f"_{old}_text": f"_{new}_text" for old, new in asked.items()} | asked)
    if twins := [new for new, count in Counter(names.get(old, old) for old in dataset.columns).items() if count > 1]:
        raise DataError(f"{context.block}.rename: two columns would be named {twins[0]!r}.")
    renamed = _renamed(dataset, names)
    in_place = {asked.get(name, name): raw for name, raw in dataset.schema.in_place.items()}
    page_names = {old: asked.get(name, name) for old, name in dataset.schema.renamed.items()} | asked
    return replace(renamed, schema=replace(renamed.schema, renamed=page_names, in_place=in_place))


def derive(dataset: BatchedDataset, context: Context) -> BatchedDataset:
    for name, expression in context.settings.derive.items():
        values = by_batch(evaluate, expression, dataset)
        if name in dataset.columns:
            dataset = _with_raw_column(dataset, name)
            expression = with_columns_renamed(expression, {name: dataset.schema.in_place[name]})
        kind = native_type(values)
        types = dataset.schema.types | {name: kind} if kind else dataset.schema.types
        derived = dataset.schema.derived | {name: expression}
        dataset = replace(
            dataset.with_columns({name: values}), schema=replace(dataset.schema, types=types, derived=derived)
        )
    return dataset


def drop(dataset: BatchedDataset, context: Context) -> BatchedDataset:
    asked = context.settings.drop
    # A column such as `_error` is there only in some runs.
    require_columns(f"{context.block}.drop", [name for name in asked if not name.startswith("_")], dataset.columns)
    for name, raw in dataset.schema.in_place.items():
        if raw in asked and name not in asked:
            raise DataError(f"dataset.drop: {raw!r} tells these rows from raw ones. Derive {name!r} under a new name.")
    companions = [companion for name in asked for companion in (f"_{name}_raw", f"_{name}_local")]
    return dataset.without([*asked, *companions])


def require_columns(key: str, names: Iterable[str], columns: Collection[str]) -> None:
    for name in names:
        if name not in columns:
            raise DataError(f"{key}: there is no column {name!r}. {did_you_mean(name, columns)}")


def _with_raw_column(dataset: BatchedDataset, name: str) -> BatchedDataset:
    """Moves a column's values, and all that refers to them, to `_NAME_raw`. The column keeps its place."""
    raw = f"_{name}_raw"
    # Rows that another job derived in place come with a raw column and a formula that no longer hold.
    derived = {other: formula for other, formula in dataset.schema.derived.items() if other != name}
    dataset = replace(dataset.without([raw]), schema=replace(dataset.schema, derived=derived))
    moved = _renamed(dataset, _with_local_times({name: raw}))
    columns = {name if each == raw else each: column for each, column in moved.columns.items()}
    columns[raw] = columns[name]
    in_place = moved.schema.in_place | {name: raw}
    return replace(moved, columns=columns, schema=replace(moved.schema, in_place=in_place))


def _with_local_times(names: dict[str, str]) -> dict[str, str]:
    return {f"_{old}_local": f"_{new}_local" for old, new in names.items()} | names


def _renamed(dataset: BatchedDataset, names: Mapping[str, str]) -> BatchedDataset:
    schema = replace(
        dataset.schema,
        types={names.get(name, name): kind for name, kind in dataset.schema.types.items()},
        derived={
            names.get(name, name): with_columns_renamed(formula, names)
            for name, formula in dataset.schema.derived.items()
        },
    )
    columns = {names.get(name, name): column for name, column in dataset.columns.items()}
    return replace(dataset, columns=columns, schema=schema)
