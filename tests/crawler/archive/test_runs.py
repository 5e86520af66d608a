import json
import os
import random
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
from loopback import HANG_UP, Answer, follow_job, in_turn, items, links, raw

import scrapefit
from scrapefit.crawler import archive
from scrapefit.crawler.engine import crawl_pages
from scrapefit.crawler.options import CrawlOptions
from scrapefit.job.loading.load import load_job
from scrapefit.pipeline.folder import claimed

RANGE = {"url": "/{p}", "each": {"p": "1..3"}}


def test_offline_applies_edited_rules_without_a_request(site, crawl, tmp_path):
    site.pages = {"/": links("/a", "/gone"), "/a": "<h1>A</h1><p>more</p>"}
    with pytest.warns(scrapefit.DataWarning):
        online = crawl(**follow_job(), out=tmp_path)
        site.log.clear()
        offline = crawl(**follow_job(fields={"title": "h1", "text": "p"}), out=tmp_path, options={"offline": True})
    pd.testing.assert_frame_equal(offline.drop(columns="text"), online)
    assert (offline["text"][0], site.log) == ("more", [])


def test_offline_needs_an_archive(crawl, tmp_path):
    with pytest.raises(scrapefit.UsageError, match="no archive"):
        crawl(out=tmp_path, options={"offline": True})


@pytest.mark.parametrize(("how", "fetched"), [("resume", 1), ("fresh", 3), ("too late", 3)])
def test_a_run_that_lost_pages_resumes(site, crawl, tmp_path, monkeypatch, how, fetched):
    site.pages = {"*": items(1), "/2": in_turn(Answer(status=403), items(2))}
    with pytest.raises(scrapefit.CrawlError):
        crawl(**RANGE, out=tmp_path)
    site.log.clear()
    monkeypatch.setattr(archive.store, "RESUME_SECONDS", 0 if how == "too late" else 3600)
    assert crawl(**RANGE, out=tmp_path, options={"fresh": how == "fresh"})["n"].tolist() == [1, 2, 1]
    assert len(site.targets()) == fetched
    assert not (tmp_path / "dataset.partial.parquet").exists()


def test_a_finished_run_is_fetched_afresh_with_conditional_requests(site, crawl, tmp_path):
    def tagged(asked):
        return (
            Answer(status=304)
            if asked.headers.get("If-None-Match") == '"v1"'
            else Answer(items(1), 200, {"ETag": '"v1"'})
        )

    site.pages = {"*": tagged, "/2": in_turn(items(2), items(22))}
    crawl(**RANGE, out=tmp_path)
    assert crawl(**RANGE, out=tmp_path)["n"].tolist() == [1, 22, 1]
    pages = json.loads((tmp_path / "crawl.json").read_text())["pages"]
    assert (pages["unchanged"], pages["fetched"]) == (2, 1)


def test_a_second_run_on_the_same_folder_is_refused(crawl, tmp_path):
    with claimed(tmp_path), pytest.raises(scrapefit.CrawlError, match="Another run"):
        crawl(out=tmp_path)


def test_an_archive_from_the_future_or_from_nowhere_is_left_alone(crawl, tmp_path):
    with closing(sqlite3.connect(tmp_path / "archive.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(scrapefit.CrawlError, match="newer"):
        crawl(out=tmp_path)
    (tmp_path / "archive.sqlite").write_text("some notes " * 99)
    with pytest.raises(scrapefit.CrawlError, match="not a readable archive"):
        crawl(out=tmp_path)
    assert (tmp_path / "archive.sqlite").read_text() == "some notes " * 99


def test_a_full_disk_stops_the_run_and_it_resumes(site, crawl, tmp_path, monkeypatch):
    connect = sqlite3.connect

    def cramped(path):
        database = connect(path)
        database.execute("PRAGMA max_page_count = 12")
        return database

    site.pages["*"] = lambda asked: (
        items(asked.path[1:]) + f"<!-- {random.Random(asked.path).randbytes(9000).hex()} -->"
    )
    job = {"url": "/{p}", "each": {"p": "1..30"}, "out": tmp_path, "http": {"concurrency": 1}}
    with monkeypatch.context() as patch, pytest.raises(scrapefit.CrawlError, match="disk is full"):
        patch.setattr(sqlite3, "connect", cramped)
        crawl(**job)
    site.log.clear()
    assert crawl(**job)["n"].tolist() == list(range(1, 31))
    assert len(site.targets()) < 30


def living(group):
    """The processes of a group that have not ended."""
    listing = subprocess.run(["ps", "-A", "-o", "pgid=,stat="], capture_output=True, text=True, check=True).stdout
    return [line for line in map(str.split, listing.splitlines()) if int(line[0]) == group and line[1][0] != "Z"]


def hear_ctrl_c():
    """A shell's background job ignores it, and so would its children."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
def test_faults_and_kills_leave_the_dataset_of_a_clean_run(site, tmp_path):
    faults = [
        Answer(status=500),
        HANG_UP,
        raw(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n<li>"),
        "",
        Answer(status=408),
    ]
    tried, served, enough = set(), [], threading.Event()
    state = {"faulty": False, "stop_at": 0}

    def page(asked):
        luck, is_first = random.Random(asked.target), asked.target not in tried
        tried.add(asked.target)
        if state["faulty"] and is_first and luck.random() < 0.2:
            return luck.choice(faults)
        served.append(asked.target)
        if len(served) >= state["stop_at"]:
            enough.set()
        number = asked.query.get("p")
        return links(*(f"/item/{number}-{at}" for at in range(20))) if number else f"<h1>{asked.path}</h1>"

    site.pages["*"] = page
    job = {
        "url": site.url + "/?p={p}",
        "each": {"p": "1..40"},
        "rows": "li",
        "http": {"rate": "unlimited"},
        **follow_job(),
    }
    clean = scrapefit.crawl(job, workers=1)
    (tmp_path / "job.yaml").write_text(json.dumps(job))
    command = [sys.executable, "-m", "scrapefit", "crawl", "job.yaml", "--workers", "2"]
    tried.clear()
    served.clear()
    for stop in (signal.SIGKILL, signal.SIGINT, signal.SIGKILL):
        state.update(faulty=True, stop_at=len(served) + 200)
        enough.clear()
        options = {"cwd": tmp_path, "stderr": subprocess.DEVNULL, "preexec_fn": hear_ctrl_c}
        with subprocess.Popen(command, start_new_session=True, **options) as run:
            assert enough.wait(60)
            run.send_signal(stop)
        assert run.returncode == (130 if stop == signal.SIGINT else -9)
        end = time.monotonic() + 20
        while living(run.pid) and time.monotonic() < end:
            time.sleep(0.05)
        assert living(run.pid) == []
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    pd.testing.assert_frame_equal(pd.read_parquet(Path(tmp_path, "out/job/dataset.parquet")), clean)
    assert len(served) - len(set(served)) <= 3 * 100


def test_appended_history_survives_failures_previews_and_offline_runs(site, crawl, tmp_path):
    def run(page, **options):
        site.pages["/"] = page
        return crawl(dataset={"append": True}, out=tmp_path, options=options)["n"].tolist()

    assert run(items("1,5 kg")) == [1.5]
    with pytest.raises(scrapefit.CrawlError):
        run(Answer(status=403))
    run(items("9 kg"), limit=1)
    assert run(None, offline=True) == [1.5]
    assert run(items("1.234 kg")) == [1.5, 1234]
    assert run(items("500 g")) == [1.5, 1234, 0.5]
    with pytest.raises(scrapefit.CrawlError, match="was in kg before"):
        run(items("5 km"))


def fetched_at(url, folder, **options):
    with closing(archive.Archive(folder / "archive.sqlite")) as opened:
        result = crawl_pages(load_job({"url": url, "rows": "li"}), CrawlOptions(**options), opened)
    (page,) = result.levels[0].pages
    return page.fetched_at


def test_a_page_keeps_the_time_at_which_its_body_came(site, tmp_path):
    site.pages["/"] = Answer(items(1), headers={"ETag": '"a"'})
    before = time.time()
    first = fetched_at(site.url, tmp_path)
    assert before <= first <= time.time()
    assert fetched_at(site.url, tmp_path, offline=True) == first
    site.pages["/"] = Answer(status=304)
    assert fetched_at(site.url, tmp_path, fresh=True) == first
    site.pages["/"] = items(2)
    assert fetched_at(site.url, tmp_path, fresh=True) > first


def test_a_saved_page_has_the_time_of_its_file(tmp_path):
    (tmp_path / "saved.html").write_text(items(1))
    os.utime(tmp_path / "saved.html", (2000, 2000))
    assert fetched_at(str(tmp_path / "saved.html"), tmp_path) == 2000
