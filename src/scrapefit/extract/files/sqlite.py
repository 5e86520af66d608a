"""The table `dataset` of an SQLite file, as scrapefit writes one."""

import sqlite3
from contextlib import closing

from scrapefit.extract.files.written import LAYOUT_NAME, read_with_layout
from scrapefit.extract.rows import Rows, column_names
from scrapefit.page.payload import Unreadable


def read_sqlite(body: bytes) -> Rows:
    try:
        with closing(sqlite3.connect(":memory:")) as database:
            database.deserialize(body)
            # Only tables: a view in someone else's file could run for ever.
            tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
            if "dataset" not in tables:
                raise Unreadable("the SQLite file has no table named `dataset`")
            layout = database.execute(f"SELECT * FROM {LAYOUT_NAME}").fetchone() if LAYOUT_NAME in tables else None
            cursor = database.execute("SELECT * FROM dataset")
            names = column_names(name for name, *_ in cursor.description)
            records = cursor.fetchall()
    except sqlite3.Error as error:
        raise Unreadable(f"the SQLite file is damaged: {error}") from None
    columns = [[record[at] for record in records] for at in range(len(names))]
    if layout and (rows := read_with_layout(layout[0], columns)):
        return rows
    return Rows(dict(zip(names, columns, strict=True)), len(records))
