"""Every table on a page, at a glance."""

from dataclasses import dataclass
from typing import Any

from scrapefit.author.suggest.column_types import column_types
from scrapefit.author.suggest.tables import every_table, table_selector
from scrapefit.extract.tables.table import Table
from scrapefit.job.rules import Rules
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
