"""Which slots of a table each cell covers, by the HTML table model."""

from itertools import chain

from scrapefit.errors import PageError
from scrapefit.page.query.engine import Node

MAX_MADE_CELLS = 1_000_000  # that spans and padding may add, beyond four for each cell that is written

Slots = list[Node | None]
Spans = dict[Node, tuple[int, int]]  # a cell's columns and rows


def laid_out(groups: list[list[list[Node]]], spans: Spans, *, every_column: bool) -> tuple[int, Slots]:
    sizes = _clipped(groups, spans)
    written = sum(map(len, chain.from_iterable(groups)))
    allowed = MAX_MADE_CELLS + 4 * written
    made = sum(columns * rows - 1 for columns, rows in sizes.values())
    lines: list[Slots] = []
    starts: set[int] = set()
    for group in groups:
        top = len(lines)
        lines += ([] for _ in group)
        for at, cells in enumerate(group, top):
            line, column = lines[at], 0
            if None not in line and sizes.keys().isdisjoint(cells):
                starts.update(range(len(line), len(line) + len(cells)))
                line += cells
                continue
            for cell in cells:
                while column < len(line) and line[column] is not None:
                    column += 1
                starts.add(column)
                if column == len(line) and cell not in sizes:
                    line.append(cell)
                    column += 1
                    continue
                columns, rows = sizes.get(cell, (1, 1))
                for covered in lines[at : at + rows]:
                    if (gap := column - len(covered)) > 0:
                        made += gap
                        covered += [None] * gap
                    if made > allowed:
                        raise too_large()
                    covered[column : column + columns] = [cell] * columns
                column += columns
    # A column in which no cell starts has no width on the screen.
    shown = list(range(max(map(len, lines), default=0))) if every_column else sorted(starts)
    if len(shown) * len(lines) - written > allowed:
        raise too_large()
    return len(shown), list(chain.from_iterable(_only(shown, line) for line in lines))


def _only(shown: list[int], line: Slots) -> Slots:
    if shown and len(line) == len(shown) == shown[-1] + 1:
        return line
    return [line[at] if at < len(line) else None for at in shown]


def _clipped(groups: list[list[list[Node]]], spans: Spans) -> Spans:
    """Spans end with their row group, and a spacer's `colspan=100` is no wider than a cell could start."""
    clipped: Spans = {}
    lone, widest = [], 0
    for group in groups:
        for at, cells in enumerate(group):
            width, rows_left = len(cells), len(group) - at
            for cell in filter(spans.__contains__, cells):
                columns, rows = spans[cell]
                clipped[cell] = columns, min(rows or rows_left, rows_left)
                if cell != cells[-1]:
                    width += columns - 1
                elif len(cells) == 1 and rows == 1:
                    lone.append(cell)
            widest = max(widest, width)
    return clipped | {cell: (4 * widest, 1) for cell in lone if spans[cell][0] > 4 * widest}


def too_large() -> PageError:
    return PageError(f"the table's spans and ragged rows would add over {MAX_MADE_CELLS:,} cells, which is the limit")
