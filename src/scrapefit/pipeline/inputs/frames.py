"""The library's border, where datasets become bare DataFrames and come back.

A frame that is handed out gets a copy of its schema, so that a model trained on it reads raw rows as they were
written. pandas drops the copy in a merge, so nothing may depend on it.
"""

from collections.abc import Collection
from typing import Any

import pandas as pd

from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.schema import Schema

_ATTRS_KEY = "scrapefit"


def hand_out(dataset: Dataset, *, keep: bool = True) -> pd.DataFrame:
    """With `keep=False` the dataset is not used again, so its own frame can go."""
    frame = dataset.frame.copy(deep=False) if keep else dataset.frame
    frame.attrs[_ATTRS_KEY] = dataset.schema.to_json()
    return frame


def dataset_of(frame: pd.DataFrame, keep: Collection[Any] = ()) -> Dataset:
    """A caller's frame, with its text columns typed but for those in `keep`."""
    bare = frame.copy(deep=False)
    bare.attrs = {}
    return Dataset.from_frame(bare, keep, schema_of(frame))


def schema_of(frame: pd.DataFrame) -> Schema:
    return Schema.from_json(frame.attrs.get(_ATTRS_KEY))
