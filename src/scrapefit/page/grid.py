"""A table element laid out as a rectangle of visible text, by the HTML table model."""

import re
from collections.abc import Iterator
from itertools import chain, compress
from typing import NamedTuple

from scrapefit.page.aria import aria_rows, is_heading
from scrapefit.page.page import Page
from scrapefit.page.query.engine import Node
from scrapefit.page.spans import Slots, Spans, laid_out, too_large
from scrapefit.page.text import tidy_all
from scrapefit.page.visible.cascade import hides_itself

_GROUPS = ("thead", "tbody", "tfoot")
_PARTS = "thead, tbody, tfoot, tr, td, th, col"
_MARKUP_IN_CELLS = ":not(td, tr, th, tbody, thead, tfoot)"
_MAX_COLSPAN = 1000
_SPAN = re.compile(r"\s*\+?0*(\d{1,9})")
_BOLD_STYLE = re.compile(r"font-weight\s*:\s*(bold|[6-9]00)", re.IGNORECASE)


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
        self._slots: Slots | None = None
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
        slots = [slot for row in above for slot in header.row_slots(row)[: self.width]]
        self._slots = slots + [slot for row in range(len(self.rows)) for slot in self.row_slots(row)]
        self.texts = [text for row in above for text in header.row_texts(row)[: self.width]] + self.texts
        self.rows, self.head = header.rows + self.rows, len(header.rows)

    def row_texts(self, row: int) -> list[str]:
        return self.texts[row * self.width : (row + 1) * self.width]

    def row_slots(self, row: int) -> Slots:
        if self._slots is None:
            cells = _cells(self.rows[row], set())
            return [*cells, *[None] * (self.width - len(cells))]
        return self._slots[row * self.width : (row + 1) * self.width]

    def column(self, column: int) -> list[str]:
        return self.texts[column :: self.width]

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
        spans = _spans(table)
        if spans or has_hidden_parts or groups != written or self._page.is_xml:
            boxless = reader.boxless if has_hidden_parts else set()
            self._lay_out([[_cells(row, boxless) for row in found] for found in rows], spans)
            if has_hidden_parts:
                self._drop_unseen(table, self._slots or [])
        else:
            self._read_plain(table)

    def _read_roles(self, table: Node) -> None:
        reader = self._page.reader
        cells = aria_rows(table)
        left_out = self._rows_left_out(table, list(cells))
        lines = {
            row: [cell for cell in cells[row] if cell not in reader.boxless] for row in cells if row not in left_out
        }
        self.rows = list(lines)
        self._lay_out([list(lines.values())], _spans(table, prefix="aria-"))
        self._drop_unseen(table, self._slots or [])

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

    def _read_plain(self, table: Node) -> None:
        """The engine reads a table without spans in one call; only rows with markup that matters are read again."""
        reader = self._page.reader
        try:
            lines = table.rows()
        except ValueError:
            raise too_large() from None
        self.width = len(lines[0]) if lines else 0
        self.texts = tidy_all(chain.from_iterable(lines))
        if table.select_one(_MARKUP_IN_CELLS) is not None:
            for row in reader.needing_a_walk(self.rows):
                for column, text in reader.walked(_cells(self.rows[row], set())):
                    self.texts[row * self.width + column] = text

    def _lay_out(self, groups: list[list[list[Node]]], spans: Spans) -> None:
        self.width, self._slots = laid_out(groups, spans, every_column=self._every_column)
        reader = self._page.reader
        # Only the cells that fill several slots are looked up: a dict of all is slow once it outgrows the cache.
        spanning = list(spans.keys() & self._slots)
        known: dict[Node | None, str] = {None: ""}
        known.update(zip(spanning, reader.cell_texts(spanning), strict=True))
        others = iter(reader.cell_texts([cell for cell in self._slots if cell is not None and cell not in known]))
        self.texts = [known[cell] if cell in known else next(others) for cell in self._slots]

    def _drop_unseen(self, table: Node, slots: Slots) -> None:
        """Blank the invisible cells, and drop the columns that show nothing by design."""
        hidden = self._page.reader.hidden
        unseen = [cell in hidden for cell in slots]
        for at in compress(range(len(unseen)), unseen):
            self.texts[at] = ""
        collapsed = set(_collapsed_columns(table, hidden))
        kept = [at not in collapsed and not all(unseen[at :: self.width]) for at in range(self.width)]
        mask = kept * len(self.rows)
        self._slots, self.texts, self.width = list(compress(slots, mask)), list(compress(self.texts, mask)), sum(kept)


def _in_shown_order(groups: list[Node]) -> list[Node]:
    """The first thead on top, and tfoot last wherever it is written."""
    head = next((group for group in groups if group.tag == "thead"), None)
    return sorted(groups, key=lambda group: (group != head, group.tag == "tfoot"))


def _looks_like_data(row: Node) -> bool:
    """Unlike a header, a blank template or a message across the table."""
    filled = [cell for cell in row.children if isinstance(cell, Node) and cell.text.strip()]
    if all(map(is_heading, filled)):
        return False
    return len(filled) > 1 or _span(filled[0], "colspan") == 1


def _cells(row: Node, boxless: set[Node]) -> list[Node]:
    cells = row.select(":is(td, th):is(:scope > *)")
    return [cell for cell in cells if cell not in boxless] if boxless else cells


def _span(node: Node, name: str) -> int:
    found = _SPAN.match(node.attr(name) or "")
    return int(found[1]) if found else 1


def _spans(table: Node, prefix: str = "") -> Spans:
    """The columns and rows of each cell that covers more than one slot. 0 rows means the rest of its group."""
    spans = {
        cell: (min(_span(cell, f"{prefix}colspan"), _MAX_COLSPAN) or 1, _span(cell, f"{prefix}rowspan"))
        for name in ("colspan", "rowspan")
        for cell in table.select(f"[{prefix}{name}]")
    }
    return {cell: span for cell, span in spans.items() if span != (1, 1)}


def _collapsed_columns(table: Node, hidden: set[Node]) -> Iterator[int]:
    at = 0
    for column in table.select(":scope > colgroup > col"):
        span = min(_span(column, "span"), _MAX_COLSPAN) or 1
        if column in hidden and "collapse" in (column.attr("style") or "").lower():
            yield from range(at, at + span)
        at += span
