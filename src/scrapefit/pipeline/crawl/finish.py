"""From the crawled pages to the dataset, its verdict and its files."""

import json
import time
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from scrapefit.atomic import write_text
from scrapefit.crawler.checks import page_faults, remarks, rule_faults
from scrapefit.crawler.result import CrawlResult
from scrapefit.crawler.secrets import Secrets
from scrapefit.dataset.assemble import Assembly, assemble
from scrapefit.dataset.checks import expectation_faults
from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.files import write_dataset
from scrapefit.dataset.reshape import appended, reshaped
from scrapefit.errors import DataError
from scrapefit.job.job import Job
from scrapefit.job.rules import EVERY_COLUMN, TypeRule
from scrapefit.pipeline.crawl.summary import Summary, last_good, summarize
from scrapefit.pipeline.inputs.data import read_data


@dataclass(frozen=True)
class Crawled:
    dataset: Dataset
    summary: Summary
    files: list[Path]

    @property
    def complaint(self) -> str | None:
        """Why the run failed, if it did."""
        if not self.summary["faults"]:
            return None
        partial = self.files[:1] if self.summary["rows"] else []
        kept = [f"The rows that were had are in {path}; any earlier dataset is untouched." for path in partial]
        return "\n".join([*self.summary["faults"], *kept])


def finish(job: Job, result: CrawlResult, folder: Path | None, began: float, *, preview: bool) -> Crawled:
    assembly = assemble(job.levels, result.pages_by_level, result.lost_branches)
    faults = [*page_faults(result, job.expect), *rule_faults(job, result, assembly.fills)]
    earlier = _earlier(folder) if folder and job.dataset.append else None
    dataset = _shaped(job, assembly, earlier, faults)
    del assembly
    dataset = replace(dataset, notes=[*remarks(job, result), *dataset.notes])
    last = last_good(folder / "crawl.json") if folder else None
    this = {"job": job.fingerprint(), "rows": len(dataset.frame)}
    if not faults and not preview:
        try:
            last_rows = last["rows"] if last and last["job"] == this["job"] else None
            faults += expectation_faults(dataset.frame, job.expect, last_rows)
            if job.dataset.append and not faults:
                dataset = appended(earlier, dataset, job.dataset, result.started)
        except DataError as error:
            faults.append(str(error))
    faults = [Secrets.of(job).hide(fault.strip()) for fault in faults]
    files = _write(dataset.frame, folder, job, failed=bool(faults), preview=preview) if folder else []
    summary = summarize(result, dataset, faults, time.perf_counter() - began)
    if folder and not preview:
        stored = {**summary, "last_good": last if faults else this}
        write_text(folder / "crawl.json", json.dumps(stored, ensure_ascii=False, indent=2))
    return Crawled(dataset, summary, files)


def _shaped(job: Job, assembly: Assembly, earlier: Dataset | None, faults: list[str]) -> Dataset:
    """The dataset, as far as it can be made. What stops it is added to the faults, unless it follows from them."""
    dataset, origins = None, assembly.origins
    for name, origin in origins.items() if earlier else ():
        kind = earlier and earlier.schema.types.get(job.dataset.rename.get(name, name))
        origins[name] = origin._replace(earlier_mark="," if kind and kind.decimal == "," else None)
    try:
        dataset = Dataset.from_rows(assembly.rows, assembly.type_rules, origins=origins)
        return reshaped(dataset, job.dataset) if len(dataset.frame) else dataset
    except DataError as error:
        faults += [] if faults else [str(error)]
        return dataset or Dataset.from_rows(assembly.rows, {EVERY_COLUMN: TypeRule(type="text")})


def _earlier(folder: Path) -> Dataset | None:
    return read_data(folder / "dataset.parquet", typed=False) if (folder / "dataset.parquet").exists() else None


def _write(frame: pd.DataFrame, folder: Path, job: Job, *, failed: bool, preview: bool) -> list[Path]:
    # Parquet is always written: it is the exact record, which `train` and `append` read.
    formats = dict.fromkeys(["parquet", *job.dataset.formats])
    if preview:
        return write_dataset(frame, folder / "dataset.preview", formats)
    if failed:
        return write_dataset(frame, folder / "dataset.partial", ["parquet"])
    files = write_dataset(frame, folder / "dataset", formats)
    (folder / "dataset.partial.parquet").unlink(missing_ok=True)
    return files
