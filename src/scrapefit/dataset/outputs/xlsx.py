"""An Excel workbook, in which text is never a formula. What Excel would change is written as text."""

import math
from datetime import datetime
from pathlib import Path
from typing import Any

import pandas as pd

from scrapefit.dataset.batches.dataset import BatchedDataset
from scrapefit.dataset.outputs.cells import iso_dates, layout, lists_as_json, records
from scrapefit.errors import DataError
from scrapefit.extract.files.written import LAYOUT_NAME
from scrapefit.memory import Need

_MAX_ROWS, _MAX_COLUMNS, _MAX_CELL = 1_048_575, 16_384, 32_767
_MAX_DIGITS = 15
_FIRST_DATE = pd.Timestamp("1900-03-01")  # before it, Excel's calendar is wrong or absent
_OPTIONS = {"constant_memory": True, "remove_timezone": True}
_TOO_LARGE = (
    f"Excel holds at most {_MAX_ROWS:,} rows, {_MAX_COLUMNS:,} columns and {_MAX_CELL:,} characters in a cell; "
    "take xlsx out of `dataset.formats`."
)
_NEED = Need(step="The Excel file", copies=2, advice="Take xlsx out of `dataset.formats`.")


class _AllDigits(float):
    """XlsxWriter formats a number with 16 digits, where some need 17."""

    def __format__(self, _: str) -> str:
        return float.__repr__(self)


def write_xlsx(dataset: BatchedDataset, path: Path) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    if dataset.row_count > _MAX_ROWS or len(dataset.columns) > _MAX_COLUMNS:
        raise DataError(_TOO_LARGE)
    frame = lists_as_json(dataset.whole(_NEED).frame)
    if _has_long_cell(frame):
        raise DataError(_TOO_LARGE)
    for name, column in frame.items():
        frame[name] = _as_excel_keeps(column)
    try:
        with Workbook(path, _OPTIONS) as book:
            sheet = _sheet_with_header(book, "dataset", frame)
            date_formats = [book.add_format({"num_format": _date_format(column)}) for _, column in frame.items()]
            for row, record in enumerate(records(frame), 1):
                for at, value in enumerate(record.values()):
                    _write_cell(sheet, row, at, value, date_formats[at])

            hidden, text = _sheet_with_header(book, LAYOUT_NAME, frame), layout(dataset)
            hidden.hide()
            for row, start in enumerate(range(0, len(text), _MAX_CELL), 1):
                hidden.write_string(row, 0, text[start : start + _MAX_CELL])
    except FileCreateError as error:
        raise OSError(str(error)) from error


def _as_excel_keeps(column: pd.Series) -> Any:
    if column.dtype.kind == "M":
        clock = column.dropna().dt.tz_localize(None)
        if (clock < _FIRST_DATE).any() or (clock.dt.microsecond % 1000).any() or str(column.dt.tz or "UTC") != "UTC":
            return iso_dates(column)
    if column.dtype.kind in "iu" and (column.astype("float64").abs() >= 10**_MAX_DIGITS).any():
        return column.astype("string")
    return column


def _date_format(column: pd.Series) -> str:
    has_times = column.dtype.kind == "M" and not column.equals(column.dt.normalize())
    return "yyyy-mm-dd hh:mm:ss" if has_times else "yyyy-mm-dd"


def _sheet_with_header(book: Any, name: str, frame: pd.DataFrame) -> Any:
    sheet, bold = book.add_worksheet(name), book.add_format({"bold": True})
    for at, column_name in enumerate(frame.columns):
        sheet.write_string(0, at, str(column_name), bold)
    return sheet


def _write_cell(sheet: Any, row: int, column: int, value: Any, date_format: Any) -> None:
    if isinstance(value, bool):
        sheet.write_boolean(row, column, value)
    elif isinstance(value, int | float) and math.isfinite(value):
        sheet.write_number(row, column, _AllDigits(value))
    elif isinstance(value, datetime):
        sheet.write_datetime(row, column, value, date_format)
    elif value is not None:
        sheet.write_string(row, column, str(value))


def _has_long_cell(frame: pd.DataFrame) -> bool:
    texts = frame.select_dtypes(["str", "object", "category"])
    return any((column.astype("str").str.len() > _MAX_CELL).any() for _, column in texts.items())
