import pandas as pd
import pytest
from loopback import Answer

import scrapefit


def listing(*names):
    return "<ul>" + "".join(f"<li><b>{name}</b>" for name in names)


@pytest.fixture
def crawl(site, tmp_path):
    def crawl(offline=False, **keys):
        job = {"url": site.url + "/{n}", "each": {"n": "1..2"}, "rows": "li", "fields": {"name": "b"}}
        job |= {"http": {"rate": "unlimited", "retries": 0}, **keys}
        return scrapefit.crawl(job, tmp_path, offline=offline)["name"].tolist()

    return crawl


@pytest.mark.parametrize(
    "edit",
    [{"http": {"rate": 500}}, {"expect": {"rows": 2}}, {"dataset": {"formats": "jsonl"}}, {"headers": {"X-A": "b"}}],
)
def test_an_edit_that_chooses_no_rows_leaves_the_shrink_guard_on(crawl, site, edit):
    site.pages |= {"/1": listing(*"abcde"), "/2": listing(*"fghij")}
    crawl()
    site.pages |= {"/1": listing("a"), "/2": listing("f")}
    with pytest.raises(scrapefit.CrawlError, match="down from 10"):
        crawl(**edit)


def test_a_job_that_asks_for_fewer_rows_gets_them(crawl, site):
    site.pages |= {"/1": listing(*"abcde"), "/2": listing(*"fghij")}
    crawl()
    assert crawl(dataset={"where": "name == 'a'"}) == ["a"]


def test_a_run_that_passed_with_a_lost_page_is_not_resumed(crawl, site):
    for name in ("old", "new"):
        site.pages |= {"/1": listing(name), "/2": Answer(status=500)}
        assert crawl(expect={"failed": 0.5}) == [name]


def test_a_format_that_is_no_longer_asked_for_goes(crawl, site, tmp_path):
    site.pages |= {"/1": listing("a"), "/2": listing("b")}
    (tmp_path / "dataset.xlsx").write_text("the user's own")
    crawl(dataset={"formats": "jsonl"})
    crawl()
    assert sorted(path.suffix for path in tmp_path.glob("dataset.*")) == [".csv", ".parquet", ".xlsx"]


def test_a_new_key_on_every_page_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("scrapefit.extract.rows._FREE_CELLS", 100)
    for number in range(40):
        (tmp_path / f"{number}.html").write_text(f"<dl><dt>key {number}<dd>1</dl>")
    with pytest.raises(scrapefit.Error, match="40 different keys"):
        scrapefit.crawl({"url": str(tmp_path / "*.html"), "pairs": "dl"})


def test_offline_takes_no_older_page_for_one_that_the_last_run_lost(crawl, site, tmp_path):
    site.pages |= {"/1": listing("monday 1"), "/2": listing("monday 2")}
    crawl(dataset={"append": True})
    site.pages |= {"/1": listing("tuesday 1"), "/2": Answer(status=500)}
    for offline in (False, True):
        with pytest.raises(scrapefit.CrawlError, match="1 of 2 pages failed"):
            crawl(offline=offline, dataset={"append": True})
    assert pd.read_parquet(tmp_path / "dataset.parquet")["name"].tolist() == ["monday 1", "monday 2"]
