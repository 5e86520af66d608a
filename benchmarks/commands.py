"""Each command as a whole process, and the library's functions that the other sections leave out."""

import json
import sys
import tempfile
from pathlib import Path

import pandas as pd

import scrapefit
from benchmarks import pages
from benchmarks.crawling import job_for
from benchmarks.models import listings
from benchmarks.server import serving
from benchmarks.timing import SCRAPEFIT, command, medians, report, whole_process


def start_up():
    with tempfile.TemporaryDirectory() as folder:
        (page := Path(folder, "page.html")).write_text(pages.site_page(pages.cards(25)), encoding="utf-8")
        pandas = command(sys.executable, "-c", "import pandas")
        for name, call in {
            "import scrapefit": command(sys.executable, "-c", "import scrapefit"),
            "scrapefit --help": command(SCRAPEFIT, "--help"),
            "scrapefit select, 30 KB": command(SCRAPEFIT, "select", page, ".card .price"),
        }.items():
            ours, theirs = medians(call, pandas, seconds=8)
            report(name, ours, "import pandas", theirs)


def authoring():
    with serving() as site, tempfile.TemporaryDirectory() as folder:

        def timed(name, *arguments):
            report(f"scrapefit {name}", whole_process(SCRAPEFIT, *arguments, cwd=folder)[0])

        for rows, cards in ((20, 25), (50_000, 5000)):
            Path(folder, "table.html").write_bytes(pages.table(rows))
            Path(folder, "cards.html").write_text(pages.site_page(pages.cards(cards)), encoding="utf-8")
            timed(f"select, {cards:,} cards", "select", "cards.html", ".card .price")
            timed(f"tables, {rows:,} rows", "tables", "table.html")
            timed(f"init, {rows:,} rows", "init", "table.html")
            timed(f"init, {cards:,} cards", "init", "cards.html")
        Path(folder, "job.yaml").write_text(json.dumps(job_for(site, 200, follow=True)))
        timed("snapshot", "snapshot", "job.yaml")
        timed("test", "test", "job.yaml")
        timed("test --live", "test", "job.yaml", "--live")


def modelling():
    with tempfile.TemporaryDirectory() as folder:
        report("scrapefit demo", whole_process(SCRAPEFIT, "demo", cwd=folder)[0])
        for rows in (300, 30_000):
            frame, out = listings(rows, seed=rows), Path(folder, "model")
            frame.to_csv(data := Path(folder, "data.csv"), index=False)
            train = [SCRAPEFIT, "train", data, "--target", "price", "--out", out]
            report(f"scrapefit train, {rows:,} x 20, with report", whole_process(*train)[0])
            report(f"scrapefit predict, {rows:,} rows", whole_process(SCRAPEFIT, "predict", out, data)[0])
            in_the_library(frame, out)


def in_the_library(frame: pd.DataFrame, out: Path):
    result = scrapefit.load(out)
    for name, call in {
        "load": lambda: scrapefit.load(out),
        "save": lambda: result.save(out),
        "predict": lambda: result.predict(frame),
        "predict_interval": lambda: result.predict_interval(frame),
        "predict one row": lambda: result.predict(frame[:1]),
    }.items():
        report(f"{name}, model of {len(frame):,} rows", medians(call, seconds=0)[0])
