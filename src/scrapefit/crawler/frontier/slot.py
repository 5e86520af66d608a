"""One host's queue, and what has been learned of the host."""

import time
from collections import deque
from dataclasses import dataclass, field

from scrapefit.crawler.errors import FetchError, NoResponse
from scrapefit.crawler.frontier.task import Task
from scrapefit.crawler.http.retries import LONGEST_PAUSE
from scrapefit.crawler.http.throttle import Throttle

_MOST_UNANSWERED = 200  # requests in a row, before the host is taken for dead
_PAGES_TO_JUDGE = 8
_FIRST_SLOWING = 0.05  # seconds between requests, after a first stand-in
_SLOWEST = 4
_RECOVERY = 0.95  # of that time is left after each good page
_MOST_SLOWINGS = 12  # with no good page between them, before the host is taken to have shut us out
_BUSY_CORE = 0.4  # beyond this share of a core, threads spend long waiting for each other


@dataclass(eq=False, kw_only=True)
class Slot:
    throttle: Throttle
    concurrency: int
    is_local: bool = False  # its pages come from the archive or from files
    queue: deque[Task] = field(default_factory=deque)
    busy_connections: int = 0
    given_up: FetchError | None = None
    _unanswered: int = 0
    _own_interval: float | None = None  # the job's or robots.txt's, while the host is slowed
    _slowed_at: float = 0
    _slowings: int = 0
    _pages: int = 0
    _cpu_seconds: float = 0
    _seconds: float = 0

    @property
    def free_connections(self) -> int:
        return self.concurrency - self.busy_connections

    @property
    def is_idle(self) -> bool:
        return not self.queue and self.busy_connections == 0

    @property
    def has_rate(self) -> bool:
        return self.throttle.interval > 0

    @property
    def outruns_one_process(self) -> bool:
        """It answers so fast that parsing its pages, not waiting for them, sets the speed."""
        if self.has_rate or self._pages < _PAGES_TO_JUDGE:
            return False
        return self.concurrency * self._cpu_seconds > _BUSY_CORE * self._seconds

    @property
    def queued_cpu_seconds(self) -> float:
        """What its queue will cost, going by its pages so far."""
        return len(self.queue) * self._cpu_seconds / max(self._pages, 1)

    def count_success(self, *, seconds: float, cpu_seconds: float) -> None:
        self._unanswered = 0
        self._pages += 1
        self._seconds += seconds
        self._cpu_seconds += cpu_seconds

    def slow_down(self, error: FetchError, *, sent_at: float) -> None:
        """Halve the rate, unless that has been done since the refused request was sent."""
        if sent_at < self._slowed_at:
            return
        if self._own_interval is None:
            self._own_interval = self.throttle.interval
        slower = min(max(2 * self.throttle.interval, _FIRST_SLOWING), _SLOWEST)
        self.throttle.interval = max(slower, self._own_interval)
        self._slowed_at = time.monotonic()
        self._slowings += 1
        if self._slowings >= _MOST_SLOWINGS:
            self._give_up(error)

    def speed_up(self) -> None:
        """After a good page."""
        self._slowings = 0
        if self._own_interval is None:
            return
        self.throttle.interval *= _RECOVERY
        if self.throttle.interval <= max(self._own_interval, _FIRST_SLOWING / 4):
            self.throttle.interval, self._own_interval = self._own_interval, None

    def count_error(self, error: FetchError) -> None:
        self._unanswered = self._unanswered + 1 if isinstance(error, NoResponse) else 0
        if self._unanswered >= _MOST_UNANSWERED or (error.retry_after or 0) > LONGEST_PAUSE:
            self._give_up(error)

    def _give_up(self, error: FetchError) -> None:
        self.given_up = FetchError(f"not asked, since the host's last answer was: {error.cause}")
