"""A dataset's files. Parquet and JSON Lines are exact; CSV and Excel are for spreadsheets."""

import json
import sqlite3
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from scrapefit.atomic import replacing
from scrapefit.dataset.dataset import ATTRS_KEY
from scrapefit.dataset.typing.arrow import TEXT, from_series, to_pandas
from scrapefit.errors import DataError
from scrapefit.extract.files.data_file import SCHEMA_KEY
from scrapefit.extract.rows import free_name

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_CELL = 1_048_575, 16_384, 32_767
_BATCH = 100_000


def write_dataset(frame: pd.DataFrame, stem: Path, formats: Iterable[str]) -> list[Path]:
    """No file is replaced until all of them are written."""
    paths = {name: stem.with_name(f"{stem.name}.{name}") for name in formats}
    with ExitStack() as drafts:
        for name, path in paths.items():
            _WRITERS[name](frame, drafts.enter_context(replacing(path)))
    return list(paths.values())


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    with replacing(path) as draft:
        _csv(frame, draft)


def spreadsheet_safe(frame: pd.DataFrame) -> pd.DataFrame:
    """Lists become JSON, and text that a spreadsheet would run as a formula gets a leading apostrophe."""
    safe = _flat(frame)
    for name in safe.columns:
        if not (pd.api.types.is_numeric_dtype(safe[name]) or safe[name].dtype.kind == "M"):
            values = from_series(safe[name].astype("str") if safe[name].dtype == "category" else safe[name])
            safe[name] = to_pandas(_defused(values) if values.type == TEXT else values)
    return safe.rename(columns=lambda name: f"'{name}" if str(name).startswith(_FORMULA_STARTS) else name)


def _defused(texts: Any) -> Any:
    risky = pc.is_in(pc.utf8_slice_codeunits(texts, 0, 1), pa.array(_FORMULA_STARTS, TEXT))
    return pc.if_else(risky, pc.utf8_replace_slice(texts, 0, 0, "'"), texts) if pc.any(risky).as_py() else texts


def _flat(frame: pd.DataFrame) -> pd.DataFrame:
    def as_json(value: Any) -> Any:
        is_list = isinstance(value, list | np.ndarray)
        return json.dumps(list(value), ensure_ascii=False, default=str) if is_list else value

    flat = frame.copy(deep=False)
    for name in flat.columns[flat.dtypes == np.dtype(object)]:
        flat[name] = flat[name].map(as_json)
    return flat


def _iso_dates(frame: pd.DataFrame) -> pd.DataFrame:
    """Dates as ISO text, with a time of day only in the columns that have one."""
    dated = frame.copy(deep=False)
    for name in (name for name in frame.columns if frame[name].dtype.kind == "M"):
        stamps = frame[name].dropna()
        array = from_series(frame[name])
        if stamps.dt.tz is None and stamps.equals(stamps.dt.normalize()):
            array = array.cast(pa.date32())
        elif not stamps.dt.microsecond.any():
            array = array.cast(pa.timestamp("s", array.type.tz), safe=False)
        dated[name] = to_pandas(array.cast(TEXT))
    return dated


def _parquet(frame: pd.DataFrame, path: Path) -> None:
    table = pa.Table.from_pandas(frame, preserve_index=False)
    metadata = {**table.schema.metadata, SCHEMA_KEY: frame.attrs.get(ATTRS_KEY, "")}
    pq.write_table(table.replace_schema_metadata(metadata), path, compression="zstd", row_group_size=4 * _BATCH)


def _csv(frame: pd.DataFrame, path: Path) -> None:
    table = pa.Table.from_pandas(_iso_dates(spreadsheet_safe(frame)), preserve_index=False)
    with path.open("wb") as file:
        file.write(b"\xef\xbb\xbf")  # without this mark, Excel garbles Korean and accents
        pyarrow.csv.write_csv(table, file)


def _jsonl(frame: pd.DataFrame, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for batch in pa.Table.from_pandas(_iso_dates(frame), preserve_index=False).to_batches(_BATCH):
            file.writelines(json.dumps(row, ensure_ascii=False, default=str) + "\n" for row in batch.to_pylist())


def _xlsx(frame: pd.DataFrame, path: Path) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    flat = _flat(frame)
    for name in [name for name in flat if flat[name].dtype.kind == "M" and (flat[name].dt.year < 1900).any()]:
        flat[name] = _iso_dates(flat[[name]])[name]  # Excel has no dates before 1900
    longest = max((flat[name].str.len().fillna(0).max() for name in flat.select_dtypes("str")), default=0)
    if len(flat) > _EXCEL_ROWS or flat.shape[1] > _EXCEL_COLUMNS or longest > _EXCEL_CELL:
        limits = f"{_EXCEL_ROWS:,} rows, {_EXCEL_COLUMNS:,} columns and {_EXCEL_CELL:,} characters in a cell"
        raise DataError(f"Excel holds at most {limits}; take xlsx out of `dataset.formats`.")
    options = {"strings_to_formulas": False, "strings_to_urls": False, "constant_memory": True, "remove_timezone": True}
    try:
        with Workbook(path, {**options, "default_date_format": "yyyy-mm-dd", "nan_inf_to_errors": True}) as book:
            sheet = book.add_worksheet("dataset")
            # Left to itself, the library takes `{=...}` for an array formula.
            sheet.add_write_handler(str, type(sheet).write_string)
            sheet.write_row(0, 0, list(map(str, flat.columns)), book.add_format({"bold": True}))
            batches = pa.Table.from_pandas(flat, preserve_index=False).to_batches(_BATCH)
            for number, row in enumerate((row for batch in batches for row in batch.to_pylist()), 1):
                sheet.write_row(number, 0, list(row.values()))
    except FileCreateError as error:
        raise OSError(str(error)) from error


def _sqlite(frame: pd.DataFrame, path: Path) -> None:
    names: dict[str, str] = {}
    for name in frame.columns:  # SQLite takes `Name` and `name` for one column
        unique = free_name(name.lower(), names)
        names[unique] = name + unique[len(name.lower()) :]
    try:
        with closing(sqlite3.connect(path)) as database:
            table = _iso_dates(_flat(frame)).set_axis(list(names.values()), axis=1)
            table.to_sql("dataset", database, index=False, chunksize=_BATCH)
    except (sqlite3.Error, pd.errors.DatabaseError) as error:
        raise OSError(str(error)) from error


_WRITERS: dict[str, Callable[[pd.DataFrame, Path], None]] = {
    "parquet": _parquet,
    "csv": _csv,
    "jsonl": _jsonl,
    "xlsx": _xlsx,
    "sqlite": _sqlite,
}
