import multiprocessing
import os
import pickle
import subprocess
import sys
import threading

import pytest
from loopback import items

from scrapefit.crawler.engine import crawl_pages
from scrapefit.crawler.frontier import slot
from scrapefit.crawler.options import CrawlOptions
from scrapefit.crawler.workers import downloader
from scrapefit.crawler.workers.processes import ProcessExecutor, default_processes
from scrapefit.job.loading.load import load_job

PAGES = {"url": "/{p}", "each": {"p": "1..120"}}
NUMBERS = list(range(1, 121))

UNGUARDED_SCRIPT = """
import sys, threading
import scrapefit

print("the script ran", flush=True)
threading.Thread(target=threading.Event().wait, daemon=True).start()  # with another thread, a fork is not safe
job = {"url": sys.argv[1] + "/{p}", "each": {"p": "1..120"}, "rows": "li", "fields": {"n": "::text"}}
frame = scrapefit.crawl({**job, "http": {"rate": "unlimited"}}, workers=2)
print(frame["n"].sum(), "by loky" if "loky" in sys.modules else "forked")
"""

CORES_SCRIPT = """
import multiprocessing, os, sys
from scrapefit.crawler.workers.processes import ProcessExecutor

os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
workers = ProcessExecutor(int(sys.argv[1]), on_ready=lambda _: None)
cores = [os.sched_getaffinity(worker.pid) for worker in multiprocessing.active_children()]
print([len(own) for own in cores], len(set().union(*cores)), len(os.sched_getaffinity(0)))
workers.close()
"""


@pytest.fixture(autouse=True)
def numbered_pages(site):
    site.pages["*"] = lambda asked: items(asked.path[1:])


@pytest.fixture
def sent_to_workers(monkeypatch):
    """The addresses that worker processes were given."""
    urls, submit = [], ProcessExecutor.submit

    def noting(executor, batch):
        urls.extend(item.request.url for item in batch.items)
        return submit(executor, batch)

    monkeypatch.setattr(ProcessExecutor, "submit", noting)
    return urls


@pytest.fixture
def any_work_pays(monkeypatch):
    """So that the choice does not hang on this machine's speed or cores."""
    monkeypatch.setattr(slot, "_BUSY_CORE", 0)
    monkeypatch.setattr(downloader, "start_up_seconds", lambda: 0)
    monkeypatch.setattr(downloader, "default_processes", lambda: 2)


def test_a_host_that_outruns_one_process_moves_to_workers(site, crawl, any_work_pays, sent_to_workers):
    assert crawl(**PAGES)["n"].tolist() == NUMBERS
    assert f"{site.url}/1" not in sent_to_workers
    assert len(sent_to_workers) > 60
    assert len(site.targets()) == 120


def test_workers_do_not_start_if_they_have_become_too_dear(crawl, any_work_pays, sent_to_workers, monkeypatch):
    costs = iter([0])
    monkeypatch.setattr(downloader, "start_up_seconds", lambda: next(costs, 1000))
    assert crawl(**PAGES)["n"].tolist() == NUMBERS
    assert sent_to_workers == []


def test_the_caller_is_told_once_that_workers_have_started(site):
    job = load_job(PAGES | {"url": site.url + "/{p}", "fields": {"n": "li"}, "http": {"rate": "unlimited"}})
    others, started = len(multiprocessing.active_children()), []

    def count_workers():
        started.append(len(multiprocessing.active_children()) - others)

    crawl_pages(job, CrawlOptions(workers=2, on_workers_started=count_workers))
    assert started == [2]


def test_a_block_s_batches_begin_small_and_grow(crawl, monkeypatch):
    sizes, submit = [], ProcessExecutor.submit

    def counting(executor, batch):
        sizes.append(len(batch.items))
        return submit(executor, batch)

    monkeypatch.setattr(ProcessExecutor, "submit", counting)
    crawl("/{p}", each={"p": "1..300"}, http={"concurrency": 8}, options={"workers": 2})
    assert sizes[:2] == [4, 4]
    assert max(sizes) > 30


def test_a_host_with_a_rate_stays_on_threads(crawl, any_work_pays, sent_to_workers):
    assert crawl(**PAGES, http={"rate": 5000})["n"].tolist() == NUMBERS
    assert sent_to_workers == []


def test_the_crawl_goes_on_in_this_process_when_a_worker_dies(site, crawl, caplog, monkeypatch, sent_to_workers):
    others, once = set(multiprocessing.active_children()), threading.Lock()

    def kill_a_worker(asked):
        if once.acquire(blocking=False):
            worker = next(child for child in multiprocessing.active_children() if child not in others)
            worker.terminate()
        return items(10)

    def note_death(record):
        if "A worker process died" in record.getMessage():
            sent_before_death.append(len(sent_to_workers))
        return True

    sent_before_death = []
    monkeypatch.setattr(caplog.handler, "filters", [note_death])
    site.pages["/10"] = kill_a_worker
    caplog.set_level("INFO", logger="scrapefit")
    frame = crawl("/{p}", each={"p": "1..400"}, options={"workers": 2})
    assert frame["n"].tolist() == list(range(1, 401))
    assert caplog.text.count("A worker process died") == 1
    assert len(sent_to_workers) == sent_before_death[0]
    assert set(multiprocessing.active_children()) <= others


def test_a_script_with_no_main_guard_runs_once_where_workers_cannot_be_forked(site, tmp_path):
    (tmp_path / "script.py").write_text(UNGUARDED_SCRIPT)
    command = [sys.executable, tmp_path / "script.py", site.url]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)
    assert done.stdout.splitlines() == ["the script ran", f"{sum(NUMBERS)} by loky"]
    assert done.stderr == ""


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity") or default_processes() < 2, reason="needs Linux and two cores")
@pytest.mark.parametrize(("workers", "cores_of_each"), [(2, [1, 1]), (1, [2]), (3, [2, 2, 2])])
def test_workers_keep_to_a_core_only_if_there_is_one_for_each_and_none_over(workers, cores_of_each):
    command = [sys.executable, "-c", CORES_SCRIPT, str(workers)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)
    assert done.stdout.strip() == f"{cores_of_each} 2 2"


@pytest.mark.parametrize("is_each", [False, True], ids=["url", "each"])
def test_a_batch_does_not_grow_with_the_list_of_starts(site, crawl, monkeypatch, is_each):
    sizes, submit = set(), ProcessExecutor.submit

    def measuring(executor, batch):
        sizes.add(len(pickle.dumps(batch.plan)))
        return submit(executor, batch)

    monkeypatch.setattr(ProcessExecutor, "submit", measuring)
    numbers = [str(number) for number in range(1, 5001)]
    monkeypatch.setenv("KEY", "k3y")
    starts = {"url": [f"{site.url}/{number}?key=${{KEY}}" for number in numbers]}
    if is_each:
        starts = {"url": "/{p}", "each": {"p": numbers}}
    assert crawl(**starts, options={"workers": 2, "limit": 20})["n"].tolist() == NUMBERS[:20]
    assert max(sizes) < 5000
