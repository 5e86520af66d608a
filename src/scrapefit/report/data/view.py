"""A dataset, as far as a report may show it."""

from collections.abc import Collection
from functools import cached_property
from typing import Any

import pandas as pd

from scrapefit.column_names import companions
from scrapefit.crawler.urls import without_login
from scrapefit.dataset.dataset import Dataset
from scrapefit.model.column_kinds import as_text
from scrapefit.report.data.addresses import gives_away
from scrapefit.report.data.figures import Writer
from scrapefit.report.data.titles import address_columns, link_column, title_column, web_address
from scrapefit.report.table import Title
from scrapefit.terminal_text import brief

LONGEST_TITLE, LONGEST_CELL = 100, 40
ROWS_CHECKED = 200


class DataView:
    def __init__(self, dataset: Dataset, frame: pd.DataFrame, dropped: Collection[str] = ()) -> None:
        """`frame` is the dataset's, simplified. No value of a `dropped` column is shown."""
        self.dataset, self.frame = dataset, frame
        self.dropped = {*dropped, *(copy for name in dropped for copy in companions(name))}
        self._writers: dict[str, Writer] = {}

    @cached_property
    def private(self) -> set[str]:
        """The columns whose values are never written out: the dropped ones, and addresses that spell those."""
        if not self.dropped:
            return set()
        rows = slice(ROWS_CHECKED)
        return self.dropped | {
            name for name in address_columns(self._kept) if self._give_away(as_text(self.frame[name].iloc[rows]), rows)
        }

    @property
    def notes(self) -> list[str]:
        """The dataset's notes. One about a private column may quote its cells, under the name it had on the page."""
        page_names = [old for old, new in self.dataset.schema.renamed.items() if new in self.private]
        quoted = [repr(name) for name in [*self.private, *page_names]]
        return [note for note in self.dataset.notes if not any(name in note for name in quoted)]

    @cached_property
    def title_column(self) -> str | None:
        return title_column(self._kept)

    def writer(self, name: str) -> Writer:
        if name not in self._writers:
            self._writers[name] = Writer.of(self.frame[name], self.dataset.schema)
        return self._writers[name]

    def written(self, name: str, value: Any) -> str:
        return brief(without_login(self.writer(name).cell(value)), LONGEST_CELL)

    def cell(self, name: str, row: int) -> str:
        return self.written(name, self.frame[name].iloc[row])

    def title(self, row: int) -> Title:
        """What to call the row at this position, and where its page is."""
        text = self.frame[self.title_column].iloc[row] if self.title_column else None
        return Title(f"Row {row + 1:,}" if pd.isna(text) else brief(str(text), LONGEST_TITLE), self._link(row))

    def _link(self, row: int) -> str:
        address = web_address(self.frame[self._link_column].iloc[row]) if self._link_column else ""
        return "" if self._give_away([address], slice(row, row + 1)) else address

    def _give_away(self, addresses: Collection[str], rows: slice) -> bool:
        """Whether the address of any of these rows gives one of its dropped values away."""
        columns = (as_text(self.frame[name].iloc[rows]) for name in self.dropped if name in self.frame)
        return any(any(map(gives_away, addresses, values)) for values in columns)

    @cached_property
    def _link_column(self) -> str | None:
        return link_column(self._kept)

    @cached_property
    def _kept(self) -> pd.DataFrame:
        return self.frame.drop(columns=list(self.dropped), errors="ignore")
