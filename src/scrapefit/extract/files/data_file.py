"""CSV, TSV, Excel, Parquet, SQLite, JSON and ZIP files, as people save them. The content says which, not the name."""

import codecs
import re
from collections.abc import Sequence
from typing import Any

from scrapefit.errors import PageError
from scrapefit.extract.files.zipped import is_zip, read_zip
from scrapefit.extract.json_data import flattened, parse_json
from scrapefit.extract.rows import Rows
from scrapefit.extract.tables.table import find_tables
from scrapefit.page.page import Page
from scrapefit.page.payload import Payload, Unreadable

MAX_DATA_BYTES = 2_000_000_000

_MARKUP = re.compile(r"\s*<(?:[!?]|(?:html|head|meta|body|table|style|div|link|title|script|h\d|p)\b)", re.IGNORECASE)
_COMMENTS = r"(?:\s++|(?://|#)[^\r\n]*+|/\*(?s:.*?)\*/)*+"
_JSON_START = re.compile(_COMMENTS + r'(?=\{\s*["}]|\[\s*[\[{\]])')


def read_data_file(
    payload: Payload, encoding: str | None = None, *, sheets: Sequence[str] = (), members: Sequence[str] = ()
) -> Rows:
    """`sheets` counts only for a workbook and `members` for a ZIP file, since one job's links may lead to both."""
    if not is_zip(payload.body):
        return _read_one(payload, encoding, sheets)
    return read_zip(
        payload.body, members, encoding, lambda body: _read_one(Payload(body, payload.url), encoding, sheets)
    )


def _read_one(payload: Payload, encoding: str | None, sheets: Sequence[str]) -> Rows:
    # The readers import Arrow, which a crawl of JSON files can do without.
    body = payload.body
    if body.startswith(b"PAR1"):
        from scrapefit.extract.files.parquet import read_parquet

        return read_parquet(body)
    if body.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from scrapefit.extract.files.workbook import read_workbook

        return read_workbook(body, sheets)
    if body.startswith(b"SQLite format 3\0"):
        from scrapefit.extract.files.sqlite import read_sqlite

        return read_sqlite(body)
    if body.startswith(codecs.BOM_UTF8 + b'"'):
        from scrapefit.extract.files.written import read_written_csv

        if rows := read_written_csv(body):
            return rows
    taken_for, text = payload.decode(encoding)
    if _MARKUP.match(text):
        return _only_table(Page(payload, encoding=encoding))
    if start := _JSON_START.match(text):
        return _json_records(text[start.end() :])
    from scrapefit.extract.files.delimited import read_delimited

    rows = read_delimited(_as_utf8(body, text, taken_for))
    # The code pages of one byte a letter cannot be told apart: `£` in one is `Ł` in another.
    is_guessed = not encoding and "charset" not in payload.content_type.lower()
    if is_guessed and len(text) == len(body) and not text.isascii():
        rows.notes.append(f"The file's encoding was taken to be {taken_for}. If letters look wrong, set `encoding`.")
    return rows


def _as_utf8(body: bytes, text: str, encoding: str) -> bytes:
    """Most files are UTF-8 already, and encoding a large one again takes longer than splitting it."""
    is_unchanged = (encoding == "utf-8" and "\ufffd" not in text) or (text.isascii() and len(text) == len(body))
    return body.removeprefix(codecs.BOM_UTF8) if is_unchanged else text.encode()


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
        _require_one_record(items)
        items = [items]
    if items and '"_url": ' in lines[0]:
        from scrapefit.extract.files.written import read_written_records

        if rows := read_written_records(lines[0], items):
            return rows
    return Rows.from_records([flattened(item) for item in items])


def _require_one_record(record: dict[str, Any]) -> None:
    for key, value in record.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            raise PageError(f"this JSON is not a list of records; say where they are, as in `rows: $.{key}`")


def _json_line(number: int, line: str) -> Any:
    try:
        return parse_json(line)
    except Unreadable as error:
        raise Unreadable(f"record {number}: {error}") from None
