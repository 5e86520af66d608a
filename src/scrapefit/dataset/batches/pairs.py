"""The rows of a left join, as positions in its two tables."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from scrapefit.dataset.batches.column import BatchedColumn, ColumnBuilder
from scrapefit.dataset.batches.size import rows_per_batch
from scrapefit.spill import Spill

NO_KEY = -1


class Pairs(NamedTuple):
    left: BatchedColumn
    right: BatchedColumn  # null where the left row has no match


def pair_rows(
    left_keys: Iterable[NDArray[np.int64]], rows_by_key: NDArray[np.int64], spill: Spill, *, bytes_per_row: float
) -> Pairs:
    """The keys are small numbers, or `NO_KEY`. The right table is sorted by them, and has so many rows of each."""
    counts = np.append(rows_by_key, 0)  # which `NO_KEY` picks
    firsts, batch_rows = np.cumsum(counts) - counts, rows_per_batch(bytes_per_row)
    left, right, offset = ColumnBuilder(spill), ColumnBuilder(spill), 0
    for keys in left_keys:
        keys = np.minimum(keys, len(rows_by_key))
        repeats = np.maximum(counts[keys], 1)
        ends, total = np.cumsum(repeats), int(repeats.sum())
        for start in range(0, max(total, 1), batch_rows):
            joined = np.arange(start, min(start + batch_rows, total))
            rows = np.searchsorted(ends, joined, "right")
            nth_match = joined - (ends[rows] - repeats[rows])
            left.add(pa.array(offset + rows))
            right.add(pa.array(firsts[keys[rows]] + nth_match, mask=counts[keys[rows]] == 0))
        offset += len(keys)
    return Pairs(left.column(), right.column())
