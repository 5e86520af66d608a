"""The report of a job that has no model."""

import math
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa

from scrapefit.dataset.batches.column import BatchedColumn
from scrapefit.dataset.batches.dataset import BatchedDataset
from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.steps.track import Tracked
from scrapefit.pipeline.crawl.finish import Crawled
from scrapefit.report.crawl_page import FIRST_ROWS, crawl_html
from scrapefit.report.data.changes import latest_changes

_MOST_BYTES = 64_000_000  # of rows that the page describes


def write_crawl_report(name: str, crawled: Crawled) -> Path:
    """Add it to the update of the run's folder, and say where it will be. A model there keeps its own report."""
    update = crawled.update
    assert update, "only a crawl into a folder has a report"
    file_name = "crawl.html" if (update.folder / "model.json").exists() else "report.html"
    with update.writing() as drafts:
        changes = latest_changes(drafts, update.folder)
    html = crawl_html(name, _described_rows(crawled.batches), crawled.summary, changes)
    with update.writing() as drafts:
        (drafts / file_name).write_text(html, encoding="utf-8")
    return update.folder / file_name


def _described_rows(dataset: BatchedDataset) -> Dataset:
    """Of a large dataset, the first rows and a sample. The changes of a tracked one may name any row."""
    one_in = math.ceil(dataset.nbytes / _MOST_BYTES)
    if one_in <= 1 or isinstance(dataset, Tracked):
        return dataset.whole()
    luck, starts = np.random.default_rng(0), np.cumsum([0, *dataset.sizes])
    is_chosen = (
        pa.array((luck.random(end - start) < 1 / one_in) | (np.arange(start, end) < FIRST_ROWS))
        for start, end in pairwise(starts)
    )
    sample = dataset.filtered(BatchedColumn.from_batches(is_chosen))
    note = f"The columns and sources are described by a sample: {sample.row_count:,} of the {dataset.row_count:,} rows."
    return sample.with_notes(note).whole()
