"""Tables, read as a person reads them."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, count, filterfalse
from operator import eq, not_
from typing import NamedTuple

from scrapefit.column_names import TOTAL
from scrapefit.errors import PageError
from scrapefit.extract.rows import Rows, column_names
from scrapefit.extract.tables.affixes import with_affixes_joined
from scrapefit.extract.tables.header import GridLine, header_height, header_names, with_known_header
from scrapefit.extract.tables.split_header import with_split_headers
from scrapefit.extract.tables.totals import total_rows
from scrapefit.page.aria import aria_grids
from scrapefit.page.describe.naming import unique_selector
from scrapefit.page.element import Element
from scrapefit.page.grid import Grid
from scrapefit.page.page import Page
from scrapefit.page.query.engine import Node

_SAMPLE = 20  # rows under the thead that the header is judged by
_IN_A_COMMENT = "The table was read from inside an HTML comment."


class Table(NamedTuple):
    element: Element
    rows: Rows
    row_nodes: list[Node]


def find_tables(page: Page, selector: str, header: int | None = None) -> Iterator[Table]:
    """Each table that the selector matches, or that a match wraps. Comments are opened if there is none."""
    notes = []
    tables = table_nodes(page, selector)
    if not tables and (opened := page.uncommented("<table")):
        page, tables, notes = opened, table_nodes(opened, selector), [_IN_A_COMMENT]
    names = None
    grids = ((table, Grid(page, table)) for table in tables) if header == 0 else with_split_headers(page, tables)
    for table, grid in grids:
        rows, kept = _read(grid, header)
        rows = with_known_header(rows, names)
        names, kept = rows.data_names, kept[len(kept) - rows.count :]
        rows.notes += [*notes, *_hidden_row_notes(grid)]
        yield Table(Element(page, table), rows, [grid.rows[row] for row in kept])


def table_nodes(page: Page, selector: str) -> list[Node]:
    """The selector `table` also finds grids with table roles, after the real tables."""
    found = [table for match in page.select(selector) for table in page.tables_at(match)]
    if selector.strip() == "table":
        found += aria_grids(page.root)
    return list(dict.fromkeys(found))


def stacked(tables: Sequence[Table], selector: str) -> Rows:
    if len(tables) == 1:
        return tables[0].rows
    filled = [table for table in tables if table.rows.count]
    if len({frozenset(table.rows.data_names) for table in filled}) > 1:
        listing = "".join(
            f"\n  {unique_selector(table.element)}  ({table.rows.count} rows: {', '.join(table.rows.data_names[:6])})"
            for table in filled[:12]
        )
        raise PageError(f"{selector!r} matches {len(filled)} tables whose columns differ. Choose one:{listing}")
    names = dict.fromkeys(name for table in filled for name in table.rows.columns)
    columns = {name: [value for table in filled for value in table.rows.values(name)] for name in names}
    notes = dict.fromkeys(note for table in tables for note in table.rows.notes)
    return Rows(columns, sum(table.rows.count for table in filled), list(notes))


class _Body:
    def __init__(self, columns: list[list[str]], height: int) -> None:
        self._columns = columns
        self.width, self.height = len(columns), height

    def line(self, row: int) -> list[str]:
        return [column[row] for column in self._columns]

    def rows_labelled(self, column: int, label: re.Pattern[str]) -> list[int]:
        texts = self._columns[column]
        if max(texts, default="") < "A":  # figures sort before letters
            return []
        labels = {text for text in set(texts) if text[:1].isalpha() and label.fullmatch(text)}
        return [row for row, text in enumerate(texts) if text in labels] if labels else []


def _hidden_row_notes(grid: Grid) -> Iterator[str]:
    if grid.hidden_rows_kept:
        yield "The table has rows that are hidden until a script shows them. They were read with the rest."
    if grid.hidden_rows_left_out:
        yield "The table has hidden rows, which were left out. `rows` with `fields` reads hidden rows too."


def _read(grid: Grid, header_count: int | None) -> tuple[Rows, list[int]]:
    if not grid.width:
        return Rows({}, 0), []
    first = grid.column(0)
    seconds = grid.column(1) if grid.width > 1 else []
    lone = sorted({*_where(map(not_, seconds)), *_where(map(eq, first, seconds))})
    blank = {row for row in _where(map(not_, first)) if not any(grid.row_texts(row))}
    banners = dict(_banners(grid, (row for row in lone if row not in blank)))
    filled = list(filterfalse(blank.union(banners).__contains__, range(len(first))))
    if header_count is None:
        header_count = header_height([GridLine(grid, row) for row in filled[: grid.head + _SAMPLE]])
    header = filled[:header_count]
    kept = filled[len(header) :]
    header_texts = [grid.row_texts(row) for row in header]
    starts = {texts[0] for texts in header_texts}
    alike = set(_where(map(starts.__contains__, first))).difference(header, blank, banners)
    if repeats := {row for row in alike if _repeats_header(grid, row, header_texts)}:
        kept = [row for row in kept if row not in repeats]
        # A header that comes again with other names, such as other years, opens a section.
        changed = (row for row in repeats if grid.row_texts(row) not in header_texts)
        banners |= {row: " ".join(filter(None, grid.row_texts(row)[1:])) for row in changed}
    columns = [grid.column(at, kept) for at in range(grid.width)]
    names, columns = with_affixes_joined(header_names(header_texts) or [""] * grid.width, columns)
    rows = Rows(dict(zip(column_names(names), columns, strict=True)), len(kept))
    if any(sections := _sections(banners, kept, header[-1] if header else -1)):
        rows.add({"_section": sections})
    if totals := total_rows(_Body(columns, len(kept)), _footer_height(grid, kept)):
        rows.add({TOTAL: [at in totals for at in range(len(kept))]})
    return rows, kept


def _where(tests: Iterable[object]) -> Iterator[int]:
    return compress(count(), tests)


def _repeats_header(grid: Grid, row: int, header_texts: list[list[str]]) -> bool:
    texts = grid.row_texts(row)
    if texts in header_texts:
        # In a single column, a value that equals the header may be just a value.
        return grid.width > 1 or all(grid.headings(row))
    return bool(texts[0]) and all(grid.headings(row))


def _banners(grid: Grid, candidates: Iterable[int]) -> Iterator[tuple[int, str]]:
    """Rows that hold one cell, stretched across the table or set as a heading."""
    for row in candidates:
        texts = grid.row_texts(row)
        if set(texts) <= {texts[0], ""}:
            slots = grid.row_slots(row)
            if set(slots) <= {slots[0], None} and (slots[1] is not None or grid.headings(row)[0]):
                yield row, texts[0]


def _sections(banners: dict[int, str], kept: list[int], header_end: int) -> list[str | None]:
    section, sections = None, []
    upcoming = sorted((row for row in banners if row > header_end), reverse=True)
    for row in kept if upcoming else ():
        while upcoming and upcoming[-1] < row:
            section = banners[upcoming.pop()]
        sections.append(section)
    return sections


def _footer_height(grid: Grid, kept: list[int]) -> int:
    """How many of the kept rows stand in a tfoot, unless all of them do."""
    in_tfoot = len(kept) - bisect_left(kept, len(grid.rows) - grid.foot)
    return in_tfoot if in_tfoot < len(kept) else 0
