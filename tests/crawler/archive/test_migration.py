import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import zstandard
from loopback import items

import scrapefit
from scrapefit.crawler.archive import Archive, migration
from scrapefit.crawler.request import Request
from scrapefit.crawler.secrets import Secrets


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(Path(__file__).parents[2] / "released/run/archive.sqlite", tmp_path))


def query(path, statement, *parameters):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement, parameters).fetchall()


def test_every_page_of_format_1_comes_through_with_the_time_of_its_run(path):
    before = query(path, "SELECT key, body, started FROM pages JOIN runs ON run = id")
    assert query(path, "PRAGMA user_version") == [(1,)]
    with closing(Archive(path)) as archive:
        assert [(key, archive.get(key).body, archive.get(key).fetched_at) for key, _, _ in before] == before != []
    assert query(path, "PRAGMA user_version") == [(2,)]


def test_an_interrupted_migration_leaves_format_1_whole(path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    before = query(path, "SELECT * FROM pages")
    monkeypatch.setattr(migration, "write_pages", interrupt)
    with pytest.raises(KeyboardInterrupt):
        Archive(path)
    assert (query(path, "PRAGMA user_version"), query(path, "SELECT * FROM pages")) == ([(1,)], before)


@pytest.mark.parametrize(
    "url", ["http://ann:quince-lantern@a.example/", "http://a.example:80/", "http://a.example/?a%5B%5D"]
)
def test_a_page_is_found_as_addresses_are_now_spelled_and_loses_its_password(path, url):
    facts = json.dumps({"url": url, "link": "", "content_type": "text/html", "echoes": [], "validators": {}})
    body = zstandard.compress(items(7).encode())
    query(path, "INSERT INTO pages VALUES (?, 1, 200, ?, ?)", Request(url).key(Secrets({})), facts, body)
    job = {"url": url.replace("%5B%5D", "[]"), "rows": "li", "fields": {"n": "::text"}}
    assert scrapefit.crawl(job, path.parent, offline=True)["n"].tolist() == [7]
    assert b"quince" not in path.read_bytes()
