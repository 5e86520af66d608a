import time

import pandas as pd
import pytest
from flats import TABLE

import scrapefit


def table(header, *rows, lang="en-US"):
    lines = "".join("<tr><td>" + "<td>".join(map(str, row)) for row in rows)
    return f'<html lang="{lang}"><table><tr><th>{"<th>".join(header)}{lines}</table>'


def weights(*cells):
    return table(["name", "weight"], *zip("abc", cells, strict=False))


def test_earlier_runs_are_kept_and_reading_again_adds_nothing(crawl, tmp_path):
    crawl(append=True)
    assert crawl(append=True)["_fetched_at"].value_counts().tolist() == [3, 3]
    job = {"url": str(tmp_path / "page.html"), "table": "table", "dataset": {"append": True, "where": "name == 'a'"}}
    assert scrapefit.crawl(job, tmp_path / "out", offline=True)["name"].tolist() == ["a", "b", "a", "a", "a"]


def test_a_newer_row_replaces_an_older_one_with_its_key(crawl):
    crawl(weights(1, 2), append=True, unique="name")
    assert crawl(weights(5), append=True, unique="name")[["name", "weight"]].to_numpy().tolist() == [["b", 2], ["a", 5]]


def test_a_key_that_is_dropped_is_refused_with_the_job(crawl):
    with pytest.raises(scrapefit.JobError, match="`unique` needs 'name'"):
        crawl(append=True, unique="name", drop="name")


def test_a_currency_is_remembered_through_runs_that_do_not_show_it(crawl):
    for cells in (["$2", "$3"], ["", ""], ["4", "5"]):
        crawl(weights(*cells), append=True)
    with pytest.raises(scrapefit.CrawlError, match=r"was in .* before and is in .* now"):
        crawl(weights("€2", "€3"), append=True)


def test_a_formula_cannot_change_under_the_history(crawl):
    crawl(weights(1000), append=True, derive={"weight": "weight / 1000"})
    assert crawl(weights(2000), append=True, derive={"weight": "`weight`/1000"})["weight"].tolist() == [1, 2]
    with pytest.raises(scrapefit.CrawlError, match="derived as `weight / 1000` before and is read from the page now"):
        crawl(weights(3000), append=True)


def test_a_value_may_become_a_list_and_a_column_may_go(tmp_path):
    for text in ('[{"tag": "red", "id": 1234567890123456789}]', '[{"tag": ["red", "blue"]}]'):
        (tmp_path / "items.json").write_text(text)
        rows = scrapefit.crawl({"url": str(tmp_path / "items.json"), "dataset": {"append": True}}, tmp_path / "out")
    assert rows["tag"].tolist() == [["red"], ["red", "blue"]]
    assert rows["id"].tolist() == [1234567890123456789, pd.NA]


def test_a_column_that_changes_its_kind_is_refused(tmp_path):
    job = {"url": str(tmp_path / "items.json"), "dataset": {"append": True}}
    (tmp_path / "items.json").write_text('[{"n": 1}]')
    scrapefit.crawl(job, tmp_path / "out")
    (tmp_path / "items.json").write_text('[{"n": true}]')
    with pytest.raises(scrapefit.CrawlError, match="'n'"):
        scrapefit.crawl(job, tmp_path / "out")


@pytest.mark.parametrize("has_summary", [True, False])
def test_a_job_that_lost_its_append_line_is_refused(crawl, tmp_path, has_summary):
    crawl(append=True)
    if not has_summary:
        (tmp_path / "out/crawl.json").unlink()
    with pytest.raises(scrapefit.UsageError, match="on purpose, delete that file"):
        crawl()
    assert len(crawl(append=True)) == 6
    (tmp_path / "out/dataset.parquet").unlink()
    assert len(crawl()) == 3


def test_a_job_may_read_another_jobs_history_again_and_again(crawl, tmp_path):
    crawl(append=True)
    for _ in range(2):
        assert len(scrapefit.crawl({"url": str(tmp_path / "out/dataset.parquet")}, tmp_path / "copy")) == 3


def test_offline_refuses_a_saved_page_that_has_changed(crawl):
    crawl(append=True)
    time.sleep(0.02)  # a file's time is coarser than the clock
    with pytest.raises(scrapefit.UsageError, match="has changed since the last run"):
        crawl(TABLE.replace("80", "81"), append=True, offline=True)


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        ([["2 kg"], [""], ["3000 g"]], [2, None, 3]),
        ([["$10"], ["$11", "Sold out", "Sold out"]], [10, 11, None, None]),
        ([["A1"], ["12"]], ["A1", "12"]),
        ([[""], ["12"]], [None, 12]),
        ([["1,5"], ["1.200"]], [1.5, 1200]),
        ([["27/02/2024"], [""], ["01/03/2024"]], [pd.Timestamp("2024-02-27"), None, pd.Timestamp("2024-03-01")]),
    ],
)
def test_a_column_keeps_its_meaning(crawl, runs, expected):
    for cells in runs:
        rows = crawl(weights(*cells), append=True, rename={"weight": "w"})
    assert [None if pd.isna(value) else value for value in rows["w"]] == expected
