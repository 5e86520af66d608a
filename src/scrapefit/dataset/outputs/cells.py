"""Lists and dates as text, for the formats that have no place for them."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.typing.arrow import TEXT, from_series, to_pandas
from scrapefit.extract.files.written import layout_of

BATCH_ROWS = 100_000


def lists_as_json(frame: pd.DataFrame) -> pd.DataFrame:
    flat = frame.copy(deep=False)
    for name in flat.columns[flat.dtypes == np.dtype(object)]:
        flat[name] = flat[name].map(_as_json).astype(object)
    return flat


def dates_as_text(frame: pd.DataFrame) -> pd.DataFrame:
    dated = frame.copy(deep=False)
    for name, column in frame.items():
        if column.dtype.kind == "M":
            dated[name] = iso_dates(column)
    return dated


def iso_dates(column: pd.Series) -> Any:
    """ISO text, with a time of day only if some cell has one."""
    stamps, array = column.dropna(), from_series(column)
    if is_whole_days(stamps):
        array = array.cast(pa.date32())
    elif not stamps.dt.microsecond.any():
        array = array.cast(pa.timestamp("s", array.type.tz), safe=False)
    return to_pandas(array.cast(TEXT))


def is_whole_days(column: pd.Series) -> bool:
    return column.dt.tz is None and column.equals(column.dt.normalize())


def layout(dataset: Dataset) -> str:
    """What a reader needs to make the same columns of them again."""
    return layout_of(pa.Schema.from_pandas(dataset.frame, preserve_index=False), dataset.schema.to_json())


def records(frame: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Each row as Python values, with None for what is missing."""
    for batch in pa.Table.from_pandas(frame, preserve_index=False).to_batches(BATCH_ROWS):
        yield from batch.to_pylist()


def _as_json(value: Any) -> Any:
    if isinstance(value, list | np.ndarray):
        return json.dumps(value.tolist() if isinstance(value, np.ndarray) else value, ensure_ascii=False, default=str)
    return value
