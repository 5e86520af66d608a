"""Why a page could not be had."""

import math
import time
from email.utils import parsedate_to_datetime
from http.client import responses

from scrapefit.errors import CrawlError

LONGEST_PAUSE = 600
_FIRST_BACKOFF = 0.5
_LONGEST_BACKOFF = 30


class Fault(CrawlError):
    def __init__(self, cause: str, *, transient: bool = False, status: int = 0, pause: float | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.transient = transient  # asking again may help
        self.status = status
        self.pause = pause  # the seconds for which the host asks to be left alone

    @property
    def is_absence(self) -> bool:
        return self.status in (404, 410)


class Silence(Fault):
    """The host gave no answer, or only part of one."""


class Barred(Fault):
    """We chose not to ask: robots.txt forbids it, or the address is out of bounds."""


def status_fault(status: int, retry_after: str | None) -> Fault:
    cause = f"HTTP {status} {responses.get(status, '')}".strip()
    pause = _seconds(retry_after) if retry_after else None
    if pause is not None and pause > LONGEST_PAUSE:
        return Fault(f"{cause}, and the host asks for a pause of {pause:.0f} s", status=status, pause=pause)
    transient = status in (408, 425, 429) or status >= 500 or pause is not None
    return Fault(cause, transient=transient, status=status, pause=1.0 if pause is None and status == 429 else pause)


def backoff(attempt: int) -> float:
    return min(_FIRST_BACKOFF * 2 ** min(attempt, 10), _LONGEST_BACKOFF)


def _seconds(retry_after: str) -> float | None:
    try:
        seconds = float(retry_after)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(retry_after).timestamp() - time.time()
        except ValueError:
            return None
    return max(seconds, 0) if math.isfinite(seconds) else None
