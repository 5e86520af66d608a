"""The job's `expect` gates on the finished table. Each yields its complaints."""

from collections.abc import Iterator

from scrapefit.dataset.batches.dataset import BatchedDataset
from scrapefit.dataset.steps.columns import require_columns
from scrapefit.job.job import Expect


def expectation_faults(dataset: BatchedDataset, expect: Expect, last_rows: int | None) -> Iterator[str]:
    rows = dataset.row_count
    if rows < expect.rows:
        yield f"There are {rows:,} rows, and expect.rows asks for at least {expect.rows:,}."
    elif last_rows and rows < last_rows * (1 - expect.shrink):
        yield f"There are {rows:,} rows, down from {last_rows:,}. If that is right, raise expect.shrink."
    if rows:
        require_columns("expect.filled", expect.filled, dataset.columns)
        for name, least in expect.filled.items():
            if (share := dataset.columns[name].filled / rows) < least:
                yield f"{name!r} is filled in {share:.1%} of rows, and expect.filled asks for {least:.1%}."
