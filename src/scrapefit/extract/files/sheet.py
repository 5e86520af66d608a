"""The table within a spreadsheet's lines: below any title, and without blank rows, repeated headers or footnotes."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from scrapefit.column_names import TOTAL
from scrapefit.extract.rows import Column, Rows, column_names
from scrapefit.extract.tables.header import Line, header_height, header_names, names_its_columns
from scrapefit.extract.tables.totals import total_rows
from scrapefit.page.payload import Unreadable
from scrapefit.page.text import tidy
from scrapefit.values.hinted import Hinted

HEAD_LINES = 100


def find_header(lines: Sequence[Sequence[str]], prose: Container[int] = ()) -> tuple[int, list[str] | None]:
    """From a sheet's first lines: where its data starts, and its header if it has one.

    `prose` holds the numbers of the lines that were split at the commas of a sentence.
    """
    filled = {at: [tidy(cell) for cell in line] for at, line in enumerate(lines) if "".join(line).strip()}
    if not filled:
        raise Unreadable("the file has no rows")
    widths = Counter(map(_filled_cells, filled.values()))
    usual = max(widths, key=lambda width: (width * widths[width], width))
    numbers, body = list(filled), list(filled.values())
    while len(body) > 1:
        is_sentence = numbers[0] in prose and _is_above_a_header(body, usual)
        if not is_sentence and not _is_title(body, usual, set_apart=numbers[1] > numbers[0] + 1):
            break
        del numbers[0], body[0]
    height = header_height([Line(texts) for texts in body], expected=True)
    if not height:
        return numbers[0], None
    return numbers[height - 1] + 1, header_names(body[:height])


def _is_title(lines: list[list[str]], usual: int, *, set_apart: bool) -> bool:
    """Whether the first line stands above the header. `usual` is how many cells a line of the table fills."""
    first, second, *rest = lines
    filled = _filled_cells(first)
    if not first[0] and any(first[usual - 1 :]):
        filled += 1  # a blank corner
    if filled >= usual:
        return set_apart and names_its_columns(second, rest) and not names_its_columns(first, rest)
    return filled == 1 or 2 * filled <= usual or _filled_cells(second) <= filled or names_its_columns(second, rest)


def _is_above_a_header(lines: list[list[str]], usual: int) -> bool:
    first, second, *rest = lines
    return len(first) > len(second) >= usual or names_its_columns(second, rest)


def _filled_cells(line: list[str]) -> int:
    return len(line) - line.count("")


def sheet_rows(lines: list[list[Any]]) -> Rows:
    """For a workbook, whose cells may already be numbers or dates."""
    start, header = find_header([list(map(_shown, line)) for line in lines[:HEAD_LINES]])
    columns = [[_plain(cell) for cell in column] for column in zip(*lines[start:], strict=True)]
    texts = [pa.array(map(_shown, column), pa.string()) for column in columns]
    return data_rows(header, texts, columns)


def data_rows(header: list[str] | None, texts: list[Any], values: list[Column] | None = None) -> Rows:
    """`texts` are the Arrow columns under the header; `values` stand in for them in the result, if given."""
    header = [*(header or []), *[""] * (len(texts) - len(header or []))]
    if not texts:
        return Rows({name: [] for name in column_names(header)}, 0)
    used = [at for at, column in enumerate(texts) if header[at] or pc.any(pc.not_equal(column, "")).as_py()]
    names, texts = [header[at] for at in used], [texts[at] for at in used]
    keep, notes = _data_mask(names, texts)
    texts = texts if pc.all(keep).as_py() else [column.filter(keep) for column in texts]
    columns = texts
    if values is not None:
        kept = pc.indices_nonzero(keep).to_pylist()
        columns = [[values[at][row] for row in kept] for at in used]
    rows = Rows(dict(zip(column_names(names), columns, strict=True)), len(texts[0]), notes)
    if totals := total_rows(_Body(texts)):
        rows.add({TOTAL: [row in totals for row in range(rows.count)]})
    return rows


def _data_mask(names: list[str], texts: list[Any]) -> tuple[Any, list[str]]:
    def all_equal(columns: list[Any], wanted: list[str]) -> Any:
        same = pc.equal(columns[0], wanted[0])
        for column, text in zip(columns[1:], wanted[1:], strict=True):
            if not pc.any(same).as_py():
                break
            same = pc.and_(same, pc.equal(column, text))
        return same

    blank = all_equal(texts, [""] * len(texts))
    if len(texts) == 1:
        return pc.invert(blank), []
    keep = pc.invert(pc.or_(blank, all_equal(texts, names)))
    end, footnotes = _footnotes(texts)
    if footnotes:
        keep = pc.and_(keep, pa.array([True] * end + [False] * (len(keep) - end)))
    return keep, [f"A note under the table was left out: {note!r}." for note in footnotes]


def _footnotes(texts: list[Any]) -> tuple[int, list[str]]:
    """Lone cells at the end that are set off by a blank row, or that read as a remark."""
    top = max(len(texts[0]) - 20, 0)
    tail = list(zip(*(column[top:].to_pylist() for column in texts), strict=True))
    lone = len(tail)
    while lone > 1 and not any(tail[lone - 1][1:]):
        lone -= 1
    labels = [line[0] for line in tail[lone:]]
    remark = (
        at for at, label in enumerate(labels) if not label or label.startswith(("*", "※", "#", "```")) or ": " in label
    )
    start = next(remark, len(labels))
    return top + lone + start, list(filter(None, labels[start:]))


class _Body:
    def __init__(self, columns: list[Any]) -> None:
        self._columns = columns
        self.width, self.height = len(columns), len(columns[0])

    def line(self, row: int) -> Iterator[str]:
        return (column[row].as_py() for column in self._columns)

    def rows_labelled(self, column: int, label: re.Pattern[str]) -> list[int]:
        texts = self._columns[column]
        if not (are_words := pc.greater_equal(texts, "A")).true_count:  # figures sort before letters
            return []
        words = pc.unique(texts if are_words.false_count == 0 else texts.filter(are_words))
        labels = words.filter(pc.match_substring_regex(words, f"^(?:{label.pattern})$", ignore_case=True))
        return pc.indices_nonzero(pc.is_in(texts, labels)).to_pylist() if len(labels) else []


def _plain(cell: Any) -> Any:
    """Workbooks hold every number as a float."""
    if isinstance(cell, str):
        return cell if isinstance(cell, Hinted) else cell.strip()
    return int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53 else cell


def _shown(cell: Any) -> str:
    return str(_plain(cell))
