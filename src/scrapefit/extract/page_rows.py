"""One page's rows, with their place in the dataset: what a crawl gives, and what a dataset is assembled from."""

import pickle
from array import array
from collections.abc import Mapping
from typing import Any, NamedTuple

from scrapefit.compression import pack, unpack
from scrapefit.extract.rows import Rows

NO_LINK = -1  # in `PageRows.children`, for a row with nothing to follow


class Position(NamedTuple):
    """Where a page stands among those of its branch. Rows are sorted by it, however their pages arrived."""

    start: int  # which of the branch's first addresses it comes from
    step: int = 0  # in an open range, such as `1..`
    page: int = 0  # in a `next` chain

    @property
    def is_continuation(self) -> bool:
        """Whether an earlier page had to be read before this one was known."""
        return self.step > 0 or self.page > 0


class PageRows(NamedTuple):
    branch: int  # shared by all the pages that were fetched for one parent row
    position: Position
    url: str
    fetched_at: float  # in seconds since the epoch; an archived page keeps its time, and a saved file gives its own
    values: Mapping[str, Any]  # of the `{name}`s in its request
    packed_rows: bytes
    row_count: int
    children: "array[int] | None"  # for each row, the branch that it follows


def pack_rows(rows: Rows) -> bytes:
    return pack(pickle.dumps(rows))


def unpack_rows(packed: bytes) -> Rows:
    """Packed rows live only as long as their crawl, and never come from a user's file."""
    return pickle.loads(unpack(packed))
