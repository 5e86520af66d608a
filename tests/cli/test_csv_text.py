import csv
import io

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from scrapefit.cli.csv_text import csv_text


def test_every_kind_of_column_is_written_as_pandas_writes_it():
    table = pd.DataFrame(
        {
            "float": [1.0, 1e-7, np.nan],
            "small, float": np.array([0.1, 2, np.inf], np.float32),
            "whole": pd.array([1, None, 3], "Int64"),
            "flag": pd.array([True, None, False], "boolean"),
            "day": pd.to_datetime(["2024-01-05", None, "2024-02-01"]),
            "moment": pd.to_datetime(["2024-01-05 10:30", None, "2024-02-01 00:00"], utc=True),
            "level": pd.Categorical(["a,b", None, "마포구"]),
            "object": np.array([True, None, "x"], dtype=object),
            7: ['5" wide', "two\nlines", None],
        }
    )
    for rows in (table, table[:0], pd.concat([table, table])):
        assert csv_text(rows) == rows.to_csv(index=False, lineterminator="\n")


@given(st.lists(st.lists(st.text(',"\r\n a한'), min_size=2, max_size=2)))
def test_any_text_reads_back(rows):
    written = csv_text(pd.DataFrame(rows, columns=["a", "b"], dtype="str"))
    assert list(csv.reader(io.StringIO(written, newline=""))) == [["a", "b"], *rows]
