"""What a step may need beside the rows."""

from dataclasses import dataclass

from scrapefit.dataset.dataset import Dataset
from scrapefit.job.job import DatasetSettings


@dataclass(frozen=True, kw_only=True)
class Context:
    settings: DatasetSettings
    started: float = 0  # when the run began, in seconds since 1970
    earlier: Dataset | None = None  # what the last good run stored, if the job keeps a history
