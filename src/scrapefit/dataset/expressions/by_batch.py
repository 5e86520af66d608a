"""An expression, worked out a batch at a time."""

from collections.abc import Callable, Iterator

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from scrapefit.dataset.batches.column import BatchedColumn
from scrapefit.dataset.batches.dataset import BatchedDataset, column_of
from scrapefit.job.expression import columns_in

Evaluate = Callable[[str, pd.DataFrame], pd.Series]


def by_batch(evaluate: Evaluate, expression: str, dataset: BatchedDataset) -> BatchedColumn:
    names = columns_in(expression)
    if all(name in dataset.columns for name in names):  # else the error offers the others
        dataset = dataset.only([*names, *(f"_{name}_local" for name in names)])
    return column_of(_results(evaluate, expression, dataset), dataset.spill)


def _results(evaluate: Evaluate, expression: str, dataset: BatchedDataset) -> Iterator[pd.Series]:
    """An empty column may stand for any type. So that none seems empty in one batch, each is led by a few full rows."""
    rows = sorted({_first_filled(column) for column in dataset.columns.values() if _may_seem_empty(column)})
    examples = {name: column.cells_at(pa.array(rows, pa.int64())) for name, column in dataset.columns.items()}
    for batch, size in zip(dataset.batches(), dataset.sizes, strict=True):
        led = {name: pa.concat_arrays([examples[name], array]) for name, array in batch.items()} if rows else batch
        yield evaluate(expression, dataset.frame_of(led, len(rows) + size)).iloc[len(rows) :]


def _may_seem_empty(column: BatchedColumn) -> bool:
    return column.filled > 0 and column.null_count >= min(column.sizes)


def _first_filled(column: BatchedColumn) -> int:
    before = 0
    for batch in column:
        if batch.null_count < len(batch):
            return before + int(pc.index(batch.is_valid(), True).as_py())
        before += len(batch)
    raise AssertionError("the column is empty")
