"""One page's rows, with their place in the dataset: what a crawl gives, and what a dataset is assembled from."""

import pickle
from array import array
from collections.abc import Mapping
from typing import Any, NamedTuple

from scrapefit.compression import pack, unpack
from scrapefit.extract.rows import Column, Rows

NO_LINK = -1  # in `PageRows.children`, for a row with nothing to follow
SEPARATOR = "\0"
_PLAIN_CELLS = frozenset({str, type(None)})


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


class JoinedTexts:
    """A column of plain text as one run of UTF-8, which Arrow takes without a Python object for each cell."""

    __slots__ = ("content",)

    def __init__(self, content: bytes) -> None:
        self.content = content  # with `SEPARATOR` between the cells

    def to_pylist(self) -> list[str | None]:
        return [text or None for text in self.content.decode().split(SEPARATOR)]

    def __getitem__(self, rows: slice) -> list[str | None]:
        return self.to_pylist()[rows]


def pack_rows(rows: Rows) -> bytes:
    columns = {name: _joined(values) for name, values in rows.columns.items()}
    return pack(pickle.dumps((columns, rows.count, rows.notes, rows.lang, rows.schema, rows.settled_text)))


def unpack_rows(packed: bytes) -> Rows:
    """Its columns may be `JoinedTexts`. Packed rows live only as long as their crawl, and never come from a file."""
    stored, *facts = pickle.loads(unpack(packed))
    return Rows({name: JoinedTexts(each) if type(each) is bytes else each for name, each in stored.items()}, *facts)


def _joined(values: Column) -> Column:
    """As bytes, if those can hold it."""
    if isinstance(values, JoinedTexts):
        return values.content
    if not isinstance(values, list) or not _PLAIN_CELLS.issuperset(map(type, values)):
        return values
    text = SEPARATOR.join([cell or "" for cell in values] if None in values else values)
    if text.count(SEPARATOR) != len(values) - 1:
        return values
    try:
        return text.encode()
    except UnicodeEncodeError:  # half of a surrogate pair, from JSON
        return values
