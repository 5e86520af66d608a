"""What a step may need beside the rows."""

from dataclasses import dataclass

from scrapefit.dataset.batches.dataset import BatchedDataset
from scrapefit.job.job import DatasetSettings


@dataclass(frozen=True, kw_only=True)
class Context:
    settings: DatasetSettings
    block: str = "dataset"  # where the job has those settings, for messages
    started: float = 0  # when the run began, in seconds since 1970
    earlier: BatchedDataset | None = None  # what the last good run stored, if the job keeps a history

    # What `track` must know, to tell a change on the site from one in what was had of it.
    is_offline: bool = False
    has_lost_pages: bool = False
    has_row_errors: bool = False  # some row had an `_error`, before any step
    has_same_rules: bool = True  # as the last good run
    listing_columns: frozenset[str] = frozenset()  # those that need no followed page, by their names on the page
    unfiltered: BatchedDataset | None = None  # this run's rows as they would be without `where`
