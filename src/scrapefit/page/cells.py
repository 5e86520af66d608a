"""The cells of a table's rows, numbered in written order. A long table's are read without keeping a node for each."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator
from itertools import accumulate, chain, pairwise, starmap
from operator import attrgetter
from typing import Self, cast

from scrapefit.page.query.engine import Node
from scrapefit.page.spans import Spans
from scrapefit.page.text import tidy_all
from scrapefit.page.visible.reader import TextReader

_MARKUP_IN_CELLS = ":not(td, tr, th, tbody, thead, tfoot)"
_ROWS_OF_OTHER_WIDTHS = "*/tr[count(td) + count(th) != $width]"
_MAX_COLSPAN = 1000
_SPAN = re.compile(r"\s*\+?0*(\d{1,9})")


class Cells:
    def __init__(self, rows: list[Node], widths: list[int], texts: list[str], by_row: dict[Node, list[Node]]) -> None:
        self.widths = widths  # how many cells each row has
        self.texts = texts
        self._rows = rows
        self._by_row = by_row  # filled as rows are asked for
        self._starts = [0, *accumulate(widths)]

    @classmethod
    def chosen(cls, reader: TextReader, by_row: dict[Node, list[Node]]) -> Self:
        texts = reader.cell_texts(chain.from_iterable(by_row.values()))
        return cls(list(by_row), list(map(len, by_row.values())), texts, by_row)

    @classmethod
    def all_in(cls, reader: TextReader, table: Node, rows: list[Node]) -> Self | None:
        """In one pass. `rows` are all the table's, as written. None if it has cells within cells."""
        if not rows or table.select_one("table") is not None:
            return None
        usual = len(cells_in(rows[len(rows) // 2]))
        odd = {row: len(cells_in(row)) for row in cast("list[Node]", table.xpath(_ROWS_OF_OTHER_WIDTHS, width=usual))}
        widths = [odd.get(row, usual) for row in rows] if odd else [usual] * len(rows)
        cells = table.iter_elements(("td", "th"))
        is_bare = table.select_one(_MARKUP_IN_CELLS) is None
        texts = tidy_all(map(attrgetter("text"), cells)) if is_bare else reader.cell_texts(cells)
        return cls(rows, widths, texts, {}) if len(texts) == sum(widths) else None

    def by_row(self) -> Iterator[range]:
        return starmap(range, pairwise(self._starts))

    def in_row(self, row: int) -> list[Node]:
        node = self._rows[row]
        if node not in self._by_row:
            self._by_row[node] = cells_in(node)
        return self._by_row[node]

    def node(self, number: int) -> Node:
        row = bisect_right(self._starts, number) - 1
        return self.in_row(row)[number - self._starts[row]]

    def spans(self, table: Node, prefix: str = "") -> Spans:
        """0 rows means the rest of the cell's group."""
        spanning = {cell for name in ("colspan", "rowspan") for cell in table.select(f"[{prefix}{name}]")}
        if not spanning:
            return {}
        holders = {cell.parent for cell in spanning}
        spans = {}
        for row, start in zip(self._rows, self._starts, strict=False):
            if row in holders or row in self._by_row:
                for number, cell in enumerate(self._by_row[row] if row in self._by_row else cells_in(row), start):
                    if cell in spanning:
                        spans[number] = columns_of(cell, f"{prefix}colspan"), _span(cell, f"{prefix}rowspan")
        return {number: span for number, span in spans.items() if span != (1, 1)}


def cells_in(row: Node, but: Collection[Node] = ()) -> list[Node]:
    cells = row.select(":is(td, th):is(:scope > *)")
    return [cell for cell in cells if cell not in but] if but else cells


def columns_of(node: Node, attribute: str) -> int:
    return min(_span(node, attribute), _MAX_COLSPAN) or 1


def _span(node: Node, attribute: str) -> int:
    found = _SPAN.match(node.attr(attribute) or "")
    return int(found[1]) if found else 1
