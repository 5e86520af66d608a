import json
import sqlite3
from contextlib import closing

import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

import scrapefit
from scrapefit.pipeline.inputs.data import read_data

TABLE = """<table><tr><th>name<th>floor area<th>rooms<th>class<th>day
<tr><td>a<td>80 m²<td>4<td>x<td>2024-01-01<tr><td>b<td>30 m²<td>0<td><td>2024-03-01
<tr><td>a<td>90 m²<td>—<td>y<td>2024-05-01</table>"""


@pytest.fixture
def crawl(tmp_path):
    def crawl(page=TABLE, expect=None, offline=False, **dataset):
        (tmp_path / "page.html").write_text(page, encoding="utf-8")
        job = {"url": str(tmp_path / "page.html"), "table": "table", "dataset": dataset, "expect": expect or {}}
        return scrapefit.crawl(job, tmp_path / "out", offline=offline)

    return crawl


def test_rename_derive_and_drop(crawl):
    frame = crawl(rename={"rooms": "n"}, derive={"size": "`floor area` / n", "more": "-size + 2 ** 2"}, drop=["day"])
    assert list(frame) == ["name", "floor area", "n", "class", "size", "more", "_url"]
    assert frame["more"].fillna(0).tolist() == [-16, 0, 0]


@pytest.mark.parametrize(
    ("where", "areas"),
    [
        ("rooms > 0", [80]),
        ("not rooms > 0", [30]),
        ("30 < `floor area` <= 80 or class == 'y'", [80, 90]),
        ('class != "x"', [30, 90]),
        ("class and name == 'a'", [80, 90]),
        ("day >= '2024-02-01' and day - '2024-01-01' < 100", [30]),
    ],
)
def test_where(crawl, where, areas):
    assert crawl(where=where)["floor area"].tolist() == areas


@pytest.mark.parametrize("code", ["open('x')", "name.upper", "name[0]", "[x for x in name]", "lambda: 1", "a = 1"])
def test_an_expression_never_runs_code(crawl, code):
    with pytest.raises(scrapefit.JobError, match=r"dataset\.where"):
        crawl(where=code)


@pytest.mark.parametrize(
    ("dataset", "message"),
    [
        ({"where": "room > 1"}, "Did you mean 'rooms'"),
        ({"derive": {"x": "name * 999999999999"}}, "not a number"),
        ({"rename": {"name": "rooms"}}, "two columns"),
        ({"unique": "nam"}, "Did you mean 'name'"),
    ],
)
def test_a_step_that_does_not_fit_the_columns_fails(crawl, dataset, message):
    with pytest.raises(scrapefit.CrawlError, match=message):
        crawl(**dataset)


def test_unique_keeps_the_first_and_says_so(crawl):
    with pytest.warns(scrapefit.DataWarning, match="left out 1 of 3"):
        assert crawl(unique="name")["floor area"].tolist() == [80, 30]


def test_append_keeps_earlier_runs_and_reading_again_adds_nothing(crawl):
    crawl(append=True)
    assert crawl(append=True)["_fetched_at"].value_counts().tolist() == [3, 3]
    assert len(crawl(append=True, offline=True)) == 6
    with pytest.raises(scrapefit.CrawlError, match="held numbers before"):
        crawl(TABLE.replace("<td>4", "<td>many"), append=True)
    assert len(crawl(append=True)) == 9


@pytest.mark.parametrize(
    ("expect", "message"), [({"rows": 4}, "at least 4"), ({"filled": {"rooms": 0.9}}, "filled in 66.7%")]
)
def test_a_failed_run_keeps_the_last_good_dataset(crawl, tmp_path, expect, message):
    crawl()
    good = (tmp_path / "out/dataset.parquet").read_bytes()
    with pytest.raises(scrapefit.CrawlError, match=message):
        crawl(TABLE.replace("80", "81"), expect)
    assert (tmp_path / "out/dataset.parquet").read_bytes() == good
    assert pd.read_parquet(tmp_path / "out/dataset.partial.parquet")["floor area"][0] == 81


def test_shrinking_fails_again_and_again(crawl):
    crawl()
    for _ in range(2):
        with pytest.raises(scrapefit.CrawlError, match="down from 3"):
            crawl(TABLE.partition("<tr><td>b")[0])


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
