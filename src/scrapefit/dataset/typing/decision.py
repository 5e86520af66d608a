"""What typing knows of a column, and what it makes of it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from scrapefit.dataset.batches.column import BatchedColumn
from scrapefit.values.column_type import ColumnType
from scrapefit.values.shapes import Tally

NEARLY_ALL = 0.85


class Origin(NamedTuple):
    """What is known of where a column comes from."""

    lang: str | None = None  # as its pages declare
    locale: str | None = None  # as the user states
    fetched_at: BatchedColumn | None = None  # for each row, when its page was fetched, in epoch seconds; None is now
    earlier: ColumnType | None = None  # its type in the run that this one continues


@dataclass
class Decision:
    kind: ColumnType
    shapes: Tally | None = None
    doubt: str | None = None  # why a column that looks like numbers or dates stays text
    remarks: list[str] = field(default_factory=list)  # what the user should know or check
    own_mark: str | None = None
    orders: tuple[str, ...] = ()  # of day, month and year, that its values allow


def nearly_all(shapes: Tally) -> float:
    """How many cells must fit a type that nobody has declared."""
    return max(NEARLY_ALL * shapes.said, 1)
