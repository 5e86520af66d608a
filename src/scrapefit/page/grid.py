"""A table element laid out as a rectangle of visible text, by the HTML table model."""

import re
from collections.abc import Iterator
from itertools import chain, compress, pairwise
from typing import NamedTuple

from scrapefit.errors import PageError
from scrapefit.page.engine import Node
from scrapefit.page.page import Page
from scrapefit.page.text import takes_no_room

MAX_MADE_CELLS = 2_000_000  # cells that spans and padding add to those written
_MAX_COLSPAN = 1000
_SPAN = re.compile(r"\s*\+?0*(\d{1,9})")
_BOLD_STYLE = re.compile(r"font-weight\s*:\s*(bold|[6-9]00)", re.IGNORECASE)

Slots = list[Node | None]


class Look(NamedTuple):
    """How a cell is dressed, which is how a reader tells a header from data."""

    heading: bool
    bold: bool
    style: str


class Grid:
    """`slots` and `texts` run row by row. A spanning cell stands in every slot that it covers."""

    def __init__(self, page: Page, table: Node) -> None:
        self._page = page
        self.rows: list[Node] = []
        self.head = 0  # the number of rows in thead
        self.foot = 0
        groups = []
        for group in _row_groups(table):
            rows, cells, bounds = _shown_cells(page, group)
            self.rows += rows
            self.head += len(rows) * (group.tag == "thead" and self.head == len(self.rows) - len(rows))
            self.foot += len(rows) * (group.tag == "tfoot")
            groups.append((cells, bounds))
        written = list(chain.from_iterable(cells for cells, _ in groups))
        texts = page.reader.cell_texts(written)
        spans = _spans(table)
        lengths = {end - start for _, bounds in groups for start, end in pairwise(bounds)}
        self.is_plain = len(lengths) <= 1 and not spans
        self.slots: Slots = list(written)
        self.width, self.texts = max(lengths, default=0), texts
        if not self.is_plain:
            self.width, self.slots = _laid_out(groups, spans)
            text_of = dict(zip([None, *written], ["", *texts], strict=True))
            self.texts = [text_of[cell] for cell in self.slots]
        self._drop_unseen(table)

    def row_texts(self, row: int) -> list[str]:
        return self.texts[row * self.width : (row + 1) * self.width]

    def row_slots(self, row: int) -> Slots:
        return self.slots[row * self.width : (row + 1) * self.width]

    def column(self, column: int) -> list[str]:
        return self.texts[column :: self.width]

    def headings(self, row: int) -> list[bool]:
        return [cell is not None and cell.tag == "th" for cell in self.row_slots(row)]

    def looks(self, row: int) -> list[Look | None]:
        return [None if cell is None else self._look(cell) for cell in self.row_slots(row)]

    def _look(self, cell: Node) -> Look:
        dress = [cell, cell.parent] if isinstance(cell.parent, Node) else [cell]
        style = " ".join(node.attr(name) or "" for node in dress for name in ("class", "bgcolor", "style"))
        strong = cell.select_one('b, strong, h1, h2, h3, h4, h5, h6, [style*="bold" i]')
        all_strong = strong is not None and 2 * len(self._page.text(strong)) >= len(self._page.text(cell))
        return Look(cell.tag == "th", all_strong or bool(_BOLD_STYLE.search(style)), style.strip())

    def _drop_unseen(self, table: Node) -> None:
        """Blank the invisible cells, and drop the columns that show nothing by design."""
        hidden = self._page.reader.hidden
        if not hidden:
            return
        unseen = [cell in hidden for cell in self.slots]
        for at in compress(range(len(unseen)), unseen):
            self.texts[at] = ""
        collapsed = set(_collapsed_columns(table, hidden))
        kept = [at not in collapsed and not all(unseen[at :: self.width]) for at in range(self.width)]
        if not all(kept):
            mask = kept * len(self.rows)
            self.slots, self.texts = list(compress(self.slots, mask)), list(compress(self.texts, mask))
            self.width = sum(kept)


def _row_groups(table: Node) -> list[Node]:
    """In the order shown: the first thead on top, and tfoot last wherever it is written."""
    groups = [node for node in table.children if isinstance(node, Node) and node.tag in ("thead", "tbody", "tfoot")]
    head = next((group for group in groups if group.tag == "thead"), None)
    shown = [group for group in groups if not takes_no_room(group)] if groups else [table]
    return sorted(shown, key=lambda group: (group != head, group.tag == "tfoot"))


def _shown_cells(page: Page, group: Node) -> tuple[list[Node], list[Node], list[int]]:
    """A row group's rows, their cells in one list, and where each row starts and ends in it."""
    rows = group.select(":scope > tr")
    cells = group.select(":is(td, th):is(:scope > tr > *)")
    if hidden := page.reader.hidden:
        rows = [row for row in rows if row not in hidden]
        shown = set(rows)
        cells = [cell for cell in cells if cell.parent in shown and not (cell in hidden and takes_no_room(cell))]
    bounds, width = [0], 0
    for row in rows:
        start = bounds[-1]
        end = min(start + width, len(cells))  # most rows are as long as the one before
        while end > start and cells[end - 1].parent != row:
            end -= 1
        while end < len(cells) and cells[end].parent == row:
            end += 1
        bounds.append(end)
        width = end - start
    return rows, cells, bounds


def _span(node: Node, name: str) -> int:
    found = _SPAN.match(node.attr(name) or "")
    return int(found[1]) if found else 1


def _spans(table: Node) -> dict[Node, tuple[int, int]]:
    """The columns and rows of each cell that covers more than one slot. 0 rows means the rest of its group."""
    spans = {
        cell: (min(_span(cell, "colspan"), _MAX_COLSPAN) or 1, _span(cell, "rowspan"))
        for cell in table.select("[colspan], [rowspan]")
    }
    return {cell: span for cell, span in spans.items() if span != (1, 1)}


def _collapsed_columns(table: Node, hidden: set[Node]) -> Iterator[int]:
    at = 0
    for column in table.select(":scope > colgroup > col"):
        span = min(_span(column, "span"), _MAX_COLSPAN) or 1
        if column in hidden and "collapse" in (column.attr("style") or "").lower():
            yield from range(at, at + span)
        at += span


def _laid_out(groups: list[tuple[list[Node], list[int]]], spans: dict[Node, tuple[int, int]]) -> tuple[int, Slots]:
    written = [[cells[start:end] for start, end in pairwise(bounds)] for cells, bounds in groups]
    sizes = dict(_clipped(written, spans))
    _check_size(sum(columns * rows - 1 for columns, rows in sizes.values()))
    lines: list[Slots] = []
    starts: set[int] = set()
    for group in written:
        top = len(lines)
        lines += ([] for _ in group)
        for at, cells in enumerate(group, top):
            line, column = lines[at], 0
            for cell in cells:
                while column < len(line) and line[column] is not None:
                    column += 1
                starts.add(column)
                if cell not in sizes:
                    line[column : column + 1] = [cell]
                    column += 1
                    continue
                columns, rows = sizes[cell]
                _check_size(column * rows - sum(map(len, lines[at : at + rows])))
                for covered in lines[at : at + rows]:
                    covered += [None] * (column - len(covered))
                    covered[column : column + columns] = [cell] * columns
                column += columns
    # A column in which no cell starts has no width on the screen.
    columns_shown = sorted(starts)
    _check_size(len(columns_shown) * len(lines) - sum(len(cells) for cells, _ in groups))
    return len(starts), [line[at] if at < len(line) else None for line in lines for at in columns_shown]


def _clipped(
    written: list[list[list[Node]]], spans: dict[Node, tuple[int, int]]
) -> Iterator[tuple[Node, tuple[int, int]]]:
    """Spans end with their row group, and a lone `colspan=100` is no wider than the other rows need."""
    widest = max(
        (
            sum(spans[cell][0] if cell in spans else 1 for cell in cells[:-1]) + 1
            for group in written
            for cells in group
        ),
        default=1,
    )
    tall = any(rows != 1 for _, rows in spans.values())
    for group in written:
        for at, cells in enumerate(group):
            for cell in filter(spans.__contains__, cells):
                columns, rows = spans[cell]
                left = len(group) - at
                yield cell, (min(columns, widest * 4 if tall else widest), min(rows or left, left))


def _check_size(made_cells: int) -> None:
    if made_cells > MAX_MADE_CELLS:
        raise PageError(f"the table's spans and ragged rows would add more than {MAX_MADE_CELLS:,} cells, the limit")
