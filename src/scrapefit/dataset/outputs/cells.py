"""Lists and dates as text, for the formats that have no place for them."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from scrapefit.dataset.batches.column import BatchedColumn
from scrapefit.dataset.batches.dataset import BatchedDataset
from scrapefit.dataset.typing.arrow import TEXT, from_series, to_pandas
from scrapefit.extract.files.written import layout_of

_RECORDS_AT_A_TIME = 10_000


def lists_as_json(frame: pd.DataFrame) -> pd.DataFrame:
    flat = frame.copy(deep=False)
    for name in flat.columns[flat.dtypes == np.dtype(object)]:
        flat[name] = flat[name].map(_as_json).astype(object)
    return flat


def dates_as_text(frame: pd.DataFrame, forms: Mapping[str, Any] | None = None) -> pd.DataFrame:
    """ISO text. For one batch of several, `forms` has the `date_forms` of them all."""
    dated = frame.copy(deep=False)
    for name, column in frame.items():
        if column.dtype.kind == "M":
            dated[name] = iso_dates(column, forms[name] if forms else None)
    return dated


def iso_dates(column: pd.Series, form: Any = None) -> Any:
    array = from_series(column)
    return to_pandas(array.cast(_date_form(BatchedColumn.of(array)) if form is None else form, safe=False).cast(TEXT))


def date_forms(dataset: BatchedDataset) -> dict[str, Any]:
    return {name: _date_form(column) for name, column in dataset.columns.items() if pa.types.is_timestamp(column.type)}


def frames_with_text_dates(dataset: BatchedDataset) -> Iterator[pd.DataFrame]:
    forms = date_forms(dataset)
    return (dates_as_text(frame, forms) for frame in dataset.frames())


def arrow_schema(dataset: BatchedDataset) -> Any:
    return pa.schema({name: column.type for name, column in dataset.columns.items()})


def layout(dataset: BatchedDataset) -> str:
    """What a reader needs to make the same columns of them again."""
    return layout_of(arrow_schema(dataset), dataset.schema.to_json())


def records(frame: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Each row as Python values, with None for what is missing."""
    for batch in pa.Table.from_pandas(frame, preserve_index=False).to_batches(_RECORDS_AT_A_TIME):
        yield from batch.to_pylist()


def _date_form(column: BatchedColumn) -> Any:
    """The Arrow type that has a time of day, or a fraction of a second, only if some cell has one."""

    def are_whole(unit: str) -> bool:
        moments = (np.asarray(batch.drop_null()) for batch in column)
        return all((batch == batch.astype(f"datetime64[{unit}]")).all() for batch in moments)

    if column.type.tz is None and are_whole("D"):
        return pa.date32()
    return pa.timestamp("s", column.type.tz) if are_whole("s") else column.type


def _as_json(value: Any) -> Any:
    if isinstance(value, list | np.ndarray):
        return json.dumps(value.tolist() if isinstance(value, np.ndarray) else value, ensure_ascii=False, default=str)
    return value
