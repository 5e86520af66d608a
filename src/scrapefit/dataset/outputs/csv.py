"""CSV that is safe to open in a spreadsheet."""

import codecs
import re
from pathlib import Path
from typing import Any, BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from scrapefit.dataset.batches.dataset import BatchedDataset
from scrapefit.dataset.outputs.cells import dates_as_text, frames_with_text_dates, lists_as_json
from scrapefit.dataset.typing.arrow import TEXT, from_series, to_pandas
from scrapefit.extract.files.written import FORMULA_START


def write_csv(dataset: BatchedDataset, path: Path) -> None:
    with path.open("wb") as file:
        for frame in frames_with_text_dates(dataset):
            add_to_csv(frame, file)


def add_to_csv(frame: pd.DataFrame, file: BinaryIO) -> None:
    """An empty file gets the header first."""
    table = pa.Table.from_pandas(dates_as_text(spreadsheet_safe(frame)), preserve_index=False)
    is_empty = file.tell() == 0
    if is_empty:
        file.write(codecs.BOM_UTF8)  # without this mark, Excel garbles Korean and accents
    pyarrow.csv.write_csv(table, file, pyarrow.csv.WriteOptions(include_header=is_empty))


def spreadsheet_safe(frame: pd.DataFrame) -> pd.DataFrame:
    """Lists become JSON, and text that a spreadsheet would run as a formula gets a leading apostrophe."""
    safe = lists_as_json(frame)
    for name, column in safe.items():
        if pd.api.types.is_numeric_dtype(column) or column.dtype.kind == "M":
            continue
        values = from_series(column.astype("str") if column.dtype == "category" else column)
        safe[name] = to_pandas(_defused(values) if values.type == TEXT else values)
    return safe.rename(columns=lambda name: f"'{name}" if re.match(FORMULA_START, str(name)) else name)


def _defused(texts: Any) -> Any:
    is_risky = pc.match_substring_regex(texts, f"^{FORMULA_START}")
    if not pc.any(is_risky).as_py():
        return texts
    return pc.if_else(is_risky, pc.utf8_replace_slice(texts, 0, 0, "'"), texts)
