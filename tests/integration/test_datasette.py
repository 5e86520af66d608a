import sys

import pytest
from servers import free_port, serving

import scrapefit

FAST = {"rate": "unlimited"}
SORTED_ID = "id ▼"


@pytest.fixture(scope="module")
def table(django):
    port = free_port()
    with serving([sys.executable, "-m", "datasette", django.database, "--port", port], port) as url:
        yield f"{url}/shop/shop_lamp"


@pytest.mark.parametrize(
    ("suffix", "rules"),
    [
        ("", {"table": "table.rows-and-columns", "next": 'a:contains("Next page")', "expect": {"total": "h3"}}),
        (".json?_shape=objects", {"rows": "$.rows", "next": {"param": "_next", "from": "$.next"}}),
        (".json?_shape=array", {"rows": "$", "next": {"header": "link"}}),
    ],
)
def test_a_table_by_link_cursor_and_header(django, table, suffix, rules):
    frame = scrapefit.crawl({"url": table + suffix, "http": FAST, **rules})
    frame = frame.rename(columns={SORTED_ID: "id"})
    assert frame[list(django.lamps)].to_numpy().tolist() == django.lamps.to_numpy().tolist()


def test_a_filter_without_rows_is_no_failure(django, table):
    job = {"url": table + "?kind={k}", "each": {"k": ["garden", "desk"]}, "next": 'a:contains("Next page")'}
    frame = scrapefit.crawl(job | {"table": "table.rows-and-columns", "http": FAST})
    assert frame[SORTED_ID].tolist() == django.lamps.query("kind == 'desk'")["id"].tolist()


def test_a_misspelt_cursor_fails(table):
    job = {"url": table + ".json?_shape=objects", "rows": "$.rows", "next": {"param": "_after", "from": "$.next"}}
    with pytest.raises(scrapefit.CrawlError, match="ignores the parameter '_after'"):
        scrapefit.crawl(job | {"http": FAST})
