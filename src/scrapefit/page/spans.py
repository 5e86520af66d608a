"""Which slots of a table each cell covers, by the HTML table model. Cells go by their numbers, in written order."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from scrapefit.errors import PageError

MAX_MADE_CELLS = 1_000_000  # that spans and padding may add, beyond four for each cell that is written

Line = Sequence[int | None]  # the cell in each of a row's slots
Spans = dict[int, tuple[int, int]]  # the columns and rows of each cell that covers several slots
Groups = list[list[range]]  # the cells of each row of each row group


def laid_out(groups: Groups, spans: Spans, *, every_column: bool) -> list[Line]:
    """A line for each row, all of one length."""
    sizes = _clipped(groups, spans) if spans else {}
    rows = list(chain.from_iterable(groups))
    written = sum(map(len, rows))
    allowed = MAX_MADE_CELLS + 4 * written
    made = sum(width * height - 1 for width, height in sizes.values())
    spanned: dict[int, list[int | None]] = defaultdict(list)  # any other row's line is just its cells
    starts: set[int] = set()
    for at, cells in enumerate(rows if sizes else ()):
        if at not in spanned and sizes.keys().isdisjoint(cells):
            continue
        line, column = spanned[at], 0
        for cell in cells:
            while column < len(line) and line[column] is not None:
                column += 1
            starts.add(column)
            if column == len(line) and cell not in sizes:
                line.append(cell)
                column += 1
                continue
            width, height = sizes.get(cell, (1, 1))
            for covered in map(spanned.__getitem__, range(at, at + height)):
                if (gap := column - len(covered)) > 0:
                    made += gap
                    covered += [None] * gap
                if made > allowed:
                    raise _too_large()
                covered[column : column + width] = [cell] * width
            column += width
    starts.update(range(max((len(cells) for at, cells in enumerate(rows) if at not in spanned), default=0)))
    lines = [spanned.get(at, cells) for at, cells in enumerate(rows)]
    # A column in which no cell starts has no width on the screen.
    shown = list(range(max(map(len, lines), default=0))) if every_column else sorted(starts)
    if len(shown) * len(lines) - written > allowed:
        raise _too_large()
    return [_only(shown, line) for line in lines]


def _only(shown: list[int], line: Line) -> Line:
    if shown and len(line) == len(shown) == shown[-1] + 1:
        return line
    return [line[at] if at < len(line) else None for at in shown]


def _clipped(groups: Groups, spans: Spans) -> Spans:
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


def _too_large() -> PageError:
    return PageError(f"the table's spans and ragged rows would add over {MAX_MADE_CELLS:,} cells, which is the limit")
