"""A table element laid out as a rectangle of visible text, by the HTML table model."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, compress, islice
from typing import NamedTuple

from scrapefit.page.aria import aria_rows, is_heading
from scrapefit.page.cells import Cells, cells_in, columns_of
from scrapefit.page.page import Page
from scrapefit.page.query.engine import Node
from scrapefit.page.spans import Line, Spans, laid_out
from scrapefit.page.visible.cascade import hides_itself

_GROUPS = ("thead", "tbody", "tfoot")
_PARTS = "thead, tbody, tfoot, tr, td, th, col"
_BOLD_STYLE = re.compile(r"font-weight\s*:\s*(bold|[6-9]00)", re.IGNORECASE)

Slots = list[Node | None]


class Look(NamedTuple):
    """How a cell is dressed, which is how a reader tells a header from data."""

    heading: bool
    bold: bool
    style: str


class Grid:
    """`texts` runs row by row. A spanning cell stands in every slot that it covers."""

    def __init__(self, page: Page, table: Node, *, every_column: bool = False) -> None:
        """`every_column` keeps the columns in which no cell starts, as a header without its body has."""
        self._page = page
        self._every_column = every_column
        self._cells: Cells
        self._lines: list[Line] | None = None  # None if every row has a cell of its own in each column
        self._borrowed: list[Slots] = []  # the rows on top that are another table's
        self.rows: list[Node] = []
        self.texts: list[str] = []
        self.width = self.head = self.foot = 0
        self.hidden_rows_kept = self.hidden_rows_left_out = 0  # of those that look like data
        if table.tag == "table":
            self._read_table(table)
        else:
            self._read_roles(table)

    def put_under(self, header: "Grid") -> None:
        """Take another table's rows as the head of this one."""
        above = range(len(header.rows))
        self._borrowed = [header.row_slots(row)[: self.width] for row in above]
        self.texts = [text for row in above for text in header.row_texts(row)[: self.width]] + self.texts
        self.rows, self.head = header.rows + self.rows, len(header.rows)

    def row_texts(self, row: int) -> list[str]:
        return self.texts[row * self.width : (row + 1) * self.width]

    def row_slots(self, row: int) -> Slots:
        own = row - len(self._borrowed)
        if own < 0:
            return self._borrowed[row]
        if self._lines is None:
            return [*self._cells.in_row(own)]
        return [None if cell is None else self._cells.node(cell) for cell in self._lines[own]]

    def column(self, column: int, rows: Sequence[int] | None = None) -> list[str]:
        """`rows` are in order. Most often they are one run, which is taken as a slice."""
        if rows is None:
            return self.texts[column :: self.width]
        if rows and rows[-1] - rows[0] + 1 == len(rows):
            return self.texts[rows[0] * self.width + column : (rows[-1] + 1) * self.width : self.width]
        return [self.texts[row * self.width + column] for row in rows]

    def headings(self, row: int) -> list[bool]:
        return [cell is not None and is_heading(cell) for cell in self.row_slots(row)]

    def looks(self, row: int) -> list[Look | None]:
        return [None if cell is None else self._look(cell) for cell in self.row_slots(row)]

    def _look(self, cell: Node) -> Look:
        dress = [cell, cell.parent] if isinstance(cell.parent, Node) else [cell]
        style = " ".join(node.attr(name) or "" for node in dress for name in ("class", "bgcolor", "style"))
        strong = cell.select_one('b, strong, h1, h2, h3, h4, h5, h6, [style*="bold" i]')
        all_strong = strong is not None and 2 * len(self._page.text(strong)) >= len(self._page.text(cell))
        return Look(is_heading(cell), all_strong or bool(_BOLD_STYLE.search(style)), style.strip())

    def _read_table(self, table: Node) -> None:
        reader = self._page.reader
        written = [node for node in table.children if isinstance(node, Node) and node.tag in _GROUPS] or [table]
        groups = _in_shown_order(written)
        rows = [group.select(":scope > tr") for group in groups]
        has_hidden_parts = reader.hides_table_parts and not reader.hidden.isdisjoint(table.select(_PARTS))
        if has_hidden_parts:
            left_out = self._rows_left_out(table, list(chain.from_iterable(rows)))
            rows = [[row for row in found if row not in left_out] for found in rows]
        self.rows = list(chain.from_iterable(rows))
        self.head = len(rows[0]) if groups[0].tag == "thead" else 0
        self.foot = sum(len(found) for group, found in zip(groups, rows, strict=True) if group.tag == "tfoot")
        is_as_written = not (has_hidden_parts or groups != written or self._page.is_xml)
        cells = Cells.all_in(reader, table, self.rows) if is_as_written else None
        boxless = reader.boxless if has_hidden_parts else ()
        self._cells = cells or Cells.chosen(reader, {row: cells_in(row, but=boxless) for row in self.rows})
        spans = self._cells.spans(table)
        if spans or has_hidden_parts or len(set(self._cells.widths)) != 1:
            self._lay_out(list(map(len, rows)), spans)
        else:
            self.width, self.texts = self._cells.widths[0], self._cells.texts
        if has_hidden_parts:
            self._drop_unseen(table)

    def _read_roles(self, table: Node) -> None:
        reader = self._page.reader
        cells = aria_rows(table)
        left_out = self._rows_left_out(table, list(cells))
        lines = {
            row: [cell for cell in cells[row] if cell not in reader.boxless] for row in cells if row not in left_out
        }
        self.rows = list(lines)
        self._cells = Cells.chosen(reader, lines)
        self._lay_out([len(lines)], self._cells.spans(table, prefix="aria-"))
        self._drop_unseen(table)

    def _rows_left_out(self, table: Node, rows: list[Node]) -> set[Node]:
        """The hidden rows, but for those that wait for a script to show them, as behind a tab or "Show more"."""
        hidden = self._page.reader.hidden
        holders = ((row, node) for row in rows for node in (row.parent, row) if isinstance(node, Node))
        hiders = {row: node for row, node in holders if node in hidden and node != table}
        data = [row for row in rows if _looks_like_data(row)] if hiders else []
        unseen = [row for row in data if row in hiders]
        if len(unseen) == len(data) > 1:
            waiting = unseen
        elif unseen and self._page.has_scripts:
            waiting = [row for row in unseen if not hides_itself(hiders[row])]
        else:
            waiting = []
        self.hidden_rows_kept, self.hidden_rows_left_out = len(waiting), len(unseen) - len(waiting)
        return hiders.keys() - waiting

    def _lay_out(self, group_heights: list[int], spans: Spans) -> None:
        by_row, texts = self._cells.by_row(), self._cells.texts
        groups = [list(islice(by_row, height)) for height in group_heights]
        self._lines = laid_out(groups, spans, every_column=self._every_column)
        self.width = len(self._lines[0]) if self._lines else 0
        for line in self._lines:
            if isinstance(line, range):
                self.texts += texts[line.start : line.stop]
            else:
                self.texts += ["" if cell is None else texts[cell] for cell in line]

    def _drop_unseen(self, table: Node) -> None:
        """Blank the invisible cells, and drop the columns that show nothing by design."""
        hidden = self._page.reader.hidden
        lines = self._lines or []
        are_hidden = [cell in hidden for row in range(len(lines)) for cell in self._cells.in_row(row)]
        unseen = [cell is not None and are_hidden[cell] for line in lines for cell in line]
        for at in compress(range(len(unseen)), unseen):
            self.texts[at] = ""
        collapsed = set(_collapsed_columns(table, hidden))
        kept = [at not in collapsed and not all(unseen[at :: self.width]) for at in range(self.width)]
        self._lines = [list(compress(line, kept)) for line in lines]
        self.texts, self.width = list(compress(self.texts, kept * len(self.rows))), sum(kept)


def _in_shown_order(groups: list[Node]) -> list[Node]:
    """The first thead on top, and tfoot last wherever it is written."""
    head = next((group for group in groups if group.tag == "thead"), None)
    return sorted(groups, key=lambda group: (group != head, group.tag == "tfoot"))


def _looks_like_data(row: Node) -> bool:
    """Unlike a header, a blank template or a message across the table."""
    filled = [cell for cell in row.children if isinstance(cell, Node) and cell.text.strip()]
    if all(map(is_heading, filled)):
        return False
    return len(filled) > 1 or columns_of(filled[0], "colspan") == 1


def _collapsed_columns(table: Node, hidden: set[Node]) -> Iterator[int]:
    at = 0
    for column in table.select(":scope > colgroup > col"):
        span = columns_of(column, "span")
        if column in hidden and "collapse" in (column.attr("style") or "").lower():
            yield from range(at, at + span)
        at += span
