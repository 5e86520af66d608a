"""A header in a table of its own, which lets the body scroll beneath it."""

from collections.abc import Iterator

from scrapefit.extract.tables.header import GridLine, header_height, names_its_columns
from scrapefit.page.grid import Grid
from scrapefit.page.page import Page
from scrapefit.page.query.engine import Node

_MOST_LEVELS = 4
_SAMPLE = 20


def with_split_headers(page: Page, tables: list[Node]) -> Iterator[tuple[Node, Grid]]:
    """Each table's grid. Such a header comes on top of its body, and not by itself."""
    wanted = set(tables)
    for table in tables:
        below = page.table_after(table)
        if below is not None and below in wanted and _header_of(page, below):
            continue
        grid = Grid(page, table)
        if header := _header_of(page, table):
            grid.put_under(header)
        yield table, grid


def _header_of(page: Page, body: Node) -> Grid | None:
    above = page.table_before(body)
    if above is None or len(above.select("tr")) > _MOST_LEVELS:
        return None
    header = Grid(page, above, every_column=True)
    if not _heads(header, Grid(page, body)):
        return None
    # A body that is written in several pieces stays unnamed, so that its pieces stack.
    following = page.table_after(body)
    return header if following is None or not _heads(header, Grid(page, following)) else None


def _heads(header: Grid, body: Grid) -> bool:
    """It has only names, one for each of the body's columns, and perhaps a blank over the scroll bar."""
    if not any(header.texts) or not any(body.texts) or header.width - body.width not in (0, 1):
        return False
    if header.width > body.width and any(header.column(body.width)):
        return False
    names, lines = _lines(header), _lines(body)
    if header_height(lines):
        return False
    if all(line.in_thead or line.is_all_headings() for line in names):
        return True
    is_one_line = len(names) == 1 and body.width > 1
    return is_one_line and names_its_columns(names[0].texts, [line.texts for line in lines])


def _lines(grid: Grid) -> list[GridLine]:
    return [GridLine(grid, row) for row in range(min(_SAMPLE, len(grid.rows))) if any(grid.row_texts(row))]
