"""The steps that leave rows out: `where` and `unique`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import pandas as pd

from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.expressions import holds
from scrapefit.dataset.steps.columns import require_columns
from scrapefit.dataset.steps.context import Context


def where(dataset: Dataset, context: Context) -> Dataset:
    assert context.settings.where
    return _keeping(dataset, holds(context.settings.where, dataset.frame), key="where")


def unique(dataset: Dataset, context: Context) -> Dataset:
    require_columns("dataset.unique", context.settings.unique, dataset.frame)
    return _keeping(dataset, ~repeats(dataset.frame, context.settings.unique, keep="first"), key="unique")


def repeats(frame: pd.DataFrame, key_columns: Sequence[str], *, keep: Literal["first", "last"]) -> pd.Series:
    """Which rows have another's key. Rows that have no key at all are not known to be the same."""
    keys = frame[list(key_columns)]
    comparable = keys.astype({name: "str" for name in keys if keys[name].dtype == object})
    return comparable.duplicated(keep=keep) & keys.notna().any(axis=1)


def _keeping(dataset: Dataset, is_kept: pd.Series, *, key: str) -> Dataset:
    if is_kept.all():
        return dataset
    note = f"`{key}` left out {(~is_kept).sum():,} of {len(is_kept):,} rows."
    return replace(dataset, frame=dataset.frame[is_kept], notes=[*dataset.notes, note])
