"""CSV and its relatives."""

import csv
import io
import re
from collections import Counter
from functools import cached_property, reduce
from itertools import islice
from typing import Any, TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from scrapefit.extract.files.sheet import HEAD_LINES, data_rows, find_header
from scrapefit.extract.files.written import LARGEST_BLOCK, with_plain_decimals
from scrapefit.extract.rows import MAX_COLUMNS, Rows
from scrapefit.extract.threads import map_columns
from scrapefit.page.payload import Unreadable
from scrapefit.phrases import counted

_DELIMITERS = "\t;,|"  # a tie goes to the first: commas also stand inside numbers
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\r?\n')
_HINT_BYTES, _HEAD_BYTES = 16, 1 << 21
_CACHED_BYTES = 1 << 18  # that the processor's cache holds
_BLOCK_BYTES = 1 << 20  # that Arrow gives one core at a time


class _Body:
    """The bytes under the header."""

    def __init__(self, utf8: memoryview) -> None:
        self.utf8 = utf8
        self._bytes = np.frombuffer(utf8, np.uint8)
        self.quotes = self.count('"')

    def __str__(self) -> str:
        return str(self.utf8, "utf-8")

    def count(self, text: str) -> int:
        """Ten times as quick as `bytes.count`."""
        wanted, count = text.encode(), 0
        places = len(self._bytes) - len(wanted) + 1
        for start in range(0, places, _CACHED_BYTES):
            end = min(start + _CACHED_BYTES, places)
            matches = (self._bytes[start + at : end + at] == byte for at, byte in enumerate(wanted))
            count += int(np.count_nonzero(reduce(np.logical_and, matches)))
        return count

    @cached_property
    def _lines(self) -> int:
        for line_end in "\n\r":
            if ends := self.count(line_end):
                return ends if self._bytes[-1] == ord(line_end) else ends + 1
        return 1

    def has_values_across_lines(self, columns: list[Any]) -> bool:
        return bool(self.quotes) and len(columns[0]) < self._lines


def read_delimited(utf8: bytes) -> Rows:
    if len(utf8) > csv.field_size_limit():
        csv.field_size_limit(len(utf8))  # the module has no limit for one reader
    hint = _EXCEL_HINT.match(utf8[:_HINT_BYTES].decode(errors="ignore"))  # a cut may go through a character
    content = memoryview(utf8)[len(hint[0].encode()) if hint else 0 :]
    head = io.TextIOWrapper(io.BytesIO(content[:_HEAD_BYTES]), "utf-8", errors="ignore", newline="")
    delimiter = hint[1] if hint else max(_DELIMITERS, key=lambda candidate: _regularity(_head_lines(head, candidate)))
    lines = _head_lines(head, delimiter)
    start, header = find_header(lines, prose=_sentences(head) if delimiter == "," else ())
    if len(header or ()) == 1:
        delimiter = "\x1f"  # one column, whose commas are decimal marks
    width = len(header or lines[start])
    if width > MAX_COLUMNS:
        raise Unreadable(f"the file has more than {MAX_COLUMNS:,} columns, the limit")
    head.seek(0)
    reader = csv.reader(head, delimiter=delimiter, skipinitialspace=True)
    for _ in islice(reader, start):
        pass
    head.seek(0)
    body = _Body(content[len("".join(islice(head, reader.line_num)).encode()) :])
    columns = _quickly(body, delimiter, width) or _irregular(body, delimiter, width, reader.line_num)
    rows = data_rows(header, map_columns(_trimmed, columns, rows=len(columns[0]) if columns else 0))
    may_be_joined = width > 1 and body.has_values_across_lines(columns)
    if may_be_joined and (bare := _regular(body, delimiter, width, quotes=False)):
        rows.notes.append(
            f"Quotes join {len(bare[0]):,} lines into {counted(len(columns[0]))}, though each line could be a row. "
            "If they are only part of the text, put each such value in quotes, with its own quotes doubled."
        )
    if delimiter == "," and "_url" in rows.columns:
        rows.columns = {name: with_plain_decimals(column) for name, column in rows.columns.items()}
    return rows


def _trimmed(column: Any) -> Any:
    if isinstance(column, pa.ChunkedArray):
        column = column.combine_chunks()
    may_have_spaces = np.frombuffer(column.buffers()[2], np.uint8).min(initial=255) <= ord(" ")
    return pc.ascii_trim_whitespace(column) if may_have_spaces else column


def _head_lines(head: TextIO, delimiter: str, *, trimmed: bool = True) -> list[list[str]]:
    head.seek(0)
    reader = csv.reader(head, delimiter=delimiter, skipinitialspace=trimmed)
    return list(islice(reader, HEAD_LINES))


def _sentences(head: TextIO) -> set[int]:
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


def _quickly(body: _Body, delimiter: str, width: int) -> list[Any] | None:
    """Arrow reads many times faster than `csv`, but it lets an open quote swallow the lines up to the next one."""
    columns = _regular(body, delimiter, width)
    if not body.quotes:
        return columns
    has_odd_quotes = body.quotes % 2 or body.count(f'{delimiter} "')
    if columns and delimiter != "\t" and not has_odd_quotes and not body.has_values_across_lines(columns):
        return columns
    if _is_well_quoted(str(body), delimiter):
        return columns
    # Plain TSV has no quoting, so there such quotes are part of the text.
    return _regular(body, delimiter, width, quotes=False) if delimiter == "\t" else None


def _is_well_quoted(body: str, delimiter: str) -> bool:
    """Every quote that opens a value closes at the end of one."""
    ends = rf"\x{{{ord(delimiter):x}}}\r\n"
    value = rf'(?:"(?:[^"]|"")*"| *(?:[^" {ends}][^{ends}]*)?)'
    return bool(pc.match_substring_regex(pa.scalar(body, pa.large_string()), rf"^(?:{value}[{ends}])*{value}$").as_py())


def _regular(body: _Body, delimiter: str, width: int, *, quotes: bool = True) -> list[Any] | None:
    """None unless all the lines are alike."""
    names = [str(at) for at in range(width)]
    parsing = pyarrow.csv.ParseOptions(
        delimiter=delimiter,
        quote_char='"' if quotes else False,
        newlines_in_values=quotes and body.quotes > 0,
        ignore_empty_lines=False,
    )
    as_text = pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False)

    def in_blocks_of(size: int) -> list[Any] | None:
        blocks = pyarrow.csv.ReadOptions(column_names=names, block_size=size)
        try:
            return list(pyarrow.csv.read_csv(pa.BufferReader(body.utf8), blocks, parsing, as_text).columns)
        except pa.ArrowInvalid:
            return None

    # A line may be longer than a block, and Arrow halves a value's `\r\n` where a block ends within it.
    if len(body.utf8) > _BLOCK_BYTES and (columns := in_blocks_of(_BLOCK_BYTES)):
        may_be_cut = body.has_values_across_lines(columns) and body.count("\r\n")
        if not may_be_cut:
            return columns
    return in_blocks_of(LARGEST_BLOCK)


def _irregular(body: _Body, delimiter: str, width: int, lines_before: int) -> list[Any]:
    reader = csv.reader(io.StringIO(str(body), newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)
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
