"""The steps that change columns: `rename`, `derive` and `drop`."""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.expressions import evaluate
from scrapefit.dataset.steps.context import Context
from scrapefit.errors import DataError
from scrapefit.phrases import did_you_mean


def rename(dataset: Dataset, context: Context) -> Dataset:
    asked = context.settings.rename
    require_columns("dataset.rename", asked, dataset.frame)
    # The cells that fit no type follow their column.
    names = {f"_{old}_text": f"_{new}_text" for old, new in asked.items()} | asked
    frame = dataset.frame.rename(columns=names)
    if not frame.columns.is_unique:
        raise DataError(f"dataset.rename: two columns would be named {frame.columns[frame.columns.duplicated()][0]!r}.")
    types = {names.get(name, name): kind for name, kind in dataset.schema.types.items()}
    return replace(dataset, frame=frame, schema=replace(dataset.schema, types=types))


def derive(dataset: Dataset, context: Context) -> Dataset:
    frame = dataset.frame.copy(deep=False)
    for name, expression in context.settings.derive.items():
        frame[name] = evaluate(expression, frame)
    derived = dataset.schema.derived | context.settings.derive
    return replace(dataset, frame=frame, schema=replace(dataset.schema, derived=derived))


def drop(dataset: Dataset, context: Context) -> Dataset:
    names = context.settings.drop
    # A column such as `_error` is there only in some runs.
    require_columns("dataset.drop", [name for name in names if not name.startswith("_")], dataset.frame)
    return replace(dataset, frame=dataset.frame.drop(columns=list(names), errors="ignore"))


def require_columns(key: str, names: Iterable[str], frame: pd.DataFrame) -> None:
    for name in names:
        if name not in frame:
            raise DataError(f"{key}: there is no column {name!r}. {did_you_mean(name, frame.columns)}")
