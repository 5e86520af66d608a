"""A column as Arrow arrays of one type, one for each batch of rows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from scrapefit.dataset.batches.one_type import as_type, common_type, converter_by_values
from scrapefit.dataset.typing.arrow import HINTED, TEXT, to_arrow
from scrapefit.extract.rows import Column
from scrapefit.spill import IN_MEMORY, Spill

_UNTYPED = pa.null()
_BYTES_PER_OBJECT = 40  # in a list of Python's numbers


@dataclass(slots=True, eq=False)
class BatchedColumn:
    """It has at least one batch, and is never changed."""

    kept: list[Any]  # what the spill makes each batch of
    spill: Spill
    sizes: list[int]
    type: Any
    null_count: int
    nbytes: int
    was_nullable: bool = False  # in pandas, where it stays so even once no value is missing

    @classmethod
    def of(cls, array: Any) -> "BatchedColumn":
        return cls([array], IN_MEMORY, [len(array)], array.type, array.null_count, array.get_total_buffer_size())

    @classmethod
    def from_batches(cls, batches: Iterable[Column], spill: Spill = IN_MEMORY) -> "BatchedColumn":
        builder = ColumnBuilder(spill)
        for batch in batches:
            builder.add(batch)
        return builder.column()

    def __len__(self) -> int:
        return sum(self.sizes)

    def __iter__(self) -> Iterator[Any]:
        return map(self.spill.load, self.kept)

    @property
    def filled(self) -> int:
        return len(self) - self.null_count

    @property
    def is_nullable(self) -> bool:
        return self.was_nullable or self.null_count > 0

    def whole(self) -> Any:
        return self.spill.load(self.kept[0]) if len(self.kept) == 1 else pa.concat_arrays(list(self))

    def map(self, work: Callable[..., Column], *others: Iterable[Any]) -> "BatchedColumn":
        """`work` is given each batch, with the same batch of the other columns."""
        return self.from_batches(map(work, self, *others), self.spill)

    def take(self, rows: "BatchedColumn") -> "BatchedColumn":
        """The cells at these positions, in the batches of `rows`."""
        return self.from_batches(map(self.cells_at, rows), rows.spill)

    def values_at(self, rows: Sequence[int]) -> list[Any]:
        """A few cells, as Python values."""
        if len(self.kept) > 1:
            return list(self.cells_at(pa.array(rows, pa.int64())).to_pylist())
        array = self.whole()
        return [array[row].as_py() for row in rows]

    def cells_at(self, rows: Any) -> Any:
        """Reads only the batches that hold them. A position that is null gives a null."""
        if len(self.kept) == 1:
            return self.whole().take(rows)
        starts = np.cumsum([0, *self.sizes])
        positions = np.asarray(rows.fill_null(-1))
        batch_of = np.searchsorted(starts, positions, "right") - 1
        pieces, places, count = [pa.nulls(0, self.type)], np.zeros(len(positions), np.int64), 0
        for batch in np.unique(batch_of[batch_of >= 0]).tolist():
            wanted = np.flatnonzero(batch_of == batch)
            pieces.append(self.spill.load(self.kept[batch]).take(positions[wanted] - starts[batch]))
            places[wanted] = np.arange(count, count + len(wanted))
            count += len(wanted)
        return pa.concat_arrays(pieces).take(pa.array(places, mask=positions < 0))


class ColumnBuilder:
    """Takes batches of any types."""

    def __init__(self, spill: Spill) -> None:
        self._spill = spill
        self._kept: list[Any] = []
        self._sizes: list[int] = []
        self._null_counts: list[int] = []
        self._types: list[Any] = []
        self._nbytes = 0
        # Among numbers, "N/A" is missing. But a later batch may make the column text, in which it stays.
        self._as_given: dict[int, Any] = {}

    def add(self, batch: Column) -> None:
        array = batch
        if isinstance(batch, list):
            array = to_arrow(batch)
            if array.type not in (TEXT, HINTED):
                self._as_given[len(self._kept)] = self._spill.keep(batch, _BYTES_PER_OBJECT * len(batch))
        nbytes = array.get_total_buffer_size()
        self._kept.append(self._spill.keep(array, nbytes))
        self._sizes.append(len(array))
        self._null_counts.append(array.null_count)
        self._types.append(array.type)
        self._nbytes += nbytes

    def column(self) -> BatchedColumn:
        types = self._types
        if not types:
            return BatchedColumn.from_batches([pa.array([], TEXT)], self._spill)
        if types.count(types[0]) == len(types) and types[0] != _UNTYPED:
            return BatchedColumn(self._kept, self._spill, self._sizes, types[0], sum(self._null_counts), self._nbytes)
        filled = {each for each, nulls, size in zip(types, self._null_counts, self._sizes, strict=True) if nulls < size}
        common = common_type(filled) if filled else next((each for each in types if each != _UNTYPED), TEXT)
        if common is not None:
            with suppress(pa.ArrowInvalid):
                alike = (as_type(self._spill.load(kept), common) for kept in self._kept)
                return BatchedColumn.from_batches(alike, self._spill)
        return BatchedColumn.from_batches(map(converter_by_values(self._given()), self._given()), self._spill)

    def _given(self) -> Iterator[Column]:
        return (self._spill.load(self._as_given.get(at, kept)) for at, kept in enumerate(self._kept))


def concatenated(parts: Sequence[Column]) -> Any:
    """Parts of one column. They become text if their types cannot be reconciled."""
    return BatchedColumn.from_batches(parts).whole()
