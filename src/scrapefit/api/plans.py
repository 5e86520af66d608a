"""What `scrapefit train` is to train on, with which settings, and where the result goes."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from scrapefit.api.folders import default_folder
from scrapefit.errors import DataError
from scrapefit.job.load import is_job_file, load_job


@dataclass(frozen=True)
class Plan:
    data: str | Path
    model_keys: dict[str, Any]
    folder: Path


def plan_training(source: str, out: Path | None) -> Plan:
    """A job's dataset is looked for in `out`, then in the job's default folder."""
    if not is_job_file(source):
        name = Path(urlsplit(source).path if "://" in source else source).name.partition(".")[0]
        return Plan(source, {}, out or default_folder(name or "data"))
    job = load_job(source)
    folder = out or default_folder(job.name)
    for data in (folder / "dataset.parquet", default_folder(job.name) / "dataset.parquet"):
        if data.is_file():
            return Plan(data, job.model.model_dump(exclude_unset=True) if job.model else {}, folder)
    raise DataError(f"There is no dataset.parquet in {folder}. `scrapefit run {source}` crawls and then trains.")
