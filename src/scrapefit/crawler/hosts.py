"""One host's queue, and what has been learned of it."""

from collections import deque
from dataclasses import dataclass, field

from scrapefit.crawler.faults import LONGEST_PAUSE, Fault, Silence
from scrapefit.crawler.frontier import Task
from scrapefit.crawler.pace import Pace
from scrapefit.crawler.work import Outcome, Signal

_PATIENCE = 200  # requests in a row that get no answer at all, before the host is taken for dead
_SAMPLE = 8
_BUSY_CORE = 0.4  # beyond this share of a core, threads spend long waiting for each other
_START_UP_SECONDS = 0.5  # at worst, what it costs to start worker processes


@dataclass
class Host:
    pace: Pace
    concurrency: int
    queue: deque[Task] = field(default_factory=deque)
    busy_lanes: int = 0
    hold: Signal | None = None
    given_up: Fault | None = None
    _silences: int = 0
    _pages: int = 0
    _cpu_seconds: float = 0
    _seconds: float = 0

    @property
    def free_lanes(self) -> int:
        return self.concurrency - self.busy_lanes

    @property
    def outruns_one_process(self) -> bool:
        """It answers so fast that reading its pages, not waiting for them, sets the speed."""
        if self.pace.interval or self._pages < _SAMPLE:
            return False
        return self.concurrency * self._cpu_seconds > _BUSY_CORE * self._seconds

    @property
    def repays_workers(self) -> bool:
        return self.outruns_one_process and len(self.queue) * self._cpu_seconds / self._pages > _START_UP_SECONDS

    def learn(self, outcome: Outcome) -> None:
        fault = outcome.fault
        self._silences = self._silences + 1 if isinstance(fault, Silence) else 0
        if fault is None:
            self._pages += 1
            self._cpu_seconds += outcome.cpu_seconds
            self._seconds += outcome.seconds
        elif self._silences >= _PATIENCE or (fault.pause or 0) > LONGEST_PAUSE:
            self.given_up = Fault(f"not asked, since the host's last answer was: {fault.cause}")
        elif fault.pause:
            self.pace.pause(fault.pause)
        if fault and fault.pause and self.hold:
            self.hold.set()
            self.hold = None
