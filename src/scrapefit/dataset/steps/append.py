"""The step `append`: earlier runs' rows, then this run's."""

from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from scrapefit.dataset.batches.dataset import BatchedDataset
from scrapefit.dataset.steps.context import Context
from scrapefit.dataset.steps.continued import continued, run_stamp
from scrapefit.dataset.steps.repeats import without_repeats

STAMP = "_fetched_at"


def append(dataset: BatchedDataset, context: Context) -> BatchedDataset:
    dataset = dataset.with_columns({STAMP: dataset.constant(_stamp(context.started))})
    earlier = context.earlier
    if earlier is None:
        return dataset
    if not dataset.row_count:
        return replace(earlier, notes=dataset.notes)

    dataset = continued(earlier, dataset, key="dataset.append")
    return without_repeats(dataset, context.settings.unique, keep="last") if context.settings.unique else dataset


def without_run(history: BatchedDataset, started: float) -> BatchedDataset | None:
    """The other runs' rows, if there are any. A run that is resumed or read again replaces its own."""
    if STAMP in history.columns:
        stamps, own = history.columns[STAMP], _stamp(started)
        history = history.filtered(stamps.map(lambda batch: pc.not_equal(batch, own).fill_null(True)))
    return history if history.row_count else None


def _stamp(started: float) -> pa.Scalar:
    return pa.scalar(run_stamp(started), pa.timestamp("us", "UTC"))
