"""The files that scrapefit writes, read back as the values that they were written from.

They need none of the guesswork of other files, which could only do harm: no title, footnote or totals row is looked
for, `1.619` is not a German 1619, and text stays text. A workbook and an SQLite file hold their `layout`. CSV and JSON
Lines have no place for one, so they are known by how they are written.
"""

import base64
import codecs
import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from scrapefit.extract.rows import Rows

SCHEMA_KEY = b"scrapefit"  # in an Arrow schema's metadata
LAYOUT_NAME = "_scrapefit"  # the hidden sheet, or the table, that holds the layout
# CSV text that starts so gets one more apostrophe, lest a spreadsheet run it.
FORMULA_START = r"'*[-=+@\t\r]"
LARGEST_BLOCK = 2**31 - 1  # that Arrow reads a CSV file in

_TEXT = pa.large_string()
_QUOTED_HEADER = re.compile(codecs.BOM_UTF8 + rb'(?:"[^"]*+")++(?:,(?:"[^"]*+")++)*+\n')
_DAY, _TIME = r"\d{4}-\d\d-\d\d", r" \d\d:\d\d:\d\d(\.\d+)?"
_DATE_FORMS = {
    f"^{_DAY}({_TIME})?$": pa.timestamp("us"),
    rf"^{_DAY}{_TIME}(Z|[-+]\d\d:?\d\d)$": pa.timestamp("us", "UTC"),
}


def layout_of(arrow_schema: Any, schema: str) -> str:
    """The columns' Arrow types and the dataset's schema, as one text."""
    return base64.b64encode(arrow_schema.with_metadata({SCHEMA_KEY: schema}).serialize()).decode()


def read_with_layout(layout: str, columns: Sequence[Sequence[Any]]) -> Rows | None:
    """None if the file has since been edited so that the layout no longer fits."""
    try:
        fields = pa.ipc.read_schema(pa.py_buffer(base64.b64decode(layout)))
        typed = {field.name: _as_type(cells, field.type) for field, cells in zip(fields, columns, strict=True)}
        schema = fields.metadata[SCHEMA_KEY].decode()
    except (pa.ArrowException, ValueError, TypeError, LookupError, OSError):
        return None
    return Rows(typed, len(columns[0]), schema=schema, settled_text=text_columns(typed))


def read_written_csv(body: bytes) -> Rows | None:
    """Ours has a byte order mark, and quotes around all text and nothing else. None for any other CSV."""
    if not (header := _QUOTED_HEADER.match(body)):
        return None
    try:
        names = pyarrow.csv.read_csv(pa.BufferReader(header[0])).column_names
        texts = _csv_texts(body, names, missing=[""])
        # Arrow does not say which cells had quotes, but it takes only a bare one for a missing value.
        firsts = [first for column in texts for first in column.drop_null()[:1].to_pylist()]
        unless_bare = _csv_texts(body, names, missing=["", *firsts])
        columns = [
            _bare_values(column) if probe.null_count > column.null_count else _quoted_values(column)
            for column, probe in zip(texts, unless_bare, strict=True)
        ]
    except (pa.ArrowException, UnicodeDecodeError):
        return None
    names = [re.sub(f"^'({FORMULA_START})", r"\1", name) for name in names]
    if "" in names or len(set(names)) < len(names):
        return None
    return _rows(dict(zip(names, columns, strict=True)), len(texts[0]))


def read_written_records(first_line: str, records: Sequence[Any]) -> Rows | None:
    """Our JSON Lines have `_url`, and the same keys in every record. None for any others."""
    first = records[0]
    if not isinstance(first, dict) or "_url" not in first or first_line != json.dumps(first, ensure_ascii=False):
        return None
    if not all(isinstance(record, dict) and record.keys() == first.keys() for record in records):
        return None
    try:
        columns = {name: _with_dates(pa.array([record[name] for record in records])) for name in first}
    except (pa.ArrowException, OverflowError, UnicodeEncodeError):
        return None
    return None if any(pa.types.is_struct(column.type) for column in columns.values()) else _rows(columns, len(records))


def with_plain_decimals(column: Any) -> Any:
    """For a CSV of ours that pandas or a spreadsheet has saved again: `1.619` is still the number that it was."""
    if isinstance(column, list) or not _all_match(column, r"^(-?(0|[1-9]\d{0,14})(\.\d+)?)?$"):
        return column
    if not pc.any(pc.match_substring(column, ".")).as_py():
        return column
    return pc.if_else(pc.equal(column, ""), None, column).cast(pa.float64())


def text_columns(columns: Mapping[str, Any]) -> list[str]:
    def holds_text(arrow_type: Any) -> bool:
        return (arrow_type.value_type if _is_list(arrow_type) else arrow_type) in (pa.string(), _TEXT)

    return [name for name, column in columns.items() if holds_text(column.type) and not name.startswith("_")]


def _rows(columns: dict[str, Any], count: int) -> Rows:
    # Other programs can write the same kind of CSV, and their text may well be prices. Only ours has `_url`.
    return Rows(columns, count, settled_text=text_columns(columns) if "_url" in columns else [])


def _as_type(cells: Sequence[Any], arrow_type: Any) -> Any:
    if _is_list(arrow_type):
        return pa.array([cell and json.loads(cell) for cell in cells]).cast(pa.large_list(arrow_type.value_type))
    if pa.types.is_dictionary(arrow_type):
        return _as_type(cells, _TEXT).dictionary_encode()
    if len(set(map(type, cells)) - {type(None)}) > 1:
        cells = [None if cell is None else str(cell) for cell in cells]
    return pa.array(cells).cast(arrow_type)


def _csv_texts(body: bytes, names: list[str], *, missing: list[str]) -> list[Any]:
    table = pyarrow.csv.read_csv(
        pa.BufferReader(body),
        pyarrow.csv.ReadOptions(block_size=LARGEST_BLOCK if b"\r" in body else 1 << 24),  # lest it halve a `\r\n`
        pyarrow.csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=len(names) > 1),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, _TEXT),
            null_values=missing,
            strings_can_be_null=True,
            quoted_strings_can_be_null=False,
        ),
    )
    return list(table.columns)


def _bare_values(texts: Any) -> Any:
    for arrow_type in (pa.int64(), pa.float64()):
        with suppress(pa.ArrowInvalid):
            texts.drop_null()[:100].cast(arrow_type)  # Arrow is slow to fail on a long column
            return texts.cast(arrow_type)
    return texts.cast(pa.bool_())


def _quoted_values(texts: Any) -> Any:
    if _all_match(texts, r"(?s)^\[.*\]$"):
        with suppress(ValueError, pa.ArrowException, OverflowError, RecursionError):
            lists = pa.array([text and json.loads(text) for text in texts.to_pylist()])
            if not pa.types.is_nested(lists.type.value_type):  # deeper JSON is kept as text in a dataset
                return _with_dates(lists)
    if pc.any(pc.starts_with(texts, "'")).as_py():
        texts = pc.replace_substring_regex(texts, f"^'({FORMULA_START})", r"\1", max_replacements=1)
    return _with_dates(texts)


def _with_dates(values: Any) -> Any:
    """Dates in the very form in which they are written, alone or in lists."""
    if _is_list(values.type):
        return values.cast(pa.large_list(_with_dates(values.flatten()).type))
    for form, arrow_type in _DATE_FORMS.items():
        if values.type in (pa.string(), _TEXT) and _all_match(values, form):
            with suppress(pa.ArrowInvalid):
                return values.cast(arrow_type)
    return values


def _all_match(texts: Any, pattern: str) -> bool:
    filled = texts.drop_null()
    return all(pc.all(pc.match_substring_regex(part, pattern)).as_py() for part in (filled[:1], filled))


def _is_list(arrow_type: Any) -> bool:
    return bool(pa.types.is_list(arrow_type) or pa.types.is_large_list(arrow_type))
