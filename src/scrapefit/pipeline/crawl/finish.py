"""From the crawled pages to a verdict and its files: assemble, type, shape, check, add the history, write."""

import time
from dataclasses import dataclass, replace
from pathlib import Path

from scrapefit.crawler.checks import page_faults, remarks, rule_faults
from scrapefit.crawler.result import CrawlResult
from scrapefit.crawler.secrets import Secrets
from scrapefit.dataset.assemble import Assembly, assemble
from scrapefit.dataset.checks import expectation_faults
from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.outputs import write_outputs
from scrapefit.dataset.outputs.files import write_formats
from scrapefit.dataset.steps import add_history, shape
from scrapefit.dataset.steps.context import Context
from scrapefit.errors import DataError
from scrapefit.job.job import Job
from scrapefit.job.rules import EVERY_COLUMN, TypeRule
from scrapefit.pipeline.crawl.summary import LastGood, Summary, read_last_good, summarize, write_summary
from scrapefit.pipeline.inputs.data import read_data


@dataclass(frozen=True)
class Crawled:
    dataset: Dataset
    summary: Summary
    files: list[Path]

    @property
    def complaint(self) -> str | None:
        """Why the run failed, if it did."""
        lines = list(self.summary["faults"])
        if lines and self.files and self.summary["rows"]:
            lines.append(f"The rows that were had are in {self.files[0]}; any earlier dataset is untouched.")
        return "\n".join(lines) or None


def finish(job: Job, result: CrawlResult, folder: Path | None, *, began: float, preview: bool) -> Crawled:
    """A fault does not stop the work: the rows go as far as they can, so that the user can see what was had."""
    last_good = read_last_good(folder) if folder else None
    context = Context(settings=job.dataset, started=result.started, earlier=_earlier_dataset(job, folder))

    assembly = assemble(job.levels, result.pages_by_level, result.lost_branches)
    faults = [*page_faults(result, job.expect), *rule_faults(job, result, assembly.fills)]
    dataset, data_fault = _typed_and_shaped(assembly, context)
    del assembly  # to free the raw text
    if data_fault and not faults:  # after another fault, it most likely follows from that one
        faults.append(data_fault)
    dataset = replace(dataset, notes=[*remarks(job, result), *dataset.notes])
    this_run = LastGood(job=job.fingerprint(), rows=len(dataset.frame))

    if not faults and not preview:
        last_rows = last_good.rows if last_good and last_good.job == this_run.job else None
        try:
            faults += expectation_faults(dataset.frame, job.expect, last_rows)
            if not faults:
                dataset = add_history(dataset, context)
        except DataError as error:
            faults.append(str(error))

    faults = [Secrets.of(job).hide(fault.strip()) for fault in faults]
    files = _write(dataset, job, folder, failed=bool(faults), preview=preview) if folder else []
    summary = summarize(result, dataset, faults, seconds=time.perf_counter() - began)
    if folder and not preview:
        write_summary(folder, summary, last_good if faults else this_run)
    return Crawled(dataset, summary, files)


def _earlier_dataset(job: Job, folder: Path | None) -> Dataset | None:
    if folder and job.dataset.append and (folder / "dataset.parquet").exists():
        return read_data(folder / "dataset.parquet", typed=False)
    return None


def _typed_and_shaped(assembly: Assembly, context: Context) -> tuple[Dataset, str | None]:
    """The dataset as far as it can be made, and what stopped it."""
    origins = dict(assembly.origins)
    if context.earlier:
        for name, origin in origins.items():
            earlier_type = context.earlier.schema.types.get(context.settings.rename.get(name, name))
            if earlier_type and earlier_type.decimal == ",":
                origins[name] = origin._replace(earlier_mark=",")
    try:
        typed = Dataset.from_rows(assembly.rows, assembly.type_rules, origins=origins)
    except DataError as error:
        return Dataset.from_rows(assembly.rows, {EVERY_COLUMN: TypeRule(type="text")}), str(error)
    if not len(typed.frame):
        return typed, None
    try:
        return shape(typed, context), None
    except DataError as error:
        return typed, str(error)


def _write(dataset: Dataset, job: Job, folder: Path, *, failed: bool, preview: bool) -> list[Path]:
    if preview:
        return write_formats(dataset, folder / "dataset.preview", job.dataset.formats)
    if failed:
        return write_formats(dataset, folder / "dataset.partial")
    files = write_outputs(dataset, job.dataset, folder)
    (folder / "dataset.partial.parquet").unlink(missing_ok=True)
    return files
