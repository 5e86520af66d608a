"""Clicking through a script's pager: `scrapefit crawl`, and the Playwright script that one would write by hand."""

import csv
import json
import os
import shutil
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from benchmarks.timing import SCRAPEFIT, command, medians, report

PAGES, ROWS = 50, 25
APP = f"""<!doctype html><title>Lamps</title><h1>Lamps</h1>
<table><thead><tr><th>id<th>name<th>price</thead><tbody id=rows></tbody></table><button id=next>Next</button><script>
let page = 0;
async function load() {{
  const lamps = await (await fetch('/api?page=' + page++)).json();
  rows.innerHTML = lamps.map(lamp => `<tr><td>${{lamp.id}}<td>${{lamp.name}}<td>${{lamp.price}}`).join('');
  next.disabled = page == {PAGES};
}}
next.onclick = load;
load();
</script>"""
BY_HAND = """
import csv, sys
from playwright.sync_api import sync_playwright

with sync_playwright() as playwright, open("by_hand.csv", "w", newline="") as file:
    out = csv.writer(file)
    out.writerow(["id", "name", "price"])
    page = playwright.chromium.launch(executable_path=sys.argv[2], args=["--disable-gpu"]).new_page()
    page.goto(sys.argv[1])
    page.wait_for_selector("#rows tr")
    while True:
        rows = page.eval_on_selector_all("#rows tr", "rows => rows.map(row => [...row.cells].map(c => c.innerText))")
        out.writerows(rows)
        if page.is_disabled("#next"):
            break
        page.click("#next")
        page.wait_for_function("id => document.querySelector('#rows td').innerText != id", arg=rows[0][0])
"""


class _App(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        text, media_type = APP, "text/html"
        if self.path.startswith("/api"):
            first = ROWS * int(self.path.partition("=")[2])
            lamps = [{"id": n, "name": f"Lamp {n}", "price": 20 + n % 90} for n in range(first, first + ROWS)]
            text, media_type = json.dumps(lamps), "application/json"
        self.send_response(200)
        self.send_header("Content-Type", media_type)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


def clicks():
    """Whole processes, from the launch of the browser to the file of rows."""
    chromium = os.environ.get("SCRAPEFIT_CHROMIUM") or shutil.which("chromium")
    with ThreadingHTTPServer(("127.0.0.1", 0), _App) as server, tempfile.TemporaryDirectory() as folder:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        site = f"http://127.0.0.1:{server.server_port}/"
        job = {"url": site, "render": True, "table": "table", "next": "#next", "http": {"rate": "unlimited"}}
        Path(folder, "job.yaml").write_text(json.dumps(job))
        ours, by_hand = medians(
            command(SCRAPEFIT, "crawl", "job.yaml", "--out", "out", "--fresh", cwd=folder),
            command(sys.executable, "-c", BY_HAND, site, chromium, cwd=folder),
            seconds=0,
        )
        server.shutdown()
        rows = _rows(Path(folder, "by_hand.csv"))
        assert len(rows) == PAGES * ROWS and _rows(Path(folder, "out/dataset.csv")) == rows
        report(f"clicking through {PAGES} pages", ours, "Playwright by hand", by_hand)


def _rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [(row["id"], row["name"], row["price"]) for row in csv.DictReader(file)]
