"""CSV and its relatives."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from scrapefit.extract.files.sheet import HEAD_LINES, data_rows, find_header
from scrapefit.extract.rows import Rows
from scrapefit.page.payload import Unreadable

MAX_COLUMNS = 20_000
_DELIMITERS = "\t;,|"  # a tie goes to the first: commas also stand inside numbers
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\r?\n')
_HEAD_CHARACTERS = 1 << 20


def read_delimited(text: str) -> Rows:
    hint = _EXCEL_HINT.match(text)
    text = text[hint.end() :] if hint else text
    head = text[:_HEAD_CHARACTERS]
    delimiter = hint[1] if hint else max(_DELIMITERS, key=lambda candidate: _regularity(_head_lines(head, candidate)))
    lines = _head_lines(head, delimiter)
    start, header = find_header(lines)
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
    columns = _regular(body, delimiter, width) or _irregular(body, delimiter, width, reader.line_num)
    return data_rows(header, [pc.ascii_trim_whitespace(column) for column in columns])


def _head_lines(head: str, delimiter: str) -> list[list[str]]:
    lines: list[list[str]] = []
    reader = csv.reader(io.StringIO(head, newline=""), delimiter=delimiter, skipinitialspace=True)
    with suppress(csv.Error):  # at a very long field; the lines before it are sample enough
        lines += islice(reader, HEAD_LINES)
    return lines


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


def _regular(body: str, delimiter: str, width: int) -> list[Any] | None:
    """Arrow reads many times faster than `csv`, but only files whose lines are all alike."""
    if body.count('"') % 2 or f'{delimiter} "' in body:
        return None
    names = [str(at) for at in range(width)]
    try:
        return pyarrow.csv.read_csv(
            pa.BufferReader(body.encode()),
            pyarrow.csv.ReadOptions(column_names=names, block_size=1 << 24),
            pyarrow.csv.ParseOptions(delimiter=delimiter, newlines_in_values=True, ignore_empty_lines=False),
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
