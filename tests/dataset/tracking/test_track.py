import json

import pandas as pd
import pyarrow.parquet as pq
import pytest

import scrapefit

pytestmark = pytest.mark.filterwarnings("ignore::scrapefit.DataWarning")

TOLERANT = {"failed": 0.5, "shrink": 1}


@pytest.fixture
def crawl_records(site, shop):
    def crawl(records, dataset=None, **keys):
        site.pages["/api"] = lambda _: json.dumps(records)
        job = {"url": site.url + "/api", "rows": "$[*]", "http": {"rate": "unlimited"}, "expect": {"shrink": 1}}
        return scrapefit.crawl(job | {"dataset": {"track": "id", **(dataset or {})}} | keys, shop.out)

    return crawl


def test_rows_are_new_changed_the_same_gone_and_back(shop):
    first = shop.crawl()
    shop.sell(a=10, b=21.5, d=40)
    second = shop.crawl()
    assert second["_status"].to_dict() == {"a": "same", "b": "changed", "c": "gone", "d": "new"}
    assert second["price"].tolist() == [10, 21.5, 30, 40]
    assert (second["_first_seen"] == first["_first_seen"]["a"]).tolist() == [True, True, True, False]
    assert (second["_last_seen"] > first["_last_seen"]["a"]).tolist() == [True, True, False, True]
    assert shop.crawl()["_status"].tolist() == ["same", "same", "gone", "same"]
    shop.sell(c=31, a=10, b=21.5, d=40)
    assert shop.crawl()["_status"].tolist() == ["same", "same", "new", "same"]
    assert shop.history() == [
        *[("a", "new"), ("b", "new"), ("c", "new")],
        *[("b", "changed", "price", "20", "21.5"), ("c", "gone"), ("d", "new")],
        *[("c", "back"), ("c", "changed", "price", "30", "31")],
    ]
    assert json.loads((shop.out / "crawl.json").read_text())["changes"] == {
        "new": 0,
        "changed": 1,
        "gone": 0,
        "back": 1,
    }


@pytest.mark.parametrize("meddle", [lambda path: None, lambda path: path.unlink(), lambda path: path.write_text("a;b")])
def test_the_csv_has_the_whole_history(shop, meddle):
    shop.sell(a="cheap", b="dear")
    shop.crawl()
    meddle(shop.out / "changes.csv")
    shop.sell(a="=1+1", b="dear")
    shop.crawl()
    written = pd.read_csv(shop.out / "changes.csv").fillna("")
    assert list(written) == ["_at", "sku", "change", "column", "before", "after"]
    assert written["after"].tolist() == ["", "", "'=1+1"]


def test_a_failed_or_limited_run_changes_nothing(shop):
    shop.crawl()
    before = shop.stored()
    shop.sell(a=11)
    shop.crawl(limit=1)
    with pytest.raises(scrapefit.CrawlError, match="There are 1 rows"):  # though three are tracked
        shop.crawl(expect={"rows": 2})
    assert shop.stored() == before


def test_offline_applies_new_rules_and_adds_no_history(shop):
    shop.crawl()
    shop.sell(a=11, b=20)
    online, history = shop.crawl(), shop.history()
    pd.testing.assert_frame_equal(shop.crawl(offline=True), online)
    edited = {"fields": {"sku": "b", "price": {"css": "i", "regex": r"\d"}}}
    assert shop.crawl(offline=True, **edited)["price"].tolist() == [1, 2, 30]
    assert shop.crawl(**edited)["_status"].tolist() == ["same", "same", "gone"]
    assert shop.history() == history


def test_offline_after_a_failed_run_is_a_preview(shop):
    shop.crawl()
    before = shop.stored()
    shop.sell(a=11)
    with pytest.raises(scrapefit.CrawlError):
        shop.crawl(expect={"rows": 2})
    with pytest.warns(scrapefit.DataWarning, match="only a preview"):
        assert shop.crawl(offline=True)["price"].tolist() == [11]
    assert shop.stored() == before


def test_a_row_that_where_removes_is_not_gone(shop):
    cheap = {"dataset": {"where": "price < 25"}}
    shop.crawl(**cheap)
    shop.sell(a=10, b=99, c=30)
    rows = shop.crawl(**cheap)
    assert rows[["price", "_status", "_excluded"]].to_numpy().tolist() == [[10, "same", False], [99, "changed", True]]
    shop.sell(a=10, b=20, c=24)
    assert "_excluded" not in shop.crawl(**cheap)
    assert shop.history(last_run=True) == [("b", "changed", "price", "99", "20"), ("c", "new")]


@pytest.mark.parametrize("drop", [[], ["_error"]])
def test_a_lost_page_marks_nothing_gone_and_its_columns_stay(shop, drop):
    steps = {"rename": {"seller": "maker"}, "derive": {"double": "price * 2", "label": "lower(maker)"}, "drop": drop}
    job = {"follow": {}, "expect": TOLERANT, "dataset": steps}
    shop.crawl(**job)
    shop.sell(a=11, b=20, d=40, e=50)
    shop.broken = {"/item/a"}
    rows = shop.crawl(**job)
    assert rows.loc["a", ["price", "maker", "label"]].tolist() == [11, "maker of a", "maker of a"]
    assert shop.history(last_run=True) == [
        *[("a", "changed", "price", "10", "11"), ("a", "changed", "double", "20", "22")],
        *[("d", "new"), ("e", "new")],
    ]
    shop.broken = set()
    assert "_error" not in shop.crawl(**job)
    assert shop.history(last_run=True) == [("c", "gone")]


def test_values_that_a_lost_page_withheld_are_no_change_when_they_come(shop):
    shop.broken = {"/item/a"}
    shop.crawl(follow={}, expect=TOLERANT)
    shop.broken = set()
    rows = shop.crawl(follow={}, expect=TOLERANT)
    assert rows.loc["a", ["seller", "_status"]].tolist() == ["maker of a", "same"]


def test_a_column_is_a_change_if_the_site_adds_it_but_not_if_the_job_does(shop):
    shop.crawl()
    assert set(shop.crawl(follow={})["_status"]) == {"same"}
    shop.stock["b"]["offer"] = "two for one"
    shop.crawl(follow={})
    assert shop.history(last_run=True) == [("b", "changed", "offer", "two for one")]
    assert "seller" not in shop.crawl(follow={}, dataset={"drop": "seller"})
    assert shop.history(last_run=True) == []


def test_every_type_is_compared_and_written_as_text(crawl_records, shop):
    old = {"id": 2**60, "day": "2024-03-01", "at": "2024-03-01 09:30", "ok": True, "tags": ["x"], "n": 5, "t": "a"}
    new = {"id": 2**60, "day": "2024-03-02", "at": "2024-03-01 09:45", "ok": False, "tags": ["x", "y"], "n": None}
    for record in (old, old, new):
        crawl_records([record, old | {"id": 2**60 + 1}])
    assert [entry[2:] for entry in shop.history()[2:]] == [
        ("day", "2024-03-01", "2024-03-02"),
        ("at", "2024-03-01 09:30:00", "2024-03-01 09:45:00"),
        ("ok", "true", "false"),
        ("tags", '["x"]', '["x", "y"]'),
        ("n", "5"),
        ("t", "a"),
    ]


def test_bookkeeping_relative_dates_and_other_units_are_no_changes(crawl_records):
    other = {"id": 2, "_rank": 3, "posted": "yesterday", "weight": "900 g"}
    crawl_records([{"id": 1, "_rank": 1, "posted": "3 days ago", "weight": "1.1 kg"}, other], types={"posted": "date"})
    rows = crawl_records(
        [{"id": 1, "_rank": 2, "posted": "5 days ago", "weight": "1100 g"}, other], types={"posted": "date"}
    )
    assert rows["_status"].tolist() == ["same", "same"]


@pytest.mark.parametrize(
    ("lang", "before", "after", "status"),
    [
        ("en", ["3 days ago", "2 hours ago"], ["4 days ago", "yesterday"], "same"),
        ("en", ["3 days ago", "5 days ago"], ["4 days ago", "6 days ago"], "same"),
        ("ko", ["3일 전", "2시간 전"], ["4일 전", "1일 전"], "same"),
        ("en", ["3 days", "5 days"], ["4 days", "6 days"], "changed"),
        ("en", ["Only 3 left", "2 hours ago"], ["Only 2 left", "Sold"], "changed"),
    ],
)
def test_a_relative_date_need_not_be_declared(shop, lang, before, after, status):
    for texts in (before, after):
        rows = "".join(f"<li><b>{sku}</b><i>10</i><u>{text}</u>" for sku, text in zip("ab", texts, strict=True))
        shop.site.pages["/list"] = f"<html lang={lang}><ul>{rows}</ul>"
        tracked = shop.crawl(fields={"sku": "b", "price": "i", "posted": "u"})
    assert set(tracked["_status"]) == {status}


def test_a_key_may_have_several_columns_and_a_row_may_be_listed_twice(crawl_records, shop):
    records = [{"shop": "x", "id": 1, "n": 1}, {"shop": "y", "id": 1, "n": 2}, {"shop": "x", "id": 1, "n": 1}]
    crawl_records(records, {"track": ["shop", "id"]})
    assert crawl_records(records[1:2], {"track": ["shop", "id"]})["_status"].tolist() == ["gone", "same"]
    assert shop.history()[-1] == ("x", 1, "gone")


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([{"id": 1, "n": 1}, {"n": 2}], "'id' is missing in 1 row"),
        ([{"id": 1, "n": 1}, {"id": 1, "n": 2}], "id 1 is there twice, with 'n' as '1' and as '2'"),
        ([{"ids": 1}], "no column 'id'. Did you mean 'ids'"),
        ([{"id": 1, "_status": "draft"}], "it adds a column '_status'"),
    ],
)
def test_rows_that_cannot_be_tracked_fail_the_run(crawl_records, shop, records, message):
    with pytest.raises(scrapefit.CrawlError, match=message):
        crawl_records(records)
    assert shop.stored() == {}


def test_a_key_of_numbers_can_become_text(crawl_records, shop):
    crawl_records([{"id": "1"}, {"id": "2"}])
    rows = crawl_records([{"id": "1"}, {"id": "A3"}], types={"id": "text"})
    assert rows["_status"].tolist() == ["same", "gone", "new"]
    assert shop.history() == [("1", "new"), ("2", "new"), ("2", "gone"), ("A3", "new")]


def test_a_list_may_be_empty_at_first_and_later(crawl_records, shop):
    for records in ([], [{"id": 1, "n": 1}], [], [{"id": 1, "n": 1}]):
        rows = crawl_records(records, expect={"rows": 0, "shrink": 1})
    assert rows[["id", "n"]].to_numpy().tolist() == [[1, 1]]
    assert shop.history() == [(1, "new"), (1, "gone"), (1, "back")]


@pytest.mark.parametrize("edit", [{"track": []}, {"track": "price"}, {"track": [], "append": True}])
def test_a_job_that_would_lose_the_history_is_refused_before_it_fetches(shop, edit):
    shop.crawl()
    shop.site.log.clear()
    with pytest.raises(scrapefit.Error, match=r"set `track: \[sku\]`"):
        shop.crawl(dataset=edit)
    assert shop.site.log == []


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("dataset.parquet", None, "its rows, in dataset.parquet, are missing"),
        ("changes.parquet", None, "put back changes.parquet"),
        ("changes.parquet", b"PAR1", "is damaged"),
    ],
)
def test_half_a_history_is_not_overwritten(shop, name, content, message):
    shop.crawl()
    (shop.out / name).write_bytes(content) if content else (shop.out / name).unlink()
    with pytest.raises(scrapefit.Error, match=message):
        shop.crawl()


def test_tracking_starts_from_a_plain_dataset_but_not_from_an_appended_one(shop, tmp_path):
    shop.crawl(dataset={"track": []})
    assert set(shop.crawl()["_status"]) == {"new"}
    shop.out = tmp_path / "appended"
    shop.crawl(dataset={"track": [], "append": True})
    with pytest.raises(scrapefit.Error, match="append: true"):
        shop.crawl()


def test_a_newer_format_is_refused(shop):
    shop.crawl()
    table = pq.read_table(shop.out / "changes.parquet")
    pq.write_table(table.replace_schema_metadata({"scrapefit.changes": '{"version": 2}'}), shop.out / "changes.parquet")
    with pytest.raises(scrapefit.Error, match="format 2, from a newer scrapefit"):
        shop.crawl()


@pytest.mark.parametrize("edit", [{"append": True}, {"drop": "sku"}, {"track": "change"}, {"track": ["sku", "sku"]}])
def test_settings_that_do_not_go_with_track(shop, edit):
    with pytest.raises(scrapefit.JobError, match=r"dataset\.(track|drop)"):
        shop.crawl(dataset=edit)


def test_training_uses_each_row_once_and_none_that_where_removes(crawl_records, site, shop):
    records = [{"id": f"k{n}", "size": n % 17, "price": 100 + 3 * (n % 17) + n % 5} for n in range(60)]
    crawl_records(records, {"where": "price > 0"})
    crawl_records([records[0] | {"price": 0}, *records[1:50]], {"where": "price > 0"})
    result = scrapefit.train(shop.out / "dataset.parquet", target="price", algorithm="linear")
    assert sum(result.metrics["rows"][part] for part in ("train", "test")) == 59


def test_a_run_adds_to_the_history_without_decoding_it(shop, monkeypatch):
    shop.crawl()
    monkeypatch.delattr("scrapefit.dataset.outputs.changes._whole_history")
    shop.crawl()
    shop.sell(a=11, b=20, c=30)
    shop.crawl()
    assert shop.history()[3:] == [("a", "changed", "price", "10", "11")]
