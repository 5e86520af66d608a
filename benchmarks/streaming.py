"""The memory and the pace of crawls that are larger than what a run keeps in memory."""

import contextlib
import json
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from benchmarks.pages import STYLE, document
from benchmarks.timing import SCRAPEFIT, report

FIELDS = {"name": "a", "link": "a::attr(href)", "price": "b", "area": "i", "listed": "time", "town": "u"}
VARIETY = 64  # distinct pages; every page still has links of its own
SMALL_PAGES = 400_000  # of 25 rows, for which the peak is worked out


def listing(rows, seed):
    """Its parts, between which the page's number goes."""
    luck = random.Random(seed)
    lines = (
        f'<li><a href="/item/@-{row}">{STYLE.words(luck, 3)}</a><b>{STYLE.money(luck.randrange(50_000, 900_000))}</b>'
        f"<i>{STYLE.number(luck.uniform(30, 200), '.1f')} m²</i><time>{STYLE.cell('day', luck, row)}</time>"
        f"<u>{STYLE.words(luck, 1)}</u>"
        for row in range(rows)
    )
    return document(f"<ul>{''.join(lines)}</ul>").encode().split(b"@")


@contextlib.contextmanager
def serving(rows):
    listings = [listing(rows, seed) for seed in range(VARIETY)]

    class Site(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self):
            page = self.path[1:]
            body = page.encode().join(listings[int(page) % VARIETY]) if page.isdigit() else b""
            self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))

    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def crawl(pages, rows, **dataset):
    """Its seconds, and the peak bytes of its largest process."""
    with serving(rows) as site, tempfile.TemporaryDirectory() as temporary:
        job = {"url": site + "/{page}", "each": {"page": f"1..{pages}"}, "rows": "li", "fields": FIELDS}
        job |= {"http": {"rate": "unlimited", "concurrency": 8}, "dataset": dataset}
        Path(temporary, "job.yaml").write_text(json.dumps(job))
        command = [SCRAPEFIT, "crawl", "job.yaml", "--out", "out"]
        began = time.perf_counter()
        with subprocess.Popen(command, cwd=temporary, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        assert status == 0
        assert json.loads(Path(temporary, "out/crawl.json").read_text())["rows"] == pages * rows
    return seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def measured(pages, rows, **dataset):
    seconds, peak = crawl(pages, rows, **dataset)
    steps = f", with {', '.join(dataset)}" if dataset else ""
    note = f"{pages * rows / seconds:,.0f} rows/s, {peak / 1e9:.2f} GB in one process"
    report(f"crawl {pages * rows:,} rows from {pages:,} pages{steps}", seconds, note=note)
    return peak


def many_rows():
    measured(2_000, 500)
    measured(20_000, 500)


def many_steps():
    measured(20_000, 500, derive={"per_m2": "price / area"}, where="area > 1", unique="link")


def many_pages():
    """A run keeps its first pages in memory, so later ones cost less than these, and the estimate errs high."""
    few, many = 25_000, 100_000
    low, high = measured(few, 25), measured(many, 25)
    each = (high - low) / (many - few)
    at_most = high + max(each, 0) * (SMALL_PAGES - many)
    print(f"  {each:,.0f} bytes a page, which makes at most {at_most / 1e9:.2f} GB for {SMALL_PAGES:,} pages")
