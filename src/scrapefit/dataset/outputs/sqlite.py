"""An SQLite file with one table, `dataset`."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import pandas as pd

from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.outputs.cells import BATCH_ROWS, dates_as_text, layout, lists_as_json
from scrapefit.extract.files.written import LAYOUT_NAME
from scrapefit.extract.rows import free_name


def write_sqlite(dataset: Dataset, path: Path) -> None:
    table = dates_as_text(lists_as_json(dataset.frame)).set_axis(_distinct(dataset.frame.columns), axis=1)
    try:
        with closing(sqlite3.connect(path)) as database:
            table.to_sql("dataset", database, index=False, chunksize=BATCH_ROWS)
            pd.DataFrame({"layout": [layout(dataset)]}).to_sql(LAYOUT_NAME, database, index=False)
    except (sqlite3.Error, pd.errors.DatabaseError) as error:
        raise OSError(str(error)) from error


def _distinct(names: Iterable[str]) -> list[str]:
    """SQLite takes `Name` and `name` for one column, so the later one gets a number."""
    by_lower_case: dict[str, str] = {}
    for name in names:
        free = free_name(name.lower(), by_lower_case)
        by_lower_case[free] = name + free.removeprefix(name.lower())
    return list(by_lower_case.values())
