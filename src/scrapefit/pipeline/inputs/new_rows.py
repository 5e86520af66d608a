"""A caller's rows to predict for."""

from typing import Any

import pandas as pd

from scrapefit.dataset.plain_frame import plain_frame
from scrapefit.pipeline.inputs.frames import schema_of


def new_rows(table: Any) -> pd.DataFrame:
    """A raw column shows that `derive` has been at work. One that was lost in choosing columns is put back, empty."""
    rows = plain_frame(table)
    lost = [raw for name, raw in schema_of(rows).in_place.items() if name in rows and raw not in rows]
    return rows.assign(**dict.fromkeys(lost))


def index_of(table: Any) -> pd.Index | None:
    """The index for a table's answers. Only pandas has one."""
    return table.index if isinstance(table, pd.DataFrame) else None
