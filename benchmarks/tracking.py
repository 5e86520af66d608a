"""A monitor's 365th run against its second, as whole processes.

The year is not crawled. Its history is made directly, from a year's changes, and written by scrapefit's own output.
"""

import json
import shutil
import statistics
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import SCRAPEFIT, report, whole_process
from scrapefit.dataset.outputs.changes import write_changes
from scrapefit.dataset.outputs.destination import Destination
from scrapefit.dataset.schema import Schema
from scrapefit.dataset.steps.track import Tracked
from scrapefit.job.job import DatasetSettings

ROWS, PAGE_ROWS, DAYS = 50_000, 100, 365
CHANGING = ROWS // 20  # prices, each day
SKUS = np.array([f"SKU-{number:06d}" for number in range(ROWS)])
JOB = {"url": "pages/*.html", "rows": "li", "fields": {"sku": "b", "name": "a", "price": "i", "stock": "u"}}


def save_pages(folder, prices):
    (folder / "pages").mkdir(exist_ok=True)
    for start in range(0, ROWS, PAGE_ROWS):
        numbers = range(start, start + PAGE_ROWS)
        rows = (f"<li><b>{SKUS[n]}</b><a>Kettle model {n}</a><i>${prices[n]:,}</i><u>{n % 40}</u>" for n in numbers)
        (folder / f"pages/{start:06d}.html").write_text(f"<ul>{''.join(rows)}</ul>")


def change_prices(prices, chance):
    """Returns the day's lines of the history, but for their time."""
    rows = np.sort(chance.choice(ROWS, CHANGING, replace=False))
    before = prices[rows].astype(str)
    prices[rows] += chance.integers(1, 50, CHANGING)
    cells = {"column": "price", "before": before, "after": prices[rows].astype(str)}
    return pd.DataFrame({"sku": SKUS[rows], "change": "changed", **cells})


def write_year(out, days):
    """In place of the folder's history: its first run's lines, then those of `days`."""
    first = pd.read_parquet(out / "changes.parquet")
    last_run = first["_at"][0]
    (out / "changes.parquet").unlink()
    (out / "changes.csv").unlink()
    (drafts := out / "drafts").mkdir()
    for day, lines in enumerate([first, *days]):
        lines = lines.assign(_at=last_run - pd.Timedelta(days=len(days) - day))[list(first)]
        tracked = Tracked({}, [0], Schema(), started=last_run.timestamp(), changes=lines, counts={})
        for path in write_changes(tracked, DatasetSettings(track="sku"), Destination(drafts=drafts, folder=out)):
            path.rename(out / path.name)
    drafts.rmdir()
    return len(first) + sum(map(len, days))


def year():
    chance = np.random.default_rng(0)
    prices = chance.integers(500, 90_000, ROWS)
    days = [change_prices(prices, chance) for _ in range(DAYS - 2)]
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "job.yaml").write_text(json.dumps(JOB | {"dataset": {"track": "sku"}}))

        def run(out):
            return whole_process(SCRAPEFIT, "crawl", "job.yaml", "--out", out, cwd=folder)[0]

        save_pages(folder, prices)
        run("second")
        shutil.copytree(folder / "second", folder / "last")
        lines = write_year(folder / "last", days)
        change_prices(prices, chance)
        save_pages(folder, prices)

        times = {"second": [], "last": []}
        for _ in range(5):
            for name, taken in times.items():
                shutil.copytree(folder / name, folder / "out")
                taken.append(run("out"))
                assert json.loads((folder / "out/crawl.json").read_text())["changes"]["changed"] == CHANGING
                shutil.rmtree(folder / "out")
    second, last = map(statistics.median, times.values())
    report(f"tracked run 2 of {ROWS:,} rows", second)
    report(f"tracked run {DAYS}", last, note=f"{last / second:.2f} times run 2, after {lines:,} lines of history")
