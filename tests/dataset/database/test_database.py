import json
import sqlite3
from contextlib import closing

import pytest
from databases import DatabaseContract
from loopback import items

import scrapefit


class TestSqlite(DatabaseContract):
    @pytest.fixture
    def url(self, tmp_path):
        return f"sqlite:///{tmp_path}/shop.db"


def job(site, url, **dataset):
    site.pages["/"] = items("a", "b")
    database = {"url": url, "table": "items"}
    return {"url": site.url, "rows": "li", "fields": {"name": "::text"}, "dataset": {"database": database, **dataset}}


def test_a_file_is_found_beside_the_job(cli, site, tmp_path):
    (tmp_path / "jobs").mkdir()
    (tmp_path / "jobs/shop.yaml").write_text(json.dumps(job(site, "sqlite:///shop.db")))
    assert "Wrote the table items" in cli("crawl", "jobs/shop.yaml").output
    with closing(sqlite3.connect(tmp_path / "jobs/shop.db")) as database:
        assert database.execute("SELECT name FROM items").fetchall() == [("a",), ("b",)]


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("sqlite:///no/such/folder.db", "unable to open"),
        ("sqlite://", "write it as"),
        ("me:hunter2 at home", "write it as"),
        ("postgresql://me:a@hunter2@127.0.0.1:1/x", "@ is %40"),
        ("postgresql://me:hunter2/x", "write it as"),
        ("postgress://me:hunter2@127.0.0.1:1/x", "no driver for 'postgress'"),
        ("${NO_SUCH_VARIABLE}", "NO_SUCH_VARIABLE"),
    ],
)
def test_a_bad_url_is_refused_before_any_request(site, tmp_path, monkeypatch, url, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(scrapefit.Error, match=message) as refusal:
        scrapefit.crawl(job(site, url))
    assert ("hunter2" in str(refusal.value), site.log) == (False, [])


def test_a_missing_extra_is_named_before_any_request(site, tmp_path, monkeypatch):
    monkeypatch.setattr("scrapefit.extras.find_spec", lambda _: None)
    with pytest.raises(scrapefit.Error, match=r"pip install '\.\[database\]'"):
        scrapefit.crawl(job(site, f"sqlite:///{tmp_path}/shop.db"))
    assert site.log == []


def test_a_history_needs_a_folder(site, tmp_path):
    with pytest.raises(scrapefit.Error, match="would lose the rows of earlier runs"):
        scrapefit.crawl(job(site, f"sqlite:///{tmp_path}/shop.db", track="name"))


def test_predicting_for_a_job_leaves_its_table(cli, tmp_path):
    (tmp_path / "rows.csv").write_text("x,y\n" + "".join(f"{n % 13},{2 * (n % 13) + n % 3}\n" for n in range(40)))
    scrapefit.train("rows.csv", target="y", algorithm="linear").save("model")
    (tmp_path / "job.yaml").write_text("url: rows.csv\ndataset: {database: {url: 'sqlite:///x.db', table: t}}")
    assert cli("predict", "model", "job.yaml").exit_code == 0
    assert not (tmp_path / "x.db").exists()
