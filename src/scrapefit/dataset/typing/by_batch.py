"""A column, converted batch by batch into what it would have become at once."""

from dataclasses import dataclass, field
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scrapefit.dataset.batches.column import BatchedColumn, ColumnBuilder
from scrapefit.dataset.typing.arrow import TEXT, as_text, holds_lists
from scrapefit.dataset.typing.convert import (
    NO_OTHERS,
    STRAYS_LOOKED_AT,
    OtherBatches,
    convert,
    first_strays,
    fits_the_format,
)
from scrapefit.values.cleaning import Cleaning
from scrapefit.values.column_type import ColumnType
from scrapefit.values.dates.column import Phrases
from scrapefit.values.shapes import Mask, Shapes


class RawColumn(NamedTuple):
    name: str
    whole: BatchedColumn
    cells: BatchedColumn  # in a column of lists, their items
    totals: BatchedColumn | None  # which cells stand in a totals row, if any do
    fetched_at: BatchedColumn | None  # of each cell
    cleaning: tuple[Cleaning, ...]


@dataclass
class ConvertedCells:
    values: BatchedColumn
    is_relative: bool = False
    local_times: BatchedColumn | None = None
    stray_texts: BatchedColumn | None = None
    # Of the strays that stand in no totals row:
    stray_count: int = 0
    first_strays: list[str] = field(default_factory=list)


def convert_cells(column: RawColumn, kind: ColumnType, shapes: Shapes | None) -> ConvertedCells:
    """`shapes` are those of a column with one batch, if they are at hand."""
    cells, spill = column.cells, column.cells.spill
    if kind.kind == "text" and cells.type == TEXT:
        return ConvertedCells(cells)
    others, fetch_times = NO_OTHERS, None
    if kind.kind == "date":
        others, fetch_times = OtherBatches(Phrases(kind), _is_formatted(cells, kind)), column.fetched_at

    result, values = ConvertedCells(cells), ColumnBuilder(spill)
    strays: dict[int, Any] = {}  # by batch, as kept by the spill
    local_times: dict[int, Any] = {}
    batches = zip(cells, column.totals or repeat(None), fetch_times or repeat(None), strict=False)
    for at, (batch, totals, fetched_at) in enumerate(batches):
        converted = convert(batch, kind, shapes, fetched_at, others)
        values.add(converted.values)
        result.is_relative |= converted.is_relative
        if converted.local_times is not None:
            local_times[at] = spill.keep(converted.local_times, converted.local_times.nbytes)
        if converted.strays is not None:
            texts = stray_texts(batch, converted.strays)
            strays[at] = spill.keep(texts, texts.nbytes)
            unexpected = converted.strays if totals is None else converted.strays & ~np.asarray(totals)
            result.stray_count += int(unexpected.sum())
            result.first_strays = [*result.first_strays, *first_strays(batch, unexpected)][:STRAYS_LOOKED_AT]

    result.values = values.column()
    if strays:
        every = (spill.load(strays.get(at, pa.nulls(size, TEXT))) for at, size in enumerate(cells.sizes))
        result.stray_texts = BatchedColumn.from_batches(every, spill)
    if local_times:  # in the other batches, the page's clock is UTC
        on_the_clock = (batch.cast(pa.timestamp("us")) for batch in result.values)
        every = (spill.load(local_times.get(at, batch)) for at, batch in enumerate(on_the_clock))
        result.local_times = BatchedColumn.from_batches(every, spill)
    return result


def stray_texts(array: Any, strays: Mask) -> Any:
    return array if holds_lists(array) else pc.if_else(strays, as_text(array), None)


def _is_formatted(cells: BatchedColumn, kind: ColumnType) -> bool:
    """A single batch finds that out by itself."""
    if not kind.format or len(cells.sizes) == 1:
        return False
    return any(fits_the_format(batch, kind.format) for batch in cells)
