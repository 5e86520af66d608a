"""Frames put one under the other, for `sources` and for a history."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import pyarrow as pa

from scrapefit.dataset.typing.arrow import concatenated, from_series, to_pandas
from scrapefit.dataset.typing.columns import TOTAL


class MixedColumn(Exception):
    def __init__(self, name: str, holders: dict[str, str]) -> None:
        """`holders` maps each family of values, such as "numbers", to the first frame that has it."""
        self.name, self.holders = name, holders


def stacked(frames: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """By way of Arrow, where a column that one frame lacks keeps its type: pandas would round long integers."""
    columns = {}
    for name in dict.fromkeys(name for frame in frames.values() for name in frame):
        parts = [from_series(frame[name]) if name in frame else pa.nulls(len(frame)) for frame in frames.values()]
        holders: dict[str, str] = {}
        for label, part in zip(frames, parts, strict=True):
            if family := _family(part):
                holders.setdefault(family, label)
        if len(holders) > 1:
            raise MixedColumn(name, holders)
        values = concatenated(parts)
        columns[name] = to_pandas(values.fill_null(False) if name == TOTAL else values)
    return pd.DataFrame(columns, copy=False)


def filled_columns(frame: pd.DataFrame) -> set[str]:
    return set(frame.columns[frame.notna().any()])


def _family(values: Any) -> str | None:
    """A list counts as its items do, so a value may become a list. An empty column says nothing."""
    if pa.types.is_large_list(values.type):
        values = values.flatten()
    if values.null_count == len(values):
        return None
    families = {"i": "numbers", "u": "numbers", "f": "numbers", "M": "dates", "b": "booleans"}
    return families.get(pd.ArrowDtype(values.type).kind, "text")
