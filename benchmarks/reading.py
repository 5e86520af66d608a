"""The library's readers, from bytes to a typed frame."""

import io
import os
import sys
import tempfile
from pathlib import Path

import pandas as pd
from parsel import Selector

import scrapefit
from benchmarks import pages
from benchmarks.peers import read
from benchmarks.timing import medians, report, whole_process
from scrapefit.pipeline.inputs.data import read_data


def beside_read_html(name, documents):
    def ours():
        return [scrapefit.read_table(document, encoding="utf-8") for document in documents]

    def theirs():
        return [pd.read_html(io.BytesIO(document), encoding="utf-8") for document in documents]

    mine, peer = medians(ours, theirs)
    report(name, mine, "pandas.read_html", peer)


def tables():
    for rows in (20, 1000, 50_000):
        beside_read_html(f"read_table {rows:,} x 10", [pages.table(rows)])
    beside_read_html("read_table 10,000 x 10, spans and hidden text", [pages.table(10_000, messy=True)])
    if folder := os.environ.get("BENCHMARK_PAGES"):
        documents = [path.read_bytes() for path in sorted(Path(folder).glob("*.html"))]
        beside_read_html(f"read_table on {len(documents)} saved pages", documents)


def records():
    for count in (25, 5000):
        beside_parsel(count, pages.document(pages.cards(count)).encode())
    page = pages.document("".join(f"<table><tr><th>Name<td>{n}<tr><th>Price<td>{n}</table>" for n in range(5000)))
    plain, by_text = medians(
        lambda: scrapefit.read_rows(page, "table", {"price": "tr:last-child > td"}),
        lambda: scrapefit.read_rows(page, "table", {"price": 'th:contains("Price") + td'}),
    )
    report("read_rows 5,000 rows by :contains", by_text, "by position", plain)


def beside_parsel(count, page):
    ours, theirs = medians(
        lambda: scrapefit.read_rows(page, "div.card", pages.FIELDS),
        lambda: pd.DataFrame([read(card, pages.FIELDS) for card in Selector(body=page).css("div.card")]),
    )
    report(f"read_rows {count:,} cards x 6", ours, "parsel + DataFrame", theirs)
    ours, theirs = medians(
        lambda: [found.text for found in scrapefit.select(page, ".card .price")],
        lambda: Selector(body=page).css(".card .price::text").getall(),
    )
    report(f"select in {count:,} cards", ours, "parsel", theirs)


def files():
    frame = scrapefit.read_table(pages.table(50_000))
    text = pd.concat([frame] * 10).to_csv(index=False).encode()
    ours, theirs = medians(lambda: read_data(text), lambda: pd.read_csv(io.BytesIO(text), parse_dates=["column 9"]))
    report("a CSV of 500,000 x 10", ours, "pandas.read_csv", theirs)


def growth():
    """Time and memory beyond those of the imports, each size in a process of its own."""
    script = "import scrapefit, sys; scrapefit.read_table(sys.argv[1])"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "page.html")
        for messy in (False, True):
            costs = []
            for rows in (2, 20_000, 200_000):
                path.write_bytes(page := pages.table(rows, messy=messy))
                peak = whole_process(sys.executable, "-c", script, path, watch_memory=True)[1]
                costs.append((medians(lambda: scrapefit.read_table(page), seconds=0)[0], peak))
            (_, floor), (small, small_peak), (large, large_peak) = costs
            note = f"{large / small:.1f}x the time, {(large_peak - floor) / (small_peak - floor):.1f}x the memory"
            report(f"read_table 200,000 x 10{', messy' * messy}", large, note=f"{note} ({large_peak:,.0f} MB)")
