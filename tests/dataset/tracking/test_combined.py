"""`track`, together with `sources`, `join` and `sql`."""

import json
import os

import pandas as pd
import pytest
from loopback import Answer
from shop import Shop

import scrapefit

TOLERANT = {"failed": 0.5, "shrink": 1}
BLOCK_KEYS = ("url", "rows", "next", "fields", "follow")


@pytest.fixture
def other(new_site, shop):
    other = Shop(new_site(), shop.out)
    other.sell(a=11, d=40)
    return other


def block(shop, **keys):
    return {key: value for key, value in shop.job(**keys).items() if key in BLOCK_KEYS}


def crawl_sources(shop, sources, expect=TOLERANT):
    job = {"sources": sources, "http": shop.job()["http"], "expect": expect, "dataset": {"track": ["source", "sku"]}}
    return scrapefit.crawl(job, shop.out).set_index(["source", "sku"])


def makers(shop, table):
    shop.site.pages["/makers.csv"] = Answer(table, headers={"Content-Type": "text/csv"})
    return {"url": f"{shop.site.url}/makers.csv", "on": "sku"}


def test_each_source_has_its_own_rows(shop, other):
    sources = {"north": block(shop), "south": block(other)}
    crawl_sources(shop, sources)
    other.sell(a=12, e=50)
    frame = crawl_sources(shop, sources)
    assert frame["price"].tolist() == [10, 20, 30, 12, 40, 50]
    assert shop.history(last_run=True) == [
        ("south", "a", "changed", "price", "11", "12"),
        ("south", "d", "gone"),
        ("south", "e", "new"),
    ]


def test_each_source_keeps_its_decimal_mark_and_the_history_its_unit(shop, other):
    sources = {"north": block(shop), "south": block(other)}
    shop.sell(a="1.5 kg", b="1.250 kg")
    other.sell(c="2,5 g", d="1.250 g")
    crawl_sources(shop, sources)
    shop.sell()
    other.sell(d="1.250 g")
    frame = crawl_sources(shop, sources, expect={"rows": 0, "shrink": 1})
    assert frame["price"].tolist() == [1.5, 1.25, 0.0025, 1.25]
    assert frame["_status"].tolist() == ["gone", "gone", "gone", "same"]


def test_a_lost_page_keeps_a_column_that_another_source_has_on_its_listing(shop, other):
    other.sell(d="Ash & Sons")
    sources = {"north": block(shop, follow={}), "south": block(other, fields={"sku": "b", "seller": "i"})}
    crawl_sources(shop, sources)
    shop.broken = {"/item/b"}
    assert crawl_sources(shop, sources)["seller"]["north", "b"] == "maker of b"
    assert shop.history(last_run=True) == []


def test_a_joined_value_is_tracked_in_the_unit_that_it_first_had(shop):
    shop.crawl(join=makers(shop, "sku,weight\na,1 kg\nb,2 kg\nc,3 kg\n"))
    frame = shop.crawl(join=makers(shop, "sku,weight\na,1000 g\nb,2500 g\n"))
    assert frame["weight"].fillna(0).tolist() == [1, 2.5, 0]
    assert shop.history(last_run=True) == [("b", "changed", "weight", "2", "2.5"), ("c", "changed", "weight", "3")]


def test_a_joined_value_changes_even_where_our_followed_page_is_lost(shop):
    shop.crawl(follow={}, join=makers(shop, "sku,stock\na,1\nb,2\nc,3\n"))
    shop.broken = {"/item/b"}
    shop.crawl(follow={}, join=makers(shop, "sku,stock\na,1\nb,5\nc,3\n"), expect=TOLERANT)
    assert shop.history(last_run=True) == [("b", "changed", "stock", "2", "5")]


def test_a_join_whose_page_fails_changes_nothing(shop):
    join = makers(shop, "sku,stock\na,1\nb,2\nc,3\n")
    shop.crawl(join=join)
    stored = shop.stored()
    shop.site.pages["/makers.csv"] = Answer(status=500)
    with pytest.raises(scrapefit.CrawlError, match="join: 1 of 1 pages failed"):
        shop.crawl(join=join, expect={"failed": 1})
    assert shop.stored() == stored


def test_the_rows_of_a_query_are_what_is_tracked(shop):
    query = {"sql": "SELECT price // 20 AS sku, count(*) AS items FROM dataset GROUP BY ALL ORDER BY ALL"}
    shop.crawl(dataset=query)
    shop.sell(a=10, b=15, c=50)
    assert shop.crawl(dataset=query)["items"].to_dict() == {0: 2, 1: 2, 2: 1}
    assert shop.history(last_run=True) == [(0, "changed", "items", "1", "2"), (1, "gone"), (2, "new")]


def test_a_query_is_given_the_types_of_earlier_runs(shop):
    query = {"sql": "SELECT sku, price * 2 AS pair FROM dataset"}
    shop.sell(a="1.250 €", b="9,5 €")
    shop.crawl(dataset=query)
    shop.sell(a="1.250 €", b="Sold out")
    assert shop.crawl(dataset=query)["pair"].fillna(0).tolist() == [2500, 0]


@pytest.mark.parametrize("columns", ["*", "sku, price, seller"])
def test_a_lost_page_is_no_change_whichever_columns_a_query_keeps(shop, columns):
    keys = {"follow": {}, "dataset": {"sql": f"SELECT {columns} FROM dataset"}, "expect": TOLERANT}
    shop.crawl(**keys)
    shop.broken = {"/item/b"}
    assert shop.crawl(**keys)["seller"]["b"] == "maker of b"
    assert shop.history(last_run=True) == []


def test_a_row_that_where_removes_before_a_query_is_not_gone(shop):
    dataset = {"where": "price < 25", "sql": "SELECT sku, price AS cost FROM dataset"}
    shop.crawl(dataset=dataset)
    shop.sell(a=10, b=26, c=30)
    assert shop.crawl(dataset=dataset)["_excluded"].to_dict() == {"a": False, "b": True}
    assert shop.history(last_run=True) == [("b", "changed", "cost", "20", "26")]


@pytest.mark.parametrize("value", ["posted", "posted::DATE", "day", "dayofyear(posted)"])
def test_a_relative_date_is_no_change_after_a_query(value, tmp_path):
    page = tmp_path / "page.html"
    page.write_text("<p><b>a</b><i>3 days ago</i><u>5</u>")
    job = {"url": str(page), "rows": "p", "fields": {"sku": "b", "posted": {"css": "i", "type": "date"}, "price": "u"}}
    query = f"SELECT sku, price + 1 AS more, {value} AS shown FROM dataset"
    job["dataset"] = {"derive": {"day": "weekday(posted)"}, "sql": query, "track": "sku"}
    first = scrapefit.crawl(job, tmp_path / "out")
    page.write_text("<p><b>a</b><i>3 days ago</i><u>6</u>")
    os.utime(page, (0, page.stat().st_mtime - 2 * 86400))  # a saved page was fetched when it was saved
    assert scrapefit.crawl(job, tmp_path / "out")["shown"][0] != first["shown"][0]
    assert pd.read_parquet(tmp_path / "out/changes.parquet")["column"].dropna().tolist() == ["more"]


def test_all_three_and_then_offline(shop, other):
    job = {
        "sources": {"north": block(shop), "south": block(other)},
        "join": makers(shop, "sku,maker\na,Ash\nb,Ash\nc,Elm\nd,Elm\n"),
        "http": shop.job()["http"],
        "dataset": {
            "sql": "SELECT maker, min(price) AS least FROM dataset GROUP BY ALL ORDER BY ALL",
            "track": "maker",
        },
    }
    scrapefit.crawl(job, shop.out)
    other.sell(a=9, d=40)
    frame = scrapefit.crawl(job, shop.out)
    assert json.loads((shop.out / "crawl.json").read_text())["changes"]["changed"] == 1
    pd.testing.assert_frame_equal(scrapefit.crawl(job, shop.out, offline=True), frame)
    assert shop.history() == [("Ash", "new"), ("Elm", "new"), ("Ash", "changed", "least", "10", "9")]
