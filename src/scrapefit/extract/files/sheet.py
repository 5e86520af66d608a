"""The table within a spreadsheet's lines: below any title, and without blank rows, repeated headers or footnotes."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from scrapefit.extract.rows import Column, Rows, column_names
from scrapefit.extract.tables.cues import LABEL_COLUMNS, TOTAL, gives_units, header_votes, is_figure, totals_among
from scrapefit.page.payload import Unreadable
from scrapefit.page.text import tidy

HEAD_LINES = 100
_MOST_LEVELS = 4


def find_header(lines: Sequence[Sequence[str]]) -> tuple[int, list[str] | None]:
    """From a sheet's first lines: where its data starts, and its header if it has one."""
    filled = {at: [tidy(cell) for cell in line] for at, line in enumerate(lines) if "".join(line).strip()}
    if not filled:
        raise Unreadable("the file has no rows")
    widths = Counter(sum(map(bool, line)) for line in filled.values())
    usual = max(widths, key=lambda width: (width * widths[width], width))
    numbers, body = list(filled), list(filled.values())
    while len(body) > 1 and _is_title(body, usual, set_apart=numbers[1] > numbers[0] + 1):
        del numbers[0], body[0]
    header = body[0]
    # Nearly every file has a header, so here one year over other figures is enough of a sign.
    names, figures = header_votes(header, body[1:], periods_needed=1)
    if figures > names and (all(map(is_figure, filter(None, header))) or not names):
        return numbers[0], None
    levels = 1
    while levels < min(len(body) - 1, _MOST_LEVELS) and _is_next_level(
        body[levels - 1], body[levels], body[levels + 1 :]
    ):
        levels += 1
    columns = zip_longest(*body[:levels], fillvalue="")
    return numbers[levels - 1] + 1, [" ".join(dict.fromkeys(filter(None, column))) for column in columns]


def _is_next_level(above: list[str], line: list[str], body: list[list[str]]) -> bool:
    if line == above:
        return False
    has_same_corner = len(line) > 1 and bool(line[0]) and line[0] == above[0]
    pairs = zip(pairwise(above), pairwise(line), strict=False)
    splits_a_group = any(group and group == same and one != other for (group, same), (one, other) in pairs)
    return has_same_corner or (splits_a_group and _heads([line, *body])) or gives_units(line, body)


def _is_title(lines: list[list[str]], usual: int, *, set_apart: bool) -> bool:
    """Whether the first line stands above the header. `usual` is how many cells a line of the table fills."""
    filled = sum(map(bool, lines[0])) + (not lines[0][0] and any(lines[0][usual - 1 :]))  # a blank corner counts
    if filled >= usual:
        return set_apart and _heads(lines[1:]) and not _heads([lines[0], *lines[2:]])
    return filled == 1 or 2 * filled <= usual or sum(map(bool, lines[1])) <= filled or _heads(lines[1:])


def _heads(lines: list[list[str]]) -> bool:
    names, figures = header_votes(lines[0], lines[1:], periods_needed=1) if lines else (0, 0)
    return names > 0 and not figures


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
    if totals := _totals(texts):
        rows.add({"_total": [row in totals for row in range(rows.count)]})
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


def _totals(texts: list[Any]) -> set[int]:
    labelled: dict[int, list[str]] = {}
    for column in texts[:LABEL_COLUMNS]:
        words = pc.unique(column.filter(pc.greater_equal(column, "A")))  # figures sort before letters
        labels = words.filter(pc.match_substring_regex(words, f"^{TOTAL.pattern}$", ignore_case=True))
        if len(labels):
            rows = pc.indices_nonzero(pc.is_in(column, labels))
            lines = zip(*(cells.take(rows).to_pylist() for cells in texts), strict=True)
            labelled |= dict(zip(rows.to_pylist(), map(list, lines), strict=True))
    return totals_among(labelled, len(texts[0]))


def _plain(cell: Any) -> Any:
    """Workbooks hold every number as a float."""
    if isinstance(cell, str):
        return cell.strip()
    return int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53 else cell


def _shown(cell: Any) -> str:
    return str(_plain(cell))
