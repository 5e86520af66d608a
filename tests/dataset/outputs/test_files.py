import json
import sqlite3
from contextlib import closing

import pandas as pd
import pytest
from flats import TABLE
from python_calamine import CalamineWorkbook

import scrapefit
from scrapefit.pipeline.inputs.data import read_data


def test_every_format_and_formulas_stay_text(crawl, tmp_path):
    page = TABLE.replace("<td>b", "<td>=1+1").replace("<td>x", "<td>{=2}").replace("<th>name", "<th>@name")
    frame, out = crawl(page, formats=["csv", "xlsx", "jsonl", "sqlite"]), tmp_path / "out"
    pd.testing.assert_frame_equal(read_data(out / "dataset.parquet").frame, frame)
    assert read_data(out / "dataset.parquet").schema.types["floor area"].unit == "m²"
    lines = (out / "dataset.csv").read_text(encoding="utf-8-sig").splitlines()
    assert lines[0].startswith('"\'@name",')
    assert lines[2].startswith('"\'=1+1",30,0,')
    record = json.loads((out / "dataset.jsonl").read_text(encoding="utf-8").splitlines()[1])
    assert (record["@name"], record["class"], record["day"]) == ("=1+1", None, "2024-03-01")
    sheet = CalamineWorkbook.from_path(out / "dataset.xlsx").get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert (sheet[2][0], sheet[1][3], sheet[1][1]) == ("=1+1", "{=2}", 80)
    with closing(sqlite3.connect(out / "dataset.sqlite")) as database:
        assert database.execute("SELECT rooms FROM dataset").fetchall() == [(4,), (0,), (None,)]


def test_a_full_disk_replaces_no_file(crawl, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    crawl()
    before = {path.name: path.read_bytes() for path in (tmp_path / "out").glob("*dataset*")}
    monkeypatch.setattr("pyarrow.csv.write_csv", full)
    with pytest.raises(scrapefit.DataError, match="No space"):
        crawl(TABLE.replace("80", "81"))
    assert {path.name: path.read_bytes() for path in (tmp_path / "out").glob("*dataset*")} == before
