"""`dataset.database`: a table that equals the dataset. Both functions do nothing for a job without one."""

from pathlib import Path
from typing import TYPE_CHECKING

from scrapefit import extras
from scrapefit.errors import UsageError
from scrapefit.job.job import Job

if TYPE_CHECKING:
    from scrapefit.dataset.batches.dataset import BatchedDataset


def require_database(job: Job, folder: Path | None) -> None:
    """Before a crawl: the database answers, and the table is free or this job's."""
    if job.dataset.database is None:
        return
    extras.require("database", needed_by="`dataset.database`")
    if folder is None and job.dataset.keeps_history:
        raise UsageError("dataset.database: without `out`, the table would lose the rows of earlier runs. Give one.")
    from scrapefit.dataset.database.connection import transaction
    from scrapefit.dataset.database.ownership import Owner

    with transaction(job.dataset.database, job.folder) as connection:
        Owner.of(job, folder).require_free_or_own(connection, job.dataset.database.table)


def write_database(dataset: "BatchedDataset", job: Job, folder: Path | None) -> None:
    if job.dataset.database is None:
        return
    from scrapefit.dataset.database.connection import transaction
    from scrapefit.dataset.database.ownership import Owner
    from scrapefit.dataset.database.table import fill_table

    with transaction(job.dataset.database, job.folder) as connection:
        fill_table(connection, job.dataset.database.table, dataset, Owner.of(job, folder))
