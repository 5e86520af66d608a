"""Tables, read as a person reads them."""

import gc
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from scrapefit.errors import PageError
from scrapefit.extract.rows import Rows, with_known_header
from scrapefit.extract.tables.cues import CLOSING, LABEL_COLUMNS, TOTAL, is_figure, totals_among
from scrapefit.extract.tables.header import header_rows, names_from
from scrapefit.page.describe.naming import unique_selector
from scrapefit.page.element import Element
from scrapefit.page.grid import Grid
from scrapefit.page.page import Page
from scrapefit.page.query.engine import Node

_IN_A_COMMENT = "The table was read from inside an HTML comment."


class Table(NamedTuple):
    element: Element
    rows: Rows
    row_nodes: list[Node]


def find_tables(page: Page, selector: str, header: int | None = None) -> Iterator[Table]:
    """Each table that the selector matches, or that a match wraps. Comments are opened if there is none."""
    notes = []
    tables = _table_nodes(page, selector)
    if not tables and (opened := page.uncommented("<table")):
        page, tables, notes = opened, _table_nodes(opened, selector), [_IN_A_COMMENT]
    names = None
    for table in tables:
        with _collector_paused():
            grid = Grid(page, table)
            rows, kept = _read(grid, header)
        rows = with_known_header(rows, names)
        names, kept = rows.data_names, kept[len(kept) - rows.count :]
        rows.notes += notes
        yield Table(Element(page, table), rows, _picker(kept, len(grid.rows))(grid.rows))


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
    return Rows(columns, sum(table.rows.count for table in filled), tables[0].rows.notes if tables else [])


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A large table makes millions of objects and no cycles. Searching them for garbage would double its cost."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _table_nodes(page: Page, selector: str) -> list[Node]:
    found = (page.tables_at(match) for match in page.select(selector))
    return list(dict.fromkeys(table for tables in found for table in tables))


def _read(grid: Grid, header_count: int | None) -> tuple[Rows, list[int]]:
    if not grid.width:
        return Rows({}, 0), []
    first = grid.column(0)
    lone = [row for row, text in enumerate(grid.column(1)) if not text or text == first[row]] if grid.width > 1 else []
    blank = {row for row, text in enumerate(first) if not text and not any(grid.row_texts(row))}
    banners = dict(_banners(grid, (row for row in lone if row not in blank)))
    filled = [row for row in range(len(first)) if row not in blank and row not in banners]
    header = header_rows(grid, filled) if header_count is None else filled[:header_count]
    kept = filled[len(header) :]
    header_texts = [grid.row_texts(row) for row in header]
    starts = {texts[0] for texts in header_texts}
    if repeats := {row for row in kept if first[row] in starts and _repeats_header(grid, row, header_texts)}:
        kept = [row for row in kept if row not in repeats]
        # A header that comes again with other names, such as other years, opens a section.
        changed = (row for row in repeats if grid.row_texts(row) not in header_texts)
        banners |= {row: " ".join(filter(None, grid.row_texts(row)[1:])) for row in changed}
    pick = _picker(kept, len(first))
    rows = Rows({name: pick(grid.column(at)) for at, name in enumerate(names_from(grid, header))}, len(kept))
    if any(sections := _sections(banners, kept, header[-1] if header else -1)):
        rows.add({"_section": sections})
    if totals := _totals(grid, kept, list(rows.columns.values())[: min(LABEL_COLUMNS, grid.width)]):
        rows.add({"_total": [at in totals for at in range(len(kept))]})
    return rows, kept


def _picker(kept: list[int], height: int) -> Callable[[list[Any]], list[Any]]:
    if not kept or kept[-1] - kept[0] + 1 == len(kept):
        start = kept[0] if kept else height
        return lambda column: column[start : start + len(kept)]
    return lambda column: [column[row] for row in kept]


def _repeats_header(grid: Grid, row: int, header_texts: list[list[str]]) -> bool:
    texts = grid.row_texts(row)
    # In a single column, a value that equals the header may be just a value.
    return (texts in header_texts and grid.width > 1) or (
        bool(texts[0] or texts in header_texts) and all(grid.headings(row))
    )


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


def _totals(grid: Grid, kept: list[int], label_columns: list[list[str]]) -> set[int]:
    """Positions among the kept rows."""
    labelled: dict[int, list[str]] = {}
    for column in label_columns:
        if labels := {text for text in set(column) if text[:1].isalpha() and TOTAL.fullmatch(text)}:
            labelled |= {at: grid.row_texts(kept[at]) for at, text in enumerate(column) if text in labels}
    totals = totals_among(labelled, len(kept))
    foot = len(grid.rows) - grid.foot
    for at in range(len(kept) - 1, 0, -1):
        closes = any(CLOSING.fullmatch(column[at]) and column.count(column[at]) == 1 for column in label_columns[:2])
        if not (
            at in totals or kept[0] < foot <= kept[at] or (closes and any(map(is_figure, grid.row_texts(kept[at]))))
        ):
            break
        totals.add(at)
    return totals
