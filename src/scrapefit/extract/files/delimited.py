"""CSV and its relatives."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from scrapefit.extract.files.sheet import HEAD_LINES, data_rows, find_header
from scrapefit.extract.files.written import with_plain_decimals
from scrapefit.extract.rows import MAX_COLUMNS, Rows
from scrapefit.page.payload import Unreadable
from scrapefit.phrases import counted

_DELIMITERS = "\t;,|"  # a tie goes to the first: commas also stand inside numbers
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\r?\n')
_HEAD_CHARACTERS = 1 << 20


def read_delimited(text: str) -> Rows:
    hint = _EXCEL_HINT.match(text)
    text = text[hint.end() :] if hint else text
    if len(text) > csv.field_size_limit():
        csv.field_size_limit(len(text))  # the module has no limit for one reader
    head = text[:_HEAD_CHARACTERS]
    delimiter = hint[1] if hint else max(_DELIMITERS, key=lambda candidate: _regularity(_head_lines(head, candidate)))
    lines = _head_lines(head, delimiter)
    start, header = find_header(lines, prose=_sentences(head) if delimiter == "," else ())
    if len(header or ()) == 1:
        delimiter = "\x1f"  # one column, whose commas are decimal marks
    width = len(header or lines[start])
    if width > MAX_COLUMNS:
        raise Unreadable(f"the file has more than {MAX_COLUMNS:,} columns, the limit")
    stream = io.StringIO(head, newline="")
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True)
    for _ in islice(reader, start):
        pass
    body = text[stream.tell() :]
    columns = _quickly(body, delimiter, width) or _irregular(body, delimiter, width, reader.line_num)
    rows = data_rows(header, [pc.ascii_trim_whitespace(column) for column in columns])
    if width > 1 and _spans_lines(columns, body) and (bare := _regular(body, delimiter, width, quotes=False)):
        rows.notes.append(
            f"Quotes join {len(bare[0]):,} lines into {counted(len(columns[0]))}, though each line could be a row. "
            "If they are only part of the text, put each such value in quotes, with its own quotes doubled."
        )
    if delimiter == "," and "_url" in rows.columns:
        rows.columns = {name: with_plain_decimals(column) for name, column in rows.columns.items()}
    return rows


def _head_lines(head: str, delimiter: str, *, trimmed: bool = True) -> list[list[str]]:
    reader = csv.reader(io.StringIO(head, newline=""), delimiter=delimiter, skipinitialspace=trimmed)
    return list(islice(reader, HEAD_LINES))


def _sentences(head: str) -> set[int]:
    """The first lines that have a space after each comma and read as a title, above lines that have no such spaces."""
    found: set[int] = set()
    for number, line in enumerate(_head_lines(head, ",", trimmed=False)):
        cells = [cell for cell in line if cell.strip()]
        if not all(cell.startswith(" ") for cell in cells[1:]):
            return found
        if any(len(cell.split()) > 2 or any(map(str.isdigit, cell)) for cell in cells):
            found.add(number)
    return set()


def _regularity(lines: list[list[str]]) -> float:
    """The share of lines that split into the same number of fields, header included."""
    widths = [len(line) for line in lines if line]
    counts = Counter(width for width in widths if width > 1)
    if not counts:
        return 0
    width, count = max(counts.items(), key=lambda item: (item[1], item[0]))
    first = next(line for line in lines if len(line) == width)
    only_splits_numbers = widths[0] == 1 and width == 2 and all(cell.strip("-. ").isdigit() for cell in first)
    return -1 if only_splits_numbers else count / len(widths)


def _quickly(body: str, delimiter: str, width: int) -> list[Any] | None:
    """Arrow reads many times faster than `csv`, but it lets an open quote swallow the lines up to the next one."""
    columns = _regular(body, delimiter, width)
    if '"' not in body:
        return columns
    has_odd_quotes = body.count('"') % 2 or f'{delimiter} "' in body
    if columns and delimiter != "\t" and not has_odd_quotes and not _spans_lines(columns, body):
        return columns
    if _is_well_quoted(body, delimiter):
        return columns
    # Plain TSV has no quoting, so there such quotes are part of the text.
    return _regular(body, delimiter, width, quotes=False) if delimiter == "\t" else None


def _is_well_quoted(body: str, delimiter: str) -> bool:
    """Every quote that opens a value closes at the end of one."""
    ends = rf"\x{{{ord(delimiter):x}}}\r\n"
    value = rf'(?:"(?:[^"]|"")*"| *(?:[^" {ends}][^{ends}]*)?)'
    return bool(pc.match_substring_regex(pa.scalar(body, pa.large_string()), rf"^(?:{value}[{ends}])*{value}$").as_py())


def _spans_lines(columns: list[Any], body: str) -> bool:
    if '"' not in body:
        return False
    line_end = "\n" if "\n" in body else "\r"
    lines = body.count(line_end) if body.endswith(line_end) else body.count(line_end) + 1
    return len(columns[0]) < lines


def _regular(body: str, delimiter: str, width: int, *, quotes: bool = True) -> list[Any] | None:
    """None unless all the lines are alike."""
    names = [str(at) for at in range(width)]
    try:
        return pyarrow.csv.read_csv(
            pa.BufferReader(body.encode()),
            pyarrow.csv.ReadOptions(column_names=names, block_size=1 << 24),
            pyarrow.csv.ParseOptions(
                delimiter=delimiter,
                quote_char='"' if quotes else False,
                newlines_in_values=True,
                ignore_empty_lines=False,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        ).columns
    except pa.ArrowInvalid:
        return None


def _irregular(body: str, delimiter: str, width: int, lines_before: int) -> list[Any]:
    reader = csv.reader(io.StringIO(body, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)
    lines, begun = [], 0
    try:
        for line in reader:
            if "".join(line[width:]).strip():
                raise csv.Error(f"it has {len(line)} fields where the header has {width}")
            lines.append(line[:width] + [""] * (width - len(line)))
            begun = reader.line_num
    except csv.Error as error:
        advice = f"A value that holds {delimiter!r} or a quote must stand in quotes"
        raise Unreadable(f"line {lines_before + begun + 1} cannot be read: {error}. {advice}") from None
    return [pa.array(column, pa.large_string()) for column in zip(*lines, strict=True)]
