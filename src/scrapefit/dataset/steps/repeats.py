"""Which rows have another's key. Many keys are first dealt into parts, of which one at a time is in memory."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from scrapefit.dataset.batches import size
from scrapefit.dataset.batches.column import BatchedColumn
from scrapefit.dataset.batches.dataset import BatchedDataset

_BATCHES_PER_PART = 4


def without_repeats(dataset: BatchedDataset, key: Sequence[str], *, keep: Literal["first", "last"]) -> BatchedDataset:
    """Rows that have no key at all are not known to be the same."""
    is_kept = np.ones(dataset.row_count, bool)
    for part in _parts(dataset.only(key)):
        is_kept[part.index[part.duplicated(keep=keep)]] = False
    batches = map(pa.array, np.split(is_kept, np.cumsum(dataset.sizes)[:-1]))
    return dataset.filtered(BatchedColumn.from_batches(batches))


def _parts(keys: BatchedDataset) -> Iterator[pd.DataFrame]:
    """Rows with the same key are in the same part, in their order, indexed by their positions."""
    batches = keys.row_count / size.rows_per_batch(keys.nbytes / max(keys.row_count, 1))
    count = math.ceil(batches / _BATCHES_PER_PART)
    if count <= 1:
        yield pd.concat(_comparable(keys))
        return
    parts: list[list[Any]] = [[] for _ in range(count)]
    for frame in _comparable(keys):
        for number, rows in frame.groupby(pd.util.hash_pandas_object(frame, index=False) % count):
            parts[number].append(keys.spill.keep(rows, int(rows.memory_usage().sum())))
    yield from (pd.concat(map(keys.spill.load, part)) for part in parts if part)


def _comparable(keys: BatchedDataset) -> Iterable[pd.DataFrame]:
    start = 0
    for frame in keys.frames():
        frame.index += start
        start += len(frame)
        for name, column in frame.items():
            if column.dtype in (object, "category"):
                frame[name] = column.astype("str")
            elif column.dtype.kind == "f":
                frame[name] = column + 0.0  # -0.0 has a hash of its own
        yield frame[frame.notna().any(axis=1)]
