"""Each command as a whole process, and the library's functions that the other sections leave out."""

import io
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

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


class Trial(NamedTuple):
    """One training and one prediction, in seconds, and how far the predictions were off."""

    train: float
    predict: float
    rmse: float


def modelling():
    """BENCHMARK_BASELINE may name the `src` folder of another checkout, which then takes turns with this one."""
    baseline = os.environ.get("BENCHMARK_BASELINE")
    sources = {"ours": Path(scrapefit.__file__).parents[1]}
    if baseline:
        sources["baseline"] = Path(baseline).resolve()
        if not (sources["baseline"] / "scrapefit").is_dir():
            sys.exit(f"BENCHMARK_BASELINE must name the folder that holds scrapefit, and {baseline} does not.")
    with tempfile.TemporaryDirectory() as folder:
        report("scrapefit demo", whole_process(SCRAPEFIT, "demo", cwd=folder)[0])
        for rows in (300, 30_000):
            frame = listings(rows, seed=rows)
            frame.to_csv(Path(folder, "data.csv"), index=False)
            listings(rows, seed=rows + 1).to_csv(Path(folder, "new.csv"), index=False)
            turns = [[trial(source, Path(folder), out) for out, source in sources.items()] for _ in range(3)]
            ours, *others = (median_trial(trials) for trials in zip(*turns, strict=True))
            theirs = others[0] if others else Trial(train=0, predict=0, rmse=0)
            loss = f"RMSE on new rows {ours.rmse:.2f}" + (f", against {theirs.rmse:.2f}" if baseline else "")
            report(f"scrapefit train, {rows:,} x 20, with report", ours.train, "baseline", theirs.train, note=loss)
            report(f"scrapefit predict, {rows:,} rows", ours.predict, "baseline", theirs.predict)
            in_the_library(frame, Path(folder, "ours"))


def trial(source: Path, folder: Path, out: str) -> Trial:
    """Two versions may hold out different rows, so the loss is taken on new ones, which neither has seen."""

    def timed(*arguments):
        call, environment = [sys.executable, "-m", "scrapefit", *arguments], os.environ | {"PYTHONPATH": str(source)}
        began = time.perf_counter()
        printed = subprocess.run(call, cwd=folder, env=environment, check=True, capture_output=True).stdout
        return time.perf_counter() - began, printed

    train, _ = timed("train", "data.csv", "--target", "price", "--out", out)
    predict, printed = timed("predict", out, "new.csv")
    table = pd.read_csv(io.BytesIO(printed))
    return Trial(train=train, predict=predict, rmse=((table["predicted"] - table["price"]) ** 2).mean() ** 0.5)


def median_trial(trials) -> Trial:
    return Trial(*map(statistics.median, zip(*trials, strict=True)))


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
