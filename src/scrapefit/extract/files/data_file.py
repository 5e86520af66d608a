"""CSV, TSV, Excel, Parquet and JSON Lines files, as people save them. The content says which it is, not the name."""

import io
import re
import zipfile
from typing import Any

from scrapefit.errors import PageError
from scrapefit.extract.json_data import flattened, parse_json
from scrapefit.extract.rows import Rows, column_names
from scrapefit.extract.tables.table import find_tables
from scrapefit.page.page import Page
from scrapefit.page.payload import Payload, TooLarge, Unreadable

MAX_DATA_BYTES = 2_000_000_000
MAX_SHEET_BYTES = 1_000_000_000  # a workbook's XML, unzipped
SCHEMA_KEY = b"scrapefit"

_MARKUP = re.compile(r"\s*<(?:[!?]|(?:html|head|meta|body|table|style|div|link|title|script|h\d|p)\b)", re.IGNORECASE)
_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*[\[{\]])')


def read_data_file(payload: Payload, encoding: str | None = None) -> Rows:
    if payload.body.startswith(b"PAR1"):
        return _parquet(payload.body)
    if payload.body.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _workbook(payload.body)
    _, text = payload.decode(encoding)
    if _MARKUP.match(text):
        return _only_table(Page(payload, encoding=encoding))
    if _JSON.match(text):
        return _json_records(text)
    from scrapefit.extract.files.delimited import read_delimited

    return read_delimited(text)


def _parquet(body: bytes) -> Rows:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        table = pq.ParquetFile(pa.BufferReader(body)).read()
    except (pa.ArrowException, OSError) as error:
        raise Unreadable(f"the Parquet file is damaged: {error}") from None
    columns = dict(zip(column_names(table.column_names), table.columns, strict=True))
    columns.pop("__index_level_0__", None)
    schema = (table.schema.metadata or {}).get(SCHEMA_KEY)
    return Rows(columns, table.num_rows, schema=schema and schema.decode())


def _workbook(body: bytes) -> Rows:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    from scrapefit.extract.files.sheet import sheet_rows

    try:
        if (
            body.startswith(b"PK")
            and sum(f.file_size for f in zipfile.ZipFile(io.BytesIO(body)).filelist) > MAX_SHEET_BYTES
        ):
            raise TooLarge(MAX_SHEET_BYTES)
        book = CalamineWorkbook.from_filelike(io.BytesIO(body))
        shown = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        has_merges = b"opendocument" not in body[:200]
        sheets = [
            sheet for name in shown if (sheet := book.get_sheet_by_name(name, load_merged_cells=has_merges)).height
        ]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise Unreadable(f"this is not a workbook that can be read: {error}") from None
    if not sheets:
        raise Unreadable("the workbook is empty")
    # A cover or a page of notes often comes before the data.
    sheet = next((sheet for sheet in sheets if sheet.width > 1 and sheet.height > 2), sheets[0])
    rows = sheet_rows(_unmerged(sheet))
    if others := [other.name for other in sheets if other is not sheet]:
        rows.notes.append(f"Only the sheet {sheet.name!r} was read, not {', '.join(map(repr, others))}.")
    return rows


def _unmerged(sheet: Any) -> list[list[Any]]:
    """A merged cell's value belongs to all that it covers, unless it is a title, alone on its line."""
    lines: list[list[Any]] = sheet.to_python()
    top, left = sheet.start
    for (first, start), (last, end) in sheet.merged_cell_ranges or ():
        if not (0 <= first - top < len(lines) and 0 <= start - left < sheet.width):
            continue
        origin, covered = lines[first - top], slice(start - left, end - left + 1)
        if start == end or sum(cell != "" for cell in origin) > 1:
            for line in lines[first - top : last - top + 1]:
                line[covered] = [origin[start - left]] * len(line[covered])
    return lines


def _only_table(page: Page) -> Rows:
    """Korean portals serve an HTML table under the name of an Excel file."""
    tables = [table.rows for table in find_tables(page, "table") if table.rows.count]
    wide = [rows for rows in tables if len(rows.data_names) > 1 and rows.count > 1] or tables
    if len(wide) != 1:
        raise PageError(
            f"this is a web page with {len(wide)} tables, not a data file. "
            "Say what to take with `table`, `rows` or `pairs`; `scrapefit init` suggests a job"
        )
    wide[0].lang = page.lang
    return wide[0]


def _json_records(text: str) -> Rows:
    lines = [line for line in re.split("[\r\n]+", text) if line.strip()]
    if len(lines) > 1 and all(line.strip().startswith("{") and line.strip().endswith("}") for line in lines[:2]):
        items = [_json_line(number, line) for number, line in enumerate(lines, 1)]
    elif not isinstance(items := parse_json(text), list):
        arrays = [
            key for key, value in items.items() if isinstance(value, list) and value and isinstance(value[0], dict)
        ]
        if arrays:
            raise PageError(f"this JSON is not a list of records; say where they are, as in `rows: $.{arrays[0]}`")
        items = [items]
    return Rows.from_records([flattened(item) for item in items])


def _json_line(number: int, line: str) -> Any:
    try:
        return parse_json(line)
    except Unreadable as error:
        raise Unreadable(f"record {number}: {error}") from None
