import os
import socket
import subprocess
import sys

import pandas as pd
import pytest
from loopback import follow_job, links

import scrapefit
from scrapefit.crawler.workers import cluster

distributed = pytest.importorskip("distributed")


@pytest.fixture
def dask_cluster(tmp_path):
    """A real scheduler and two worker processes, on loopback."""

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", "scheduler.json"]
        return subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL)

    processes = [
        start("scheduler", "--port", "0"),
        *(start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)),
    ]
    try:
        with distributed.Client(scheduler_file=tmp_path / "scheduler.json", set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
            yield client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_local_dataset_at_the_same_rate_though_a_worker_dies(site, crawl, dask_cluster, tmp_path):
    client, workers = dask_cluster
    site.pages = {"/": links(*(f"/{number}" for number in range(60))), "*": lambda asked: f"<h1>{asked.path}</h1>"}
    local = crawl(**follow_job())
    pd.testing.assert_frame_equal(crawl(**follow_job(), options={"scheduler": client}), local)

    def kill_the_busy_worker(asked):
        del site.pages["/20"]
        pids = client.run(os.getpid)
        busy = next(address for address, tasks in client.processing().items() if tasks)
        next(worker for worker in workers if worker.pid == pids[busy]).kill()
        return f"<h1>{asked.path}</h1>"

    site.log.clear()
    site.pages["/20"] = kill_the_busy_worker
    out, options = tmp_path / "out", {"scheduler": client.scheduler.address}
    pd.testing.assert_frame_equal(crawl(**follow_job(), http={"rate": 20}, out=out, options=options), local)
    assert sum(worker.poll() is None for worker in workers) == 1
    times = sorted(asked.time for asked in site.log)
    assert all(later - earlier > 0.8 for earlier, later in zip(times, times[20:], strict=False))

    site.log.clear()
    pd.testing.assert_frame_equal(crawl(**follow_job(), out=out, options={**options, "offline": True}), local)
    assert site.log == []


def test_an_unreachable_scheduler_is_a_clear_error(crawl, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(scrapefit.CrawlError, match="No Dask scheduler answers"):
            crawl(options={"scheduler": f"tcp://127.0.0.1:{deaf.getsockname()[1]}"})
