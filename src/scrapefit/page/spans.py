"""Which slots of a table each cell covers, by the HTML table model."""

from collections.abc import Iterator

from scrapefit.errors import PageError
from scrapefit.page.query.engine import Node

MAX_MADE_CELLS = 1_000_000  # that spans and padding may add, beyond four for each cell that is written

Slots = list[Node | None]


def laid_out(
    groups: list[list[list[Node]]], spans: dict[Node, tuple[int, int]], *, every_column: bool
) -> tuple[int, Slots]:
    sizes = dict(_clipped(groups, spans))
    written = sum(len(cells) for group in groups for cells in group)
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
    return len(shown), [line[at] if at < len(line) else None for line in lines for at in shown]


def _clipped(
    groups: list[list[list[Node]]], spans: dict[Node, tuple[int, int]]
) -> Iterator[tuple[Node, tuple[int, int]]]:
    """Spans end with their row group, and a spacer's `colspan=100` is no wider than a cell could start."""
    spanning = [
        (cells, len(group) - at, [cell for cell in cells if cell in spans])
        for group in groups
        for at, cells in enumerate(group)
    ]
    widest = max(
        (len(cells) + sum(spans[c][0] - 1 for c in wide if c != cells[-1]) for cells, _, wide in spanning), default=1
    )
    for cells, rows_left, wide in spanning:
        for cell in wide:
            columns, rows = spans[cell]
            is_spacer = rows == 1 and len(cells) == 1 and columns > 4 * widest
            yield cell, (4 * widest if is_spacer else columns, min(rows or rows_left, rows_left))


def too_large() -> PageError:
    return PageError(f"the table's spans and ragged rows would add over {MAX_MADE_CELLS:,} cells, which is the limit")
