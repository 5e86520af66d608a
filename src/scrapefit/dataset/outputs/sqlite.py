"""An SQLite file with one table, `dataset`."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd

from scrapefit.dataset.database.names import distinct_names
from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.outputs.cells import BATCH_ROWS, dates_as_text, layout, lists_as_json
from scrapefit.extract.files.written import LAYOUT_NAME


def write_sqlite(dataset: Dataset, path: Path) -> None:
    table = dates_as_text(lists_as_json(dataset.frame)).set_axis(distinct_names(dataset.frame.columns), axis=1)
    try:
        with closing(sqlite3.connect(path)) as database:
            table.to_sql("dataset", database, index=False, chunksize=BATCH_ROWS)
            pd.DataFrame({"layout": [layout(dataset)]}).to_sql(LAYOUT_NAME, database, index=False)
    except (sqlite3.Error, pd.errors.DatabaseError) as error:
        raise OSError(str(error)) from error
