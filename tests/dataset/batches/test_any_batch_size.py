"""Whatever the size of a batch, and whether or not it went to disk, a job gives the same files."""

import json
import random
import sqlite3
import warnings
from contextlib import closing, suppress

import pandas as pd
import pyarrow.parquet as pq
import pytest

import scrapefit

# What most cells of a column are, and what a few of them may be, which can decide its type for all.
CELLS = {
    "count": (["1", "25", "300", "-0"], ["2.5", "", "n/a", "sold", "007", "12345678901234567"]),
    "mark": (["1.234", "12.500", "7.000"], ["3,5", "1.5", "1.234,56", ""]),
    "money": (["$ 89.990", "$ 12.500"], ["$ 1.234", "€5", "Call us", ""]),
    "weight": (["2 kg", "15 kg"], ["500 g", "3", "5 km", ""]),
    "won": (["3억", "12억"], ["3억 5,000", "9,500", ""]),
    "day": (["01/02/2024", "03/04/2023"], ["25/02/2024", "02/25/2024", "31/31/2024", ""]),
    "century": (["13.02.65", "14.03.60"], ["15.04.82", "16.05.20", ""]),
    "month": (["2019-03", "2020-11"], ["2009-10", "2019-13", ""]),
    "time": (["2024-03-01", "2024-03-02"], ["2024-03-01 09:30", "2024-03-01T09:30:00.25Z", "2024-03-01T00:30+09:00"]),
    "words": (["Ash", "=Elm", "역삼동"], ["", "12", "<sup>1</sup>"]),
    "cents": (["$12", "$7"], ["$3<sup>99</sup>", ""]),
    "rare": ([""], ["4", "2024-03-01"]),
}
TYPES = [
    {},
    {"words": "category", "count": "integer"},
    {"day": {"type": "date", "format": "%d/%m/%Y"}, "time": {"type": "date", "format": "%Y-%m-%d %H:%M"}},
    {"time": {"split": "-"}, "weight": {"regex": r"(?P<amount>\d+) (?P<unit>\w+)"}},
]
STEPS = [
    {},
    {"derive": {"long": "length(words)", "either": "coalesce(rare, rare)"}, "where": "words != 'Ash'"},
    {"unique": ["words", "count"], "rename": {"won": "price"}, "drop": ["cents"]},
    {"derive": {"count": "count * 2", "label": "('big' if count > 9 else '')"}, "unique": "label"},
]
VALUES = [[1, 2], [2.5], ["N/A"], ["text"], [True], [None], [[1, 2], []], [["a"]], [2**60], [{"a": 1}]]


def files_of(job, out):
    with warnings.catch_warnings(action="ignore"), suppress(scrapefit.CrawlError):
        scrapefit.crawl(job, out)
    summary = json.loads((out / "crawl.json").read_text(encoding="utf-8"))
    files = {"crawl.json": {key: summary[key] for key in ("rows", "columns", "notes", "faults", "joins")}}
    for path in out.glob("dataset.*"):
        if path.suffix == ".parquet":
            table = pq.read_table(path)
            files[path.name] = table.to_pydict(), table.schema.metadata, list(map(str, pd.read_parquet(path).dtypes))
        elif path.suffix == ".sqlite":
            with closing(sqlite3.connect(path)) as database:
                files[path.name] = list(database.iterdump())
        else:
            files[path.name] = path.read_text(encoding="utf-8")
    return files


@pytest.fixture
def same_files(tmp_path, monkeypatch):
    def check(job, batch_rows):
        job = {**job, "dataset": {"formats": ["csv", "jsonl", "sqlite"], **job.get("dataset", {})}}
        at_once = files_of(job, tmp_path / "at once")
        monkeypatch.setattr("scrapefit.dataset.batches.size.MOST_ROWS", batch_rows)
        monkeypatch.setattr("scrapefit.spill.MEMORY_BYTES", 0)
        assert files_of(job, tmp_path / "in batches") == at_once
        assert pq.read_metadata(next(tmp_path.glob("in batches/*.parquet"))).num_rows == at_once["crawl.json"]["rows"]
        return at_once["crawl.json"]

    return check


def column(luck, usual, odd, count):
    cells = luck.choices(usual, k=count)
    for _ in range(luck.randrange(3)):
        cells[luck.choice([-1, luck.randrange(count)])] = luck.choice(odd)
    return cells


def table(names, rows):
    lines = ["<th>".join(["<tr>", *names]), *("<td>".join(["<tr>", *row]) for row in rows)]
    return f"<table>{''.join(lines)}</table>"


@pytest.mark.parametrize("seed", range(24))
def test_types_steps_and_formats(seed, same_files, tmp_path):
    luck = random.Random(seed)
    rows = list(zip(*(column(luck, *cells, count=24) for cells in CELLS.values()), strict=True))
    for page in range(3):
        (tmp_path / f"{page}.html").write_text(table(CELLS, rows[8 * page : 8 * page + 8]), encoding="utf-8")
    job = {
        "url": str(tmp_path / "*.html"),
        "table": "table",
        "types": luck.choice(TYPES),
        "dataset": luck.choice(STEPS),
    }
    assert same_files(job, luck.choice([2, 5, 8]))["rows"]


@pytest.mark.parametrize("seed", range(8))
def test_json_values_of_mixed_types(seed, same_files, tmp_path):
    luck = random.Random(seed)
    columns = {
        f"c{at}": column(luck, luck.choice(VALUES), luck.choice(VALUES) + luck.choice(VALUES), 9) for at in range(20)
    }
    records = [{name: cells[at] for name, cells in columns.items() if luck.random() < 0.8} for at in range(9)]
    for page in range(3):
        (tmp_path / f"{page}.json").write_text(json.dumps({"items": records[3 * page : 3 * page + 3]}))
    assert same_files({"url": str(tmp_path / "*.json"), "rows": "$.items"}, luck.choice([1, 3]))["rows"] == 9


@pytest.mark.parametrize("seed", range(6))
def test_followed_pages(seed, same_files, tmp_path):
    luck = random.Random(seed)

    def links(kind, most):
        targets = [f"{kind}{luck.randrange(7)}.html" for _ in range(luck.randint(1, most))]  # number 6 is absent
        return "".join(f'<li><a href="{target}">{luck.randrange(99)}</a>' for target in targets) + "<li><a>0</a>"

    for number in range(6):
        (tmp_path / f"list{number}.html").write_text(links("shop", 3))
        (tmp_path / f"shop{number}.html").write_text(links("item", 5))
        (tmp_path / f"item{number}.html").write_text(f"<h1>{number} kg</h1><time>{number + 2} days ago</time>")
    listing = {"rows": "li", "fields": {"n": "a", "link": "a::attr(href)"}}
    item = {"url": "{link}", "fields": {"weight": "h1", "posted": {"css": "time", "type": "date"}}}
    job = {"url": str(tmp_path / "list*.html"), **listing, "follow": {"url": "{link}", **listing, "follow": item}}
    assert same_files(job, luck.choice([2, 7]))["rows"] > 20


@pytest.mark.parametrize("many", [False, True])
def test_sources_join_and_sql(many, same_files, tmp_path):
    towns = [(town, f"{at}0 km²") for at, town in enumerate(["Ash", "Elm", "Oak", *(["Ash"] if many else [])], 1)]
    pages = {
        "north": table(["town", "weight"], [("Ash", "2 kg"), ("Elm", "3 kg"), ("Fir", "4 kg")] * 3),
        "south": table(["town", "weight", "new"], [("oak", "500 g", "1"), ("Ash", "1500 g", "2")] * 3),
        "towns": table(["town", "area"], towns),
    }
    blocks = {name: {"url": str(tmp_path / f"{name}.html"), "table": "table"} for name in pages}
    for name, page in pages.items():
        (tmp_path / f"{name}.html").write_text(page, encoding="utf-8")
    job = {"join": {**blocks.pop("towns"), "on": "town", "many": many}, "sources": blocks}
    summary = same_files(job | {"dataset": {"sql": "SELECT * FROM dataset ORDER BY weight"}}, 2)
    assert (summary["rows"], summary["faults"]) == (21 if many else 15, [])


@pytest.mark.parametrize(
    ("cells", "rule", "expected"),
    [
        (["1.234"] * 9 + ["1,5"], {}, [1234] * 9 + [1.5]),
        (["01/02/2024"] * 9 + ["02/25/2024"], {}, [pd.Timestamp("2024-01-02")] * 9 + [pd.Timestamp("2024-02-25")]),
        (["12"] * 9 + ["007"], {}, ["12"] * 9 + ["007"]),
        (["2 kg"] * 9 + ["500 g"], {}, [2] * 9 + [0.5]),
        (["3 Mart 2024"] * 10, {"type": "date"}, [pd.Timestamp("2024-03-03")] * 10),
    ],
)
def test_the_last_batch_has_its_say(cells, rule, expected, tmp_path, monkeypatch):
    monkeypatch.setattr("scrapefit.dataset.batches.size.MOST_ROWS", 3)
    (tmp_path / "page.html").write_text("".join(f"<p><b>{cell}</b>" for cell in cells), encoding="utf-8")
    job = {"url": str(tmp_path / "page.html"), "rows": "p", "fields": {"x": {"css": "b", **rule}}}
    with warnings.catch_warnings(action="ignore"):
        assert scrapefit.crawl(job, tmp_path / "out")["x"].tolist() == expected
    assert pq.read_metadata(tmp_path / "out/dataset.parquet").num_row_groups == 4
