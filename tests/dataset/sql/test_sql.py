import sys

import pandas as pd
import pytest

import scrapefit
from scrapefit.dataset.sql import sandbox
from scrapefit.pipeline.inputs.frames import schema_of

PAGE = """<table><tr><th>town<th>price<th>area<th>2020<th>2021<th>sold
<tr><td>Ash<td>€100<td>10 m²<td>1 kg<td>2 kg<td>2024-03-01
<tr><td>Elm<td>€300<td>20 m²<td>3 kg<td>4 kg<td>2024-03-04
<tr><td>Ash<td>€200<td>40 m²<td>5 kg<td>6 kg<td>2024-03-09
</table>"""


def units(frame):
    types = schema_of(frame).types
    return {name: types[name].shown_unit for name in frame if name in types and types[name].shown_unit}


def test_it_runs_after_the_other_steps(crawl):
    query = "SELECT town, sum(cost) AS cost FROM dataset GROUP BY ALL ORDER BY town DESC"
    frame = crawl(PAGE, rename={"price": "cost"}, where="area > 10", sql=query)
    assert frame.to_dict("list") == {"town": ["Elm", "Ash"], "cost": [300, 200]}
    assert frame["cost"].dtype == "int64"


def test_totals_rows_are_left_out(crawl):
    page = "<table><tr><th>town<th>n<tr><td>Ash<td>1<tr><td>Elm<td>2<tr><td>Oak<td>4<tfoot><tr><td>Total<td>7</table>"
    with pytest.warns(scrapefit.DataWarning):
        assert crawl(page, sql="SELECT sum(n) AS n FROM dataset")["n"].tolist() == [7]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("SELECT price AS area, AREA AS size FROM dataset", {"area": "€", "size": "m²"}),
        ("SELECT price / area AS price, count(area) AS area FROM dataset GROUP BY ALL", {}),
        ("SELECT round(median(price)) AS p, lag(max(area)) OVER () AS a FROM dataset", {"p": "€", "a": "m²"}),
        ("WITH t AS (SELECT price::DOUBLE p, area * 2 area FROM dataset) FROM t", {"p": "€"}),
        ("WITH dataset AS (SELECT 1 AS price) FROM dataset", {}),
        ('SELECT * EXCLUDE ("2020", "2021") REPLACE (area * 2 AS area) RENAME (price AS p) FROM dataset', {"p": "€"}),
        ("SELECT coalesce(price, 0) AS p, coalesce(area, price * 2) AS a FROM dataset", {"p": "€"}),
        ("SELECT price, area FROM dataset UNION ALL SELECT price, 1 AS area FROM dataset", {"price": "€"}),
        ("SELECT a.area, m FROM dataset a, (SELECT max(price) m FROM dataset)", {"area": "m²", "m": "€"}),
        ("SELECT v, price FROM (UNPIVOT dataset ON COLUMNS('^20') INTO NAME y VALUE v)", {"v": "kg", "price": "€"}),
        ('SELECT v FROM (UNPIVOT dataset ON "2020", "2021" INTO NAME y VALUE v)', {"v": "kg"}),
        ('SELECT v FROM dataset UNPIVOT (v FOR y IN ("2020", "2021"))', {"v": "kg"}),
        ("PIVOT dataset ON town USING count(*) GROUP BY area", {"area": "m²"}),
    ],
)
def test_units_follow_the_values_and_not_the_names(crawl, query, expected):
    assert units(crawl(PAGE, sql=query)) == expected


def test_mixing_units_is_noted(crawl):
    with pytest.warns(scrapefit.DataWarning, match="'price' in €, 'area' in m² into 'v'"):
        assert units(crawl(PAGE, sql="SELECT v FROM (UNPIVOT dataset ON price, area INTO NAME n VALUE v)")) == {}


def test_duckdbs_types_become_a_datasets_and_can_be_written(crawl):
    query = """SELECT 1::TINYINT AS small, 1.5 AS exact, 1 / 0 AS endless, min(sold)::DATE AS day,
        max(sold) - min(sold) AS span, {'a': 1} AS nested, list(price::INT ORDER BY price) AS prices,
        '007' AS code, NULL AS blank, 'a'::ENUM('a') AS choice FROM dataset"""
    frame = crawl(PAGE, sql=query, formats=["csv", "xlsx", "jsonl", "sqlite"])
    row = frame.drop(columns=["endless", "blank"]).iloc[0].tolist()
    assert row == [1, 1.5, pd.Timestamp("2024-03-01"), 8.0, 1, [100, 200, 300], "007", "a"]
    assert frame[["endless", "blank"]].isna().all(axis=None)


def test_a_formula_is_forgotten_once_the_query_changes_its_columns(crawl):
    derive = {"rate": "price / area", "double": "area * 2"}
    frame = crawl(PAGE, derive=derive, sql="SELECT price + 1 AS price, area, rate, double FROM dataset")
    assert schema_of(frame).derived == {"double": "area * 2"}


@pytest.mark.parametrize("query", ["SELEC 1", "SELECT 1; SELECT 2", "DROP TABLE dataset", "SET threads = 9", "-- no"])
def test_what_is_not_one_query_is_refused_before_any_request(site, query):
    with pytest.raises(scrapefit.JobError, match=r"dataset\.sql: "):
        scrapefit.crawl({"url": site.url, "table": "table", "dataset": {"sql": query}})
    assert site.log == []


def test_a_missing_extra_is_named_before_any_request(site, monkeypatch):
    monkeypatch.setitem(sys.modules, "duckdb", None)
    with pytest.raises(scrapefit.Error, match=r"pip install '\.\[sql\]'"):
        scrapefit.crawl({"url": site.url, "table": "table", "dataset": {"sql": "FROM dataset"}})
    assert site.log == []


def test_it_reaches_no_file_server_or_variable(crawl, site, tmp_path, monkeypatch):
    (private := tmp_path / "private.csv").write_text("a\n1\n")
    monkeypatch.chdir(tmp_path)
    site.pages["/a.csv"] = "a\n1\n"
    for query in (
        f"FROM read_csv('{private}')",
        f"FROM glob('{tmp_path}/*')",
        f"FROM '{site.url}/a.csv'",
        f"COPY (PIVOT dataset ON town USING count(*)) TO '{tmp_path}/copy.csv'",
        "COPY (PIVOT dataset ON town USING count(*)) TO ':memory:'",
        "SELECT getenv('HOME')",
        "FROM memory",  # a variable of the function that runs the query
    ):
        with pytest.raises(scrapefit.Error, match=r"dataset\.sql: "):
            crawl(PAGE, sql=query)
    assert site.log == []
    assert {path.name for path in tmp_path.iterdir()} == {"private.csv", "page.html", "out"}
    for name in ("HTTP_PROXY", "http_proxy", "HOME"):
        monkeypatch.setenv(name, "/from-the-environment")
    assert not crawl(PAGE, sql="FROM duckdb_settings()")["value"].str.contains("from-the-environment").any()


def test_the_time_limit(crawl, monkeypatch):
    monkeypatch.setattr(sandbox, "MAX_SECONDS", 0.1)
    with pytest.raises(scrapefit.CrawlError, match=r"more than 0\.1 s"):
        crawl(PAGE, sql="SELECT sum(hash(range)) FROM range(1000000000000)")


@pytest.mark.parametrize("query", ["FROM range(1000000000)", "SELECT median(range) FROM range(1000000000)"])
def test_the_memory_limit(crawl, monkeypatch, query):
    monkeypatch.setattr(sandbox, "LEAST_MEMORY", 20_000_000)
    with pytest.raises(scrapefit.CrawlError, match=r"more than 0\.02 GB of memory"):
        crawl(PAGE, sql=query)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"sql": "SELECT prise FROM dataset"}, '(?s)"prise".*"price"'),
        ({"sql": "SELECT town, town FROM dataset"}, "Name one of them with AS"),
        ({"sql": "FROM dataset", "rename": {"area": "Price"}}, "SQL ignores case"),
        ({"sql": "SELECT town FROM dataset, range(2)", "unique": "town", "append": True}, "lack or repeat"),
    ],
)
def test_faults(crawl, settings, message):
    with pytest.raises(scrapefit.CrawlError, match=message):
        crawl(PAGE, **settings)


def test_a_history_types_the_page_as_it_was_and_not_as_the_query_left_it(crawl):
    page = "<table><tr><th>town<th>sold<tr><td>{}<td>{}</table>"
    settings = {"sql": "SELECT length(town) AS town, month(sold) AS month FROM dataset", "append": True}
    crawl(page.format("Ash", "25/03/2024"), **settings)
    frame = crawl(page.format("1066", "04/05/2024"), **settings)
    assert frame[["town", "month"]].to_numpy().tolist() == [[3, 3], [4, 5]]
