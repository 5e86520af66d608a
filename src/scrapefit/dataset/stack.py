"""Datasets put one under the other, for `sources` and for a history."""

from collections.abc import Mapping
from itertools import chain

import pandas as pd
import pyarrow as pa

from scrapefit.column_names import TOTAL
from scrapefit.dataset.batches.column import BatchedColumn
from scrapefit.dataset.batches.dataset import BatchedDataset
from scrapefit.dataset.schema import Schema
from scrapefit.dataset.typing.arrow import holds_lists

_FAMILIES = {"i": "numbers", "u": "numbers", "f": "numbers", "M": "dates", "b": "booleans"}


class MixedColumn(Exception):
    def __init__(self, name: str, holders: dict[str, str]) -> None:
        """`holders` maps each family of values, such as "numbers", to the first dataset that has it."""
        self.name, self.holders = name, holders


def stacked(datasets: Mapping[str, BatchedDataset]) -> BatchedDataset:
    """With all their notes, and an empty schema for the caller to fill."""
    parts, columns = list(datasets.values()), {}
    spill = parts[-1].spill
    for name in dict.fromkeys(name for part in parts for name in part.columns):
        holders: dict[str, str] = {}
        for label, part in datasets.items():
            if name in part.columns and (family := _family(part.columns[name])):
                holders.setdefault(family, label)
        if len(holders) > 1:
            raise MixedColumn(name, holders)
        batches = chain.from_iterable(part.columns.get(name, map(pa.nulls, part.sizes)) for part in parts)
        column = BatchedColumn.from_batches(batches, spill)
        columns[name] = column.map(lambda batch: batch.fill_null(False)) if name == TOTAL else column
    sizes = [size for part in parts for size in part.sizes]
    return BatchedDataset(columns, sizes, Schema(), [note for part in parts for note in part.notes], spill)


def _family(column: BatchedColumn) -> str | None:
    """A list counts as its items do, so a value may become a list. An empty column says nothing."""
    kind, has_values = column.type, column.filled > 0
    if holds_lists(column):
        kind, has_values = kind.value_type, any(len(lists.flatten().drop_null()) for lists in column)
    return _FAMILIES.get(pd.ArrowDtype(kind).kind, "text") if has_values else None
