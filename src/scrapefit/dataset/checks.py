"""The job's `expect` gates on the finished table. Each yields its complaints."""

from collections.abc import Iterator

import pandas as pd

from scrapefit.dataset.steps.columns import require_columns
from scrapefit.job.job import Expect


def expectation_faults(frame: pd.DataFrame, expect: Expect, last_rows: int | None) -> Iterator[str]:
    if len(frame) < expect.rows:
        yield f"There are {len(frame):,} rows, and expect.rows asks for at least {expect.rows:,}."
    elif last_rows and len(frame) < last_rows * (1 - expect.shrink):
        yield f"There are {len(frame):,} rows, down from {last_rows:,}. If that is right, raise expect.shrink."
    if len(frame):
        require_columns("expect.filled", expect.filled, frame)
        for name, least in expect.filled.items():
            if (share := frame[name].notna().mean()) < least:
                yield f"{name!r} is filled in {share:.1%} of rows, and expect.filled asks for {least:.1%}."
