"""The seam between the downloader and whatever runs its batches."""

from concurrent.futures import Future
from typing import Protocol

from scrapefit.crawler.workers.batch import Batch, Outcomes, Signal


class Executor(Protocol):
    is_remote: bool  # on other machines, which have neither our files nor our clock

    @property
    def capacity(self) -> int:
        """How many batches can run at once, right now."""

    def submit(self, batch: Batch) -> Future[Outcomes]:
        """If a worker has died, this call or its future raises `BrokenExecutor`."""

    def new_signal(self) -> Signal: ...

    def close(self) -> None:
        """Does not wait for running batches."""
