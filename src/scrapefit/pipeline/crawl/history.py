"""What earlier runs left in the folder: reading it, and refusing a run that would damage it."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from scrapefit.column_names import FIRST_SEEN
from scrapefit.dataset.tracking.header import CHANGES_FILE, read_header
from scrapefit.errors import UsageError
from scrapefit.job.job import Job
from scrapefit.pipeline.crawl.last_good import read_last_good
from scrapefit.spill import Spill

if TYPE_CHECKING:
    from scrapefit.dataset.batches.dataset import BatchedDataset

DATASET_FILE = "dataset.parquet"


def read_history(job: Job, folder: Path, spill: Spill, *, started: float) -> "BatchedDataset | None":
    """What earlier runs stored. With `append`, the run that started then is not one of them."""
    from scrapefit.dataset.batches.stored import read_stored
    from scrapefit.dataset.steps.append import without_run

    if job.dataset.append and (folder / DATASET_FILE).exists():
        return without_run(read_stored(folder / DATASET_FILE, spill), started)
    if job.dataset.track and (folder / CHANGES_FILE).exists():
        return read_stored(folder / DATASET_FILE, spill)
    return None


def would_add_history(job: Job, folder: Path, *, started: float) -> bool:
    """Whether the job has tracked rows before, and the run that started then is not the last to have done so."""
    header = read_header(folder) if job.dataset.track else None
    return header is not None and header.last_run != started


def require_history_kept(job: Job, folder: Path) -> None:
    dataset, changes, keys = folder / DATASET_FILE, folder / CHANGES_FILE, job.dataset.track
    anew = f"To start anew on purpose, delete {DATASET_FILE} and {CHANGES_FILE}."
    if header := read_header(folder):
        if set(header.keys) != set(keys):
            raise UsageError(
                f"{changes} holds the history of rows that are known by other columns than this job tracks. To keep "
                f"it, set `track: [{', '.join(header.keys)}]` under `dataset`, or choose another --out. {anew}"
            )
        if not dataset.exists():
            raise UsageError(f"{changes} holds a history, but its rows, in {DATASET_FILE}, are missing. {anew}")
    elif keys and changes.exists():
        raise UsageError(f"{changes} is damaged, or is not scrapefit's. Restore it, or choose another --out. {anew}")
    elif not job.dataset.append and _holds_history(folder):
        remedy = f"put back {CHANGES_FILE}" if _was_tracked(folder) else "set `append: true` under `dataset`"
        raise UsageError(
            f"{dataset} holds the rows of earlier runs, and this job would drop them. To keep them, {remedy}, "
            "or choose another --out. To start anew on purpose, delete that file."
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


def _was_tracked(folder: Path) -> bool:
    last_good = read_last_good(folder)
    return last_good is not None and CHANGES_FILE in last_good.files


def _holds_history(folder: Path) -> bool:
    if not (folder / DATASET_FILE).exists():
        return False
    last_good = read_last_good(folder)
    if last_good and last_good.has_history is not None:
        return last_good.has_history
    # The summary does not say. Only then is it worth importing Arrow before the crawl.
    from scrapefit.dataset.steps.append import STAMP
    from scrapefit.extract.files.parquet import parquet_columns

    return not {STAMP, FIRST_SEEN}.isdisjoint(parquet_columns(folder / DATASET_FILE))
