"""What earlier runs left in the folder: reading it, and refusing a run that would damage it."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from scrapefit.errors import UsageError
from scrapefit.job.job import Job
from scrapefit.pipeline.crawl.last_good import read_last_good

if TYPE_CHECKING:
    from scrapefit.dataset.dataset import Dataset

DATASET_FILE = "dataset.parquet"


def read_history(job: Job, folder: Path, *, started: float) -> "Dataset | None":
    """What was stored by runs other than the one that started then."""
    from scrapefit.dataset.steps.append import without_run
    from scrapefit.pipeline.inputs.data import read_data

    if job.dataset.keeps_history and (folder / DATASET_FILE).exists():
        return without_run(read_data(folder / DATASET_FILE, typed=False), started)
    return None


def require_history_kept(job: Job, folder: Path) -> None:
    if not job.dataset.keeps_history and _holds_history(folder):
        raise UsageError(
            f"{folder / DATASET_FILE} holds the rows of earlier runs, and this job would drop them. To keep them, set "
            "`append: true` under `dataset`, or choose another --out. To start anew on purpose, delete that file."
        )


def require_unchanged(inputs: Iterable[Path], *, since: float) -> None:
    """`--offline` replaces the last run's rows. Saved pages are not archived, so they must be as that run saw them."""
    for path in inputs:
        stat = path.stat()
        if max(stat.st_mtime, stat.st_ctime) > since:
            raise UsageError(
                f"{path} has changed since the last run, so --offline would rewrite that run's rows. "
                "Run the job without --offline, to add its rows as a new run."
            )


def _holds_history(folder: Path) -> bool:
    if not (folder / DATASET_FILE).exists():
        return False
    last_good = read_last_good(folder)
    if last_good and last_good.has_history is not None:
        return last_good.has_history
    # The summary does not say. Only then is it worth importing Arrow before the crawl.
    from scrapefit.dataset.steps.append import STAMP
    from scrapefit.extract.files.parquet import parquet_columns

    return STAMP in parquet_columns(folder / DATASET_FILE)
