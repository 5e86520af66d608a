"""The tables on a page, and a selector for each."""

from scrapefit.extract.tables.table import Table, find_tables, table_nodes
from scrapefit.page.describe.naming import group_selectors, unique_selector
from scrapefit.page.page import Page


def every_table(page: Page) -> list[Table]:
    """The tables that have cells: those on show, then those that lie in comments."""
    tables = list(find_tables(page, "table")) if table_nodes(page, "table") else []
    if opened := page.uncommented("<table"):
        shown = {table.element.html for table in tables}
        tables += [table for table in find_tables(opened, "table") if table.element.html not in shown]
    return [table for table in tables if table.rows.data_names and _is_selectable(table, page)]


def _is_selectable(table: Table, page: Page) -> bool:
    return table.element.page is page or bool(table_selector(table, page))


def table_selector(table: Table, page: Page) -> str:
    """Comments are opened only when a selector finds no table on show. Empty if every selector finds one."""
    element = table.element
    if element.page is page:
        return unique_selector(element)
    candidates = [unique_selector(element), *group_selectors([element]), element.path]
    return next((css for css in candidates if not page.select(css) and element.page.select(css) == [element.node]), "")
