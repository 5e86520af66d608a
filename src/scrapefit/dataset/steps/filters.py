"""The steps that leave rows out: `where` and `unique`."""

from scrapefit.dataset.batches.dataset import BatchedDataset
from scrapefit.dataset.expressions import holds
from scrapefit.dataset.expressions.by_batch import by_batch
from scrapefit.dataset.steps.columns import require_columns
from scrapefit.dataset.steps.context import Context
from scrapefit.dataset.steps.repeats import without_repeats


def where(dataset: BatchedDataset, context: Context) -> BatchedDataset:
    assert context.settings.where
    return _noted(dataset, dataset.filtered(by_batch(holds, context.settings.where, dataset)), key="where")


def unique(dataset: BatchedDataset, context: Context) -> BatchedDataset:
    require_columns("dataset.unique", context.settings.unique, dataset.columns)
    return _noted(dataset, without_repeats(dataset, context.settings.unique, keep="first"), key="unique")


def _noted(before: BatchedDataset, after: BatchedDataset, *, key: str) -> BatchedDataset:
    if left_out := before.row_count - after.row_count:
        return after.with_notes(f"`{key}` left out {left_out:,} of {before.row_count:,} rows.")
    return after
