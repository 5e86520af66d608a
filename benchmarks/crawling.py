"""Whole crawls, as processes, against a loopback site."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import pandas as pd
import requests

from benchmarks.pages import DETAIL_FIELDS, FIELDS
from benchmarks.peers import IN_FLIGHT, PEERS
from benchmarks.server import serving
from benchmarks.timing import SCRAPEFIT, report, whole_process


def job_for(site, listings, *, follow=False, in_flight=IN_FLIGHT):
    job = {"url": site + "/list/{page}", "each": {"page": f"1..{listings}"}, "rows": "div.card", "fields": FIELDS}
    job["http"] = {"rate": "unlimited", "concurrency": in_flight}
    return job | ({"follow": {"url": "{link}", "fields": DETAIL_FIELDS}} if follow else {})


def crawl(job, folder, *options, watch_memory=False):
    if "--offline" not in options:
        shutil.rmtree(folder / "out", ignore_errors=True)
    (folder / "job.yaml").write_text(json.dumps(job))
    return whole_process(
        SCRAPEFIT, "crawl", folder / "job.yaml", "--out", folder / "out", *options, watch_memory=watch_memory
    )


def same_rows(ours, theirs):
    """The peers give text; we give numbers."""
    theirs = theirs.assign(
        **{name: theirs[name].str.replace(r"[^0-9]", "", regex=True).astype(int) for name in ("price", "area")}
    )
    ours, theirs = (frame[list(theirs)].sort_values("link", ignore_index=True) for frame in (ours, theirs))
    pd.testing.assert_frame_equal(ours, theirs)


def beside_peers(name, listings, *, follow):
    with serving() as site, tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        ours = sorted(crawl(job_for(site, listings, follow=follow), folder)[0] for _ in range(3))[1]
        for peer in PEERS:
            theirs, _ = whole_process(
                sys.executable, "-m", "benchmarks.peers", peer, site, listings, follow, folder / "peer.csv"
            )
            same_rows(pd.read_parquet(folder / "out/dataset.parquet"), pd.read_csv(folder / "peer.csv"))
            report(name, ours, peer, theirs)
        report(f"{name}, --offline", crawl(job_for(site, listings, follow=follow), folder, "--offline")[0])


def listings():
    beside_peers("crawl 10 listings", 10, follow=False)
    beside_peers("crawl 3,000 listings", 3000, follow=False)


def details():
    beside_peers("crawl 200 listings and 5,000 details", 200, follow=True)


def latency():
    pages, delay = 6000, 0.05
    with serving(delay) as site, tempfile.TemporaryDirectory() as temporary:
        seconds, _ = crawl(job_for(site, pages), Path(temporary))
        at_server = float(requests.get(f"{site}/seconds", timeout=5).text)
    ideal = pages * delay / IN_FLIGHT
    note = f"{ideal / at_server:.0%} of 16 / 50 ms at the server; {ideal / seconds:.0%} as a whole process"
    report(f"crawl {pages:,} listings at 50 ms", seconds, note=note)


def scale():
    with serving() as site, tempfile.TemporaryDirectory() as temporary:
        for pages in (10_000, 100_000):
            seconds, peak = crawl(job_for(site, pages), Path(temporary), watch_memory=True)
            report(f"crawl {pages:,} listings", seconds, note=f"{pages / seconds:,.0f} pages/s, {peak:,.0f} MB")


def cluster():
    """The crawl loop's own CPU time bounds what any number of workers can reach."""
    import time

    from distributed import Client, SubprocessCluster

    from scrapefit.crawler.archive import Archive
    from scrapefit.crawler.engine import crawl_pages
    from scrapefit.crawler.options import CrawlOptions
    from scrapefit.job.loading.load import load_job
    from scrapefit.pipeline.crawl.run_crawl import ARCHIVE

    pages = 10_000
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    local = SubprocessCluster(n_workers=2, threads_per_worker=1, worker_kwargs=loopback, silence_logs=50, **loopback)
    with serving() as site, tempfile.TemporaryDirectory() as temporary, local, Client(local) as client:
        began, cpu = time.perf_counter(), time.process_time()
        crawl_pages(load_job(job_for(site, pages)), CrawlOptions(scheduler=client), Archive(Path(temporary, ARCHIVE)))
        seconds, cpu = time.perf_counter() - began, time.process_time() - cpu
    note = f"{pages / seconds:,.0f} pages/s; the crawl loop: {pages / cpu:,.0f} pages a CPU second"
    report(f"crawl {pages:,} listings on two Dask workers", seconds, note=note)
