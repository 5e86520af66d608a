"""Work on a long table's columns, on every core. Arrow and NumPy release the GIL."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import pyarrow as pa

Item = TypeVar("Item")
Result = TypeVar("Result")

_ROWS_WORTH_A_THREAD = 20_000
_MOST_THREADS = 4  # each holds a column's working copies


def map_columns(work: Callable[[Item], Result], columns: Iterable[Item], *, rows: int) -> list[Result]:
    """The results in the columns' order. If several columns fail, the error is the first one's."""
    if rows < _ROWS_WORTH_A_THREAD:
        return list(map(work, columns))
    with ThreadPoolExecutor(min(pa.cpu_count(), _MOST_THREADS), thread_name_prefix="scrapefit-column") as threads:
        return list(threads.map(work, columns))
