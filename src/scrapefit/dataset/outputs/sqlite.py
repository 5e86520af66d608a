"""An SQLite file with one table, `dataset`."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd

from scrapefit.dataset.batches.dataset import BatchedDataset
from scrapefit.dataset.database.names import distinct_names
from scrapefit.dataset.outputs.cells import frames_with_text_dates, layout, lists_as_json
from scrapefit.extract.files.written import LAYOUT_NAME


def write_sqlite(dataset: BatchedDataset, path: Path) -> None:
    names = distinct_names(dataset.columns)
    try:
        with closing(sqlite3.connect(path)) as database:
            for frame in frames_with_text_dates(dataset):
                lists_as_json(frame).set_axis(names, axis=1).to_sql(
                    "dataset", database, index=False, if_exists="append"
                )
            pd.DataFrame({"layout": [layout(dataset)]}).to_sql(LAYOUT_NAME, database, index=False)
    except (sqlite3.Error, pd.errors.DatabaseError) as error:
        raise OSError(str(error)) from error
