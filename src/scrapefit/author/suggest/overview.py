"""Every table on a page, at a glance."""

from dataclasses import dataclass
from typing import Any

from scrapefit.author.suggest.column_types import column_types
from scrapefit.extract.tables.table import Table, find_tables, table_nodes
from scrapefit.job.rules import Rules
from scrapefit.page.describe.naming import group_selectors, unique_selector
from scrapefit.page.page import Page

PREVIEW_ROWS = 3


@dataclass(frozen=True)
class TableSummary:
    selector: str
    line: int | None
    rows: int
    columns: dict[str, str]  # each name, to its type
    preview: list[list[Any]]
    in_comment: bool


def summaries(page: Page, rules: Rules) -> list[TableSummary]:
    return [_summary(table, page, rules) for table in every_table(page)]


def every_table(page: Page) -> list[Table]:
    """The tables that have cells: those on show, then those that lie in comments."""
    tables = list(find_tables(page, "table")) if table_nodes(page, "table") else []
    if opened := page.uncommented("<table"):
        shown = {table.element.html for table in tables}
        tables += [table for table in find_tables(opened, "table") if table.element.html not in shown]
    return [table for table in tables if table.rows.data_names and selectable(table, page)]


def selectable(table: Table, page: Page) -> bool:
    return table.element.page is page or bool(table_selector(table, page))


def table_selector(table: Table, page: Page) -> str:
    """Comments are opened only when a selector finds no table on show. Empty if every selector finds one."""
    element = table.element
    if element.page is page:
        return unique_selector(element)
    candidates = [unique_selector(element), *group_selectors([element]), element.path]
    return next((css for css in candidates if not page.select(css) and element.page.select(css) == [element.node]), "")


def _summary(table: Table, page: Page, rules: Rules) -> TableSummary:
    rows, in_comment = table.rows, table.element.page is not page
    rows.lang = page.lang
    types = column_types(rows, rules)
    columns = [rows.values(name)[:PREVIEW_ROWS] for name in rows.data_names]
    return TableSummary(
        selector=table_selector(table, page),
        line=None if in_comment else table.element.line,
        rows=rows.count,
        columns={name: types[name].kind for name in rows.data_names},
        preview=[list(cells) for cells in zip(*columns, strict=True)],
        in_comment=in_comment,
    )
