"""How one run differs from another of the same job."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from scrapefit.crawler.http.throttle import Throttles
from scrapefit.spill import IN_MEMORY, Spill


@dataclass(frozen=True, kw_only=True)
class CrawlOptions:
    offline: bool = False
    fresh: bool = False
    limit: int | None = None
    sample: int | None = None  # fetch only so many pages of each level, and keep each in the result as a `Sample`
    workers: int | None = None  # None: start processes only where they pay
    scheduler: Any = None  # the address of a Dask scheduler, or a `distributed.Client`
    session: Any = None  # a caller's `requests.Session`
    throttles: Throttles | None = None  # each host's pace, where several page blocks share it
    spill: Spill = IN_MEMORY  # where the rows wait
    progress: Callable[[int, int], None] | None = None  # told the pages finished, and those known
    on_workers_started: Callable[[], None] | None = None  # from then on, a new thread cannot prevent a fork

    @property
    def is_partial(self) -> bool:
        return bool(self.limit or self.sample)
