"""An Excel workbook of one sheet, in which text is never a formula."""

from pathlib import Path

import pandas as pd

from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.outputs.cells import iso_dates, lists_as_json, records
from scrapefit.errors import DataError

_MAX_ROWS, _MAX_COLUMNS, _MAX_CELL = 1_048_575, 16_384, 32_767
_FIRST_YEAR = 1900
_OPTIONS = {
    "strings_to_formulas": False,
    "strings_to_urls": False,
    "constant_memory": True,
    "remove_timezone": True,
    "default_date_format": "yyyy-mm-dd",
    "nan_inf_to_errors": True,
}


def write_xlsx(dataset: Dataset, path: Path) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    frame = lists_as_json(dataset.frame)
    for name, column in frame.items():
        if column.dtype.kind == "M" and (column.dt.year < _FIRST_YEAR).any():
            frame[name] = iso_dates(column)
    _require_room(frame)
    try:
        with Workbook(path, _OPTIONS) as book:
            sheet = book.add_worksheet("dataset")
            # Left to itself, the library takes `{=...}` for an array formula.
            sheet.add_write_handler(str, type(sheet).write_string)
            sheet.write_row(0, 0, list(map(str, frame.columns)), book.add_format({"bold": True}))
            for number, record in enumerate(records(frame), 1):
                sheet.write_row(number, 0, list(record.values()))
    except FileCreateError as error:
        raise OSError(str(error)) from error


def _require_room(frame: pd.DataFrame) -> None:
    has_long_cell = any((frame[name].str.len() > _MAX_CELL).any() for name in frame.select_dtypes("str"))
    if len(frame) > _MAX_ROWS or len(frame.columns) > _MAX_COLUMNS or has_long_cell:
        limits = f"{_MAX_ROWS:,} rows, {_MAX_COLUMNS:,} columns and {_MAX_CELL:,} characters in a cell"
        raise DataError(f"Excel holds at most {limits}; take xlsx out of `dataset.formats`.")
