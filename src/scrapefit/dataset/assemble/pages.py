"""A block's pages, in the order of their rows, and a batch at a time."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from scrapefit.dataset.batches import size
from scrapefit.dataset.typing.arrow import to_arrow
from scrapefit.extract.page_rows import JoinedTexts, PageRows, unpack_rows
from scrapefit.extract.rows import Column, Rows
from scrapefit.extract.tables.header import with_known_header
from scrapefit.spill import Spool

_PACKING = 5  # rows in memory are roughly so many times their packed size


class Piece(NamedTuple):
    """A page's rows, or as many of them as a batch may have."""

    page: PageRows
    rows: Rows
    first: int  # the place of its first row among the page's, as they were extracted


def in_batches(pages: Spool[PageRows]) -> Iterator[list[Piece]]:
    """There is at least one, which may be empty."""
    batch: list[Piece] = []
    rows = weight = 0
    for piece in _pieces(pages):
        if rows >= size.MOST_ROWS or weight >= size.MOST_BYTES:
            yield batch
            batch, rows, weight = [], 0, 0
        batch.append(piece)
        rows += piece.rows.count
        weight += _PACKING * len(piece.page.packed_rows) * piece.rows.count // piece.page.row_count
    yield batch


def _pieces(pages: Spool[PageRows]) -> Iterator[Piece]:
    first_names = None
    for page in _in_order(pages):
        if not page.row_count:
            continue
        rows = with_known_header(unpack_rows(page.packed_rows), first_names)
        first_names = first_names or rows.data_names
        header_rows = page.row_count - rows.count
        if rows.count <= size.MOST_ROWS:
            yield Piece(page, rows, first=header_rows)
            continue
        whole = {
            name: rows.values(name) if isinstance(each, JoinedTexts) else each for name, each in rows.columns.items()
        }
        for start in range(0, rows.count, size.MOST_ROWS):
            end = min(start + size.MOST_ROWS, rows.count)
            columns = {name: _cut(values, start, end) for name, values in whole.items()}
            yield Piece(page, replace(rows, columns=columns, count=end - start), first=header_rows + start)


def _in_order(pages: Spool[PageRows]) -> Iterator[PageRows]:
    places = np.fromiter(((page.branch, *page.position) for page in pages), (np.int64, 4), len(pages))
    return map(pages.__getitem__, np.lexsort(places.T[::-1]))


def _cut(values: Column, start: int, end: int) -> Column:
    """A mere slice of an Arrow array would take all its memory along."""
    return values[start:end] if isinstance(values, list) else pa.concat_arrays([to_arrow(values[start:end])])
