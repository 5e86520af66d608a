"""A dataset as a crawl holds it: typed columns that share their batches, with the schema and the notes."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from scrapefit.dataset.batches.column import BatchedColumn, ColumnBuilder
from scrapefit.dataset.batches.size import rows_per_batch
from scrapefit.dataset.dataset import Dataset, type_rows, whole_frame
from scrapefit.dataset.schema import Schema
from scrapefit.dataset.typing.arrow import TEXT, from_series, to_frame, to_pandas
from scrapefit.dataset.typing.decision import Origin
from scrapefit.extract.rows import Rows
from scrapefit.extract.threads import map_columns
from scrapefit.job.rules import TypeRule
from scrapefit.memory import Need
from scrapefit.spill import IN_MEMORY, Spill

_AS_PANDAS_HOLDS_THEM = (TEXT, pa.int64(), pa.bool_(), pa.timestamp("us"), pa.timestamp("us", "UTC"))


@dataclass(frozen=True)
class BatchedDataset:
    columns: dict[str, BatchedColumn]
    sizes: list[int]  # of the batches
    schema: Schema
    notes: list[str] = field(default_factory=list)
    spill: Spill = IN_MEMORY  # for the columns that are made from these

    @staticmethod
    def from_rows(
        rows: Rows, rules: Mapping[str, TypeRule], origins: Mapping[str, Origin] | None = None
    ) -> "BatchedDataset":
        """The rows have at least one column, and theirs are batched."""
        typed, schema, notes = type_rows(rows.columns, rows, rules, None, origins)
        first = next(iter(rows.columns.values()))
        columns = {name: _plain(column) for name, column in typed.items()}
        return BatchedDataset(columns, first.sizes, schema, notes, first.spill)

    @staticmethod
    def of(dataset: Dataset, spill: Spill = IN_MEMORY) -> "BatchedDataset":
        frame = dataset.frame
        step = rows_per_batch(frame.memory_usage(index=False).sum() / max(len(frame), 1))
        batches = [frame.iloc[start : start + step] for start in range(0, max(len(frame), 1), step)]
        columns = {name: column_of((batch[name] for batch in batches), spill) for name in frame}
        return BatchedDataset(columns, list(map(len, batches)), dataset.schema, dataset.notes, spill)

    @property
    def row_count(self) -> int:
        return sum(self.sizes)

    @property
    def nbytes(self) -> int:
        return sum(column.nbytes for column in self.columns.values())

    @property
    def filled_columns(self) -> list[str]:
        return [name for name, column in self.columns.items() if column.filled]

    def whole(self, need: Need | None = None) -> Dataset:
        """All the rows in one frame. With a `need` that the free memory does not meet, it raises a DataError."""
        if need:
            need.require(size=self.nbytes, rows=self.row_count)
        return Dataset(whole_frame(self.columns, self.row_count), self.schema, self.notes)

    def batches(self) -> Iterator[dict[str, Any]]:
        """Each as Arrow arrays."""
        for _, *arrays in zip(self.sizes, *self.columns.values(), strict=True):
            yield dict(zip(self.columns, arrays, strict=True))

    def frames(self) -> Iterator[pd.DataFrame]:
        """Each batch, with the dtypes that the whole would have."""
        return map(self.frame_of, self.batches(), self.sizes)

    def frame_of(self, batch: Mapping[str, Any], size: int) -> pd.DataFrame:
        arrays = {name: to_pandas(array, nullable=self.columns[name].is_nullable) for name, array in batch.items()}
        return to_frame(arrays, size)

    def only(self, names: Iterable[str]) -> "BatchedDataset":
        """Those of these columns that it has, in this order."""
        return replace(self, columns={name: self.columns[name] for name in names if name in self.columns})

    def without(self, names: Collection[str]) -> "BatchedDataset":
        return self.only(name for name in self.columns if name not in names)

    def with_columns(self, columns: Mapping[str, BatchedColumn]) -> "BatchedDataset":
        return replace(self, columns={**self.columns, **columns})

    def with_notes(self, *notes: str) -> "BatchedDataset":
        return replace(self, notes=[*self.notes, *notes])

    def constant(self, value: Any) -> BatchedColumn:
        """A column with this value in every row."""
        return BatchedColumn.from_batches((pa.repeat(value, size) for size in self.sizes), self.spill)

    def filtered(self, is_kept: BatchedColumn) -> "BatchedDataset":
        sizes = [batch.true_count for batch in is_kept]
        if sizes == self.sizes:
            return self
        wanted = set(np.flatnonzero(sizes).tolist()) or {0}  # no batch is left empty, unless all are

        def kept(column: BatchedColumn) -> BatchedColumn:
            pairs = enumerate(zip(column, is_kept, strict=True))
            batches = (batch.filter(mask) for at, (batch, mask) in pairs if at in wanted)
            return BatchedColumn.from_batches(batches, self.spill)

        return self._with_rows(kept, [sizes[at] for at in sorted(wanted)])

    def take(self, rows: BatchedColumn) -> "BatchedDataset":
        return self._with_rows(lambda column: column.take(rows), rows.sizes)

    def _with_rows(self, choose: Callable[[BatchedColumn], BatchedColumn], sizes: list[int]) -> "BatchedDataset":
        def chosen(column: BatchedColumn) -> BatchedColumn:
            return replace(choose(column), was_nullable=column.is_nullable)

        columns = map_columns(chosen, self.columns.values(), rows=self.row_count)
        return replace(self, columns=dict(zip(self.columns, columns, strict=True)), sizes=sizes)


def column_of(batches: Iterable[pd.Series], spill: Spill) -> BatchedColumn:
    builder, is_nullable = ColumnBuilder(spill), False
    for series in batches:
        builder.add(pa.concat_arrays([_as_arrow(series)]))  # a copy, lest a slice take its whole array along
        is_nullable |= isinstance(series.dtype, pd.Int64Dtype | pd.BooleanDtype)
    return replace(builder.column(), was_nullable=is_nullable)


def _as_arrow(series: pd.Series) -> Any:
    if isinstance(series.dtype, pd.StringDtype):  # a text that a formula leaves empty is not missing
        texts = pa.array(series, from_pandas=True).cast(TEXT)
        return texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts
    array = from_series(series)
    if pa.types.is_dictionary(array.type):  # pandas leaves no room for the categories of other batches
        return array.cast(pa.dictionary(pa.int32(), array.type.value_type, array.type.ordered))
    return array


def _plain(column: BatchedColumn) -> BatchedColumn:
    """With the values that a frame would have: no hints, and NaN as missing."""
    if column.type in _AS_PANDAS_HOLDS_THEM:
        return column
    return column.map(lambda batch: _as_arrow(pd.Series(to_pandas(batch), copy=False)))
