"""From the crawled pages to a verdict and its files: combine, shape, check, add the history, write."""

import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from scrapefit.column_names import ERROR
from scrapefit.crawler.options import CrawlOptions
from scrapefit.crawler.parts import as_one
from scrapefit.crawler.result import CrawlResult
from scrapefit.crawler.secrets import Secrets
from scrapefit.dataset.batches.dataset import BatchedDataset
from scrapefit.dataset.checks import expectation_faults
from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.outputs import write_outputs
from scrapefit.dataset.outputs.destination import Destination
from scrapefit.dataset.outputs.files import write_formats
from scrapefit.dataset.steps import add_history, shape, shape_unfiltered
from scrapefit.dataset.steps.context import Context
from scrapefit.errors import DataError
from scrapefit.job.job import Job
from scrapefit.memory import Need
from scrapefit.pipeline.crawl.combine import Combined, combine
from scrapefit.pipeline.crawl.history import read_history, would_add_history
from scrapefit.pipeline.crawl.last_good import LastGood, read_last_good
from scrapefit.pipeline.crawl.summary import Summary, summarize, write_summary
from scrapefit.pipeline.folder import Update

_PARTIAL, _PREVIEW = "dataset.partial", "dataset.preview"
_NO_HISTORY_OFFLINE = (
    "The archived pages are not those of the last good run, and --offline adds no history, so this is only a preview."
)
_TO_TRAIN = Need(
    step="Training",
    copies=8,
    advice="The dataset is kept. Train on fewer rows, as chosen by `dataset.where`, or on a machine with more memory.",
)


class _Shaped(NamedTuple):
    """The dataset as far as it can be made."""

    dataset: BatchedDataset
    fault: str | None = None  # what stopped it
    unfiltered: BatchedDataset | None = None


@dataclass(frozen=True)
class Crawled:
    batches: BatchedDataset
    summary: Summary
    files: list[Path]  # where they are once the update is committed
    update: Update | None  # of the run's folder, if it has one
    is_preview: bool = False

    @property
    def dataset(self) -> Dataset:
        """All of it, in memory, to train on."""
        return self.batches.whole(_TO_TRAIN)

    @property
    def complaint(self) -> str | None:
        """Why the run failed, if it did."""
        lines = list(self.summary["faults"])
        if lines and self.files and self.summary["rows"]:
            lines.append(f"The rows that were had are in {self.files[0]}; any earlier dataset is untouched.")
        return "\n".join(lines) or None


def finish(
    job: Job, results: list[CrawlResult], update: Update | None, options: CrawlOptions, *, began: float
) -> Crawled:
    """A fault does not stop the work: the rows go as far as they can, so that the user can see what was had."""
    result = as_one(results)
    last_good = read_last_good(update.folder) if update else None
    earlier = read_history(job, update.folder, options.spill, started=result.started) if update else None
    preview = options.is_partial
    if options.offline and not preview and update and would_add_history(job, update.folder, started=result.started):
        preview = True
        result.notes.append(_NO_HISTORY_OFFLINE)

    combined = combine(job, results, earlier, is_limited=options.is_partial)
    context = Context(
        settings=job.dataset,
        started=result.started,
        earlier=earlier,
        is_offline=options.offline,
        has_lost_pages=bool(result.failures),
        has_row_errors=ERROR in combined.dataset.columns,
        has_same_rules=last_good is not None and last_good.has_rules_of(job),
        listing_columns=combined.listing_columns,
    )
    faults, joins = combined.page_faults, combined.joins
    dataset, data_fault, unfiltered = _shaped(combined, context)
    del combined  # to free the rows as they were
    if data_fault and not faults:  # after another fault, it most likely follows from that one
        faults.append(data_fault)
    dataset = replace(dataset, notes=[*result.notes, *dataset.notes])
    own_rows = dataset.row_count

    if not faults and not preview:
        try:
            faults += expectation_faults(dataset, job.expect, last_good.rows_for(job) if last_good else None)
            if not faults:
                dataset = add_history(dataset, replace(context, unfiltered=unfiltered))
        except DataError as error:
            faults.append(str(error))

    faults = [Secrets.of(job).hide(fault.strip()) for fault in faults]
    summary = summarize(result, dataset, faults, joins, seconds=time.perf_counter() - began)
    if update is None:
        return Crawled(dataset, summary, files=[], update=None, is_preview=preview)

    with update.writing() as drafts:
        if preview:
            files = write_formats(dataset, drafts / _PREVIEW, job.dataset.formats)
        elif faults:
            files = write_formats(dataset, drafts / _PARTIAL)
            write_summary(summary, last_good, drafts)
        else:
            files = write_outputs(dataset, job.dataset, Destination(drafts=drafts, folder=update.folder))
            write_summary(summary, LastGood.of(job, rows=own_rows, files=files), drafts)
            # A format that the job no longer asks for would go on showing an earlier run's rows.
            update.remove([f"{_PARTIAL}.parquet", *(last_good.files if last_good else ())])
    files = [update.folder / file.name for file in files]
    return Crawled(dataset, summary, files=files, update=update, is_preview=preview)


def _shaped(combined: Combined, context: Context) -> _Shaped:
    typed = combined.dataset
    if combined.data_faults:
        return _Shaped(typed, combined.data_faults[0])
    if not typed.row_count:
        return _Shaped(typed)
    try:
        return _Shaped(shape(typed, context), unfiltered=shape_unfiltered(typed, context))
    except DataError as error:
        return _Shaped(typed, str(error))
