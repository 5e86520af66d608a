"""The pages of one block, stacked into columns."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scrapefit.dataset.assemble.pages import Piece, in_batches
from scrapefit.dataset.batches.column import BatchedColumn, ColumnBuilder, concatenated
from scrapefit.dataset.typing.arrow import TEXT, to_arrow
from scrapefit.dataset.typing.decision import Origin
from scrapefit.extract.page_rows import SEPARATOR, JoinedTexts, PageRows
from scrapefit.extract.rows import Column, Rows, require_dense
from scrapefit.job.pages import PageBlock
from scrapefit.job.rules import EVERY_COLUMN, TypeRule
from scrapefit.spill import Spill, Spool
from scrapefit.values.locales import date_order, decimal_mark

_SEPARATOR = SEPARATOR.encode()

_Part = tuple[int, int, Column]  # its first row, its number of rows, and its cells


@dataclass(kw_only=True)
class Level:
    """A block's rows, and how their columns are to be typed."""

    block: PageBlock
    rows: Rows  # its columns are batched
    branches: BatchedColumn  # each row's, in rising order
    followed: BatchedColumn  # the branch that each row leads to, if there is a level below
    row_ids: BatchedColumn  # what the rows of that branch call it
    type_rules: dict[str, TypeRule]
    origins: dict[str, Origin]


def stack_pages(block: PageBlock, pages: Spool[PageRows]) -> Level:
    cells, places = _Cells(pages.spill), _Places(block, pages.spill)
    for batch in in_batches(pages):
        cells.add([piece.rows for piece in batch])
        places.add(batch)
    rows = cells.rows(block)
    rows.add({name: values.column() for name, values in places.values.items()})
    rows.columns.setdefault("_url", places.urls.column())
    return Level(
        block=block,
        rows=rows,
        branches=places.branches.column(),
        followed=places.followed.column(),
        row_ids=places.row_ids.column(),
        # Without rows there may be no columns either, for the rules to name.
        type_rules={name: rule for name, rule in block.type_rules.items() if rows.count or name == EVERY_COLUMN},
        origins=dict.fromkeys(rows.columns, Origin(rows.lang, block.locale, fetched_at=places.fetched_at.column())),
    )


class _Cells:
    """What the rules took from the pages."""

    def __init__(self, spill: Spill) -> None:
        self._spill = spill
        self._columns: dict[str, ColumnBuilder] = {}
        self._sizes: list[int] = []
        self._filled = 0
        self._notes: dict[str, None] = {}
        self._languages: Counter[str] = Counter()
        self._schema: str | None = None
        self._settled: set[str] | None = None  # the text that every page has settled

    def add(self, batch: list[Rows]) -> None:
        parts: dict[str, list[_Part]] = defaultdict(list)  # only the pages that have a column are in it
        count = 0
        for rows in batch:
            for name, values in rows.columns.items():
                parts[name].append((count, rows.count, values))
            count += rows.count
            self._note(rows)
        require_dense(rows=sum(self._sizes) + count, columns=len(parts.keys() | self._columns), filled=self._filled)
        for name in [*self._columns, *(name for name in parts if name not in self._columns)]:
            self._column(name).add(_placed(parts[name], count) if name in parts else pa.nulls(count))
        self._sizes.append(count)

    def rows(self, block: PageBlock) -> Rows:
        return Rows(
            {name: self._column(name).column() for name in dict.fromkeys([*self._columns, *block.fields])},
            sum(self._sizes),
            notes=list(self._notes),
            lang=_common_language(self._languages),
            schema=self._schema,
            settled_text=[name for name in self._columns if name in (self._settled or ())],
        )

    def _note(self, rows: Rows) -> None:
        self._filled += rows.count * len(rows.columns)
        if rows.notes:
            self._notes |= dict.fromkeys(rows.notes)
        self._schema = self._schema or rows.schema
        if self._settled is None:
            self._settled = set(rows.settled_text)
        elif self._settled:
            self._settled &= set(rows.settled_text)
        if rows.lang:
            self._languages[rows.lang] += 1

    def _column(self, name: str) -> ColumnBuilder:
        """A new one is missing in the batches so far."""
        if name not in self._columns:
            self._columns[name] = ColumnBuilder(self._spill)
            for size in self._sizes:
                self._columns[name].add(pa.nulls(size))
        return self._columns[name]


class _Places:
    """Where each row comes from, and where it leads."""

    def __init__(self, block: PageBlock, spill: Spill) -> None:
        self.values = {name: ColumnBuilder(spill) for name in block.each}
        self.urls, self.fetched_at, self.branches = ColumnBuilder(spill), ColumnBuilder(spill), ColumnBuilder(spill)
        self.followed, self.row_ids = ColumnBuilder(spill), ColumnBuilder(spill)
        self._leads_on = block.follow is not None
        self._rows_by_url: Counter[str] = Counter()

    def add(self, batch: list[Piece]) -> None:
        pages, counts = [piece.page for piece in batch], np.array([piece.rows.count for piece in batch], np.intp)
        page_of_row = pa.array(np.repeat(np.arange(len(batch)), counts))

        def for_each_row(values: list[Any], arrow_type: Any) -> Any:
            return pa.array(values, arrow_type).take(page_of_row)

        for name, column in self.values.items():
            column.add(for_each_row([page.values[name] for page in pages], TEXT))
        self.urls.add(for_each_row([page.url for page in pages], TEXT))
        self.fetched_at.add(for_each_row([page.fetched_at for page in pages], pa.float64()))
        self.branches.add(for_each_row([page.branch for page in pages], pa.int64()))
        if self._leads_on:
            links = ((page.children or ())[first : first + rows.count] for page, rows, first in batch)
            self.followed.add(pa.array(np.fromiter(chain.from_iterable(links), np.int64)))
            self.row_ids.add(pa.array([name for piece in batch for name in self._row_ids(piece)], TEXT))

    def _row_ids(self, piece: Piece) -> Iterator[str]:
        """Pages that were posted to one address number their rows on from each other."""
        url, before = piece.page.url, self._rows_by_url[piece.page.url]
        self._rows_by_url[url] += piece.rows.count
        return (f"{url}#row-{before + number}" for number in range(1, piece.rows.count + 1))


def _placed(parts: list[_Part], count: int) -> Column:
    """One column from its parts. The rows between them are missing."""
    pieces: list[Column] = []
    end = 0
    for start, size, values in [*parts, (count, 0, None)]:
        if start > end:
            pieces.append(JoinedTexts(_SEPARATOR * (start - end - 1)))
        if size:
            pieces.append(values)
        end = start + size
    kinds = set(map(type, pieces))
    if kinds == {JoinedTexts}:
        joined = pa.array([_SEPARATOR.join([piece.content for piece in pieces])], TEXT)
        return to_arrow(pc.split_pattern(joined, SEPARATOR).flatten())
    pieces = [piece.to_pylist() if isinstance(piece, JoinedTexts) else piece for piece in pieces]
    if kinds <= {JoinedTexts, list}:
        return list(chain.from_iterable(pieces))
    return concatenated([piece if isinstance(piece, list) else to_arrow(piece) for piece in pieces])


def _common_language(languages: Counter[str]) -> str | None:
    """Pages that write numbers or dates in different ways say nothing for the column as a whole."""
    if len(languages) > 1 and len({(decimal_mark(lang), date_order(lang)) for lang in languages}) > 1:
        return None
    return max(languages, key=languages.__getitem__, default=None)
