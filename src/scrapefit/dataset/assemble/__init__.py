"""A crawl's pages, put in order and joined into one set of rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scrapefit.dataset.assemble.follow import join_followed
from scrapefit.dataset.assemble.level import stack_pages
from scrapefit.dataset.typing.decision import Origin
from scrapefit.extract.page_rows import PageRows
from scrapefit.extract.rows import Rows
from scrapefit.job.pages import PageBlock
from scrapefit.job.rules import TypeRule
from scrapefit.spill import Spool


class Fill(NamedTuple):
    """What one block's own pages gave."""

    rows: int
    filled: dict[str, int]  # for each field, the rows that have it


@dataclass
class Assembly:
    rows: Rows  # its columns are batched
    type_rules: dict[str, TypeRule]
    origins: dict[str, Origin]
    fills: list[Fill]
    listing_columns: frozenset[str] = frozenset()  # those of the first block's own pages


def assemble(
    blocks: Sequence[PageBlock], pages_by_level: Sequence[Spool[PageRows]], lost_branches: Mapping[int, str]
) -> Assembly:
    """`pages_by_level` holds the pages of each block."""
    errors = {**lost_branches, **_empty_branches(blocks, pages_by_level)}
    levels = [stack_pages(block, pages) for block, pages in zip(blocks, pages_by_level, strict=True)]
    fills = [_fill(level.block, level.rows) for level in levels]
    listing_columns = frozenset(levels[0].rows.columns)

    joined = levels.pop()
    while levels:
        joined = join_followed(levels.pop(), joined, errors)

    rows = joined.rows
    rows.columns = {name: rows.columns[name] for name in sorted(rows.columns, key=lambda name: name.startswith("_"))}
    return Assembly(
        rows=rows, type_rules=joined.type_rules, origins=joined.origins, fills=fills, listing_columns=listing_columns
    )


def _empty_branches(blocks: Sequence[PageBlock], pages_by_level: Sequence[Spool[PageRows]]) -> dict[int, str]:
    """A followed list may well be empty, but a followed detail page should give its one row."""
    return {
        page.branch: "nothing on the page matched"
        for block, pages in zip(blocks[1:], pages_by_level[1:], strict=True)
        if not block.has_many_rows
        for page in pages
        if not page.row_count
    }


def _fill(block: PageBlock, rows: Rows) -> Fill:
    columns = rows.columns
    filled = {name: rows.count - columns[name].null_count if name in columns else 0 for name in block.fields}
    return Fill(rows=rows.count, filled=filled)
