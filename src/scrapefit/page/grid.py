"""A table element laid out as a rectangle of visible text, by the HTML table model."""

import re
from collections.abc import Iterator
from itertools import chain, compress
from typing import NamedTuple

from scrapefit.errors import PageError
from scrapefit.page.page import Page
from scrapefit.page.query.engine import Node
from scrapefit.page.text import restore_hints, takes_no_room, tidy_all

MAX_MADE_CELLS = 1_000_000  # that spans and padding may add, beyond four for each cell that is written
_GROUPS = ("thead", "tbody", "tfoot")
_MAYBE_HIDDEN_PARTS = ":is([hidden], [style]):is(thead, tbody, tfoot, tr, td, th, col)"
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
    """`texts` runs row by row. A spanning cell stands in every slot that it covers."""

    def __init__(self, page: Page, table: Node) -> None:
        self._page = page
        hidden = page.reader.hidden
        written = [node for node in table.children if isinstance(node, Node) and node.tag in _GROUPS] or [table]
        groups = _in_shown_order(written)
        rows = [[row for row in group.select(":scope > tr") if row not in hidden] for group in groups]
        self.rows = list(chain.from_iterable(rows))
        self.head = len(rows[0]) if groups and groups[0].tag == "thead" else 0
        self.foot = sum(len(found) for group, found in zip(groups, rows, strict=True) if group.tag == "tfoot")
        self._slots: Slots | None = None
        spans = _spans(table)
        has_hidden_parts = any(node in hidden for node in table.select(_MAYBE_HIDDEN_PARTS)) if hidden else False
        if spans or has_hidden_parts or groups != written or page.is_xml:
            self._lay_out([[_cells(row, hidden) for row in found] for found in rows], spans)
            if has_hidden_parts:
                self._drop_unseen(table, self._slots or [])
        else:
            self._read_plain(table)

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
        return [cell is not None and cell.tag == "th" for cell in self.row_slots(row)]

    def looks(self, row: int) -> list[Look | None]:
        return [None if cell is None else self._look(cell) for cell in self.row_slots(row)]

    def _look(self, cell: Node) -> Look:
        dress = [cell, cell.parent] if isinstance(cell.parent, Node) else [cell]
        style = " ".join(node.attr(name) or "" for node in dress for name in ("class", "bgcolor", "style"))
        strong = cell.select_one('b, strong, h1, h2, h3, h4, h5, h6, [style*="bold" i]')
        all_strong = strong is not None and 2 * len(self._page.text(strong)) >= len(self._page.text(cell))
        return Look(cell.tag == "th", all_strong or bool(_BOLD_STYLE.search(style)), style.strip())

    def _read_plain(self, table: Node) -> None:
        """The engine reads a table without spans in one call; only rows with markup that matters are read again."""
        reader = self._page.reader
        try:
            lines = table.rows()
        except ValueError:
            raise _too_large() from None
        self.width = len(lines[0]) if lines else 0
        walked = {at: reader.cell_texts(_cells(self.rows[at], set())) for at in reader.needing_a_walk(self.rows)}
        for at, texts in walked.items():
            lines[at][: len(texts)] = texts
        self.texts = tidy_all(chain.from_iterable(lines)) if self.width else []
        for at, texts in walked.items():
            restore_hints(self.texts, texts, at * self.width)

    def _lay_out(self, groups: list[list[list[Node]]], spans: dict[Node, tuple[int, int]]) -> None:
        self.width, self._slots = _laid_out(groups, spans)
        cells = [cell for group in groups for line in group for cell in line]
        raw = ["", *self._page.reader.cell_texts(cells)]
        texts = tidy_all(raw)
        restore_hints(texts, raw)
        text_of = dict(zip([None, *cells], texts, strict=True))
        self.texts = [text_of[cell] for cell in self._slots]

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
    shown = (group for group in groups if group.tag == "table" or not takes_no_room(group))
    return sorted(shown, key=lambda group: (group != head, group.tag == "tfoot"))


def _cells(row: Node, hidden: set[Node]) -> list[Node]:
    cells = row.select(":is(td, th):is(:scope > *)")
    return cells if hidden.isdisjoint(cells) else [cell for cell in cells if not takes_no_room(cell)]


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


def _laid_out(groups: list[list[list[Node]]], spans: dict[Node, tuple[int, int]]) -> tuple[int, Slots]:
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
                        raise _too_large()
                    covered[column : column + columns] = [cell] * columns
                column += columns
    # A column in which no cell starts has no width on the screen.
    shown = sorted(starts)
    if len(shown) * len(lines) - written > allowed:
        raise _too_large()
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


def _too_large() -> PageError:
    return PageError(f"the table's spans and ragged rows would add over {MAX_MADE_CELLS:,} cells, which is the limit")
