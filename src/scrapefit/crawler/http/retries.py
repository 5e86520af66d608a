"""Which failures are worth another try, and after how long."""

import math
import time
from email.utils import parsedate_to_datetime
from http.client import responses

from scrapefit.crawler.errors import FetchError

LONGEST_PAUSE = 600  # seconds; a host that asks for more is given up
_DEFAULT_PAUSE = 1.0  # after a 429 that names none
_FIRST_BACKOFF = 0.5
_LONGEST_BACKOFF = 30
_RETRYABLE_CLIENT_ERRORS = (408, 425, 429)


def status_error(status: int, retry_after: str | None) -> FetchError:
    cause = f"HTTP {status} {responses.get(status, '')}".strip()
    pause = _seconds(retry_after) if retry_after else None
    if pause is None and status == 429:
        pause = _DEFAULT_PAUSE
    if pause is not None and pause > LONGEST_PAUSE:
        return FetchError(f"{cause}, and the host asks for a pause of {pause:.0f} s", status=status, retry_after=pause)
    retryable = status in _RETRYABLE_CLIENT_ERRORS or status >= 500 or pause is not None
    return FetchError(cause, retryable=retryable, status=status, retry_after=pause)


def backoff(retries_so_far: int) -> float:
    doublings = min(retries_so_far, 10)
    return min(_FIRST_BACKOFF * 2**doublings, _LONGEST_BACKOFF)


def _seconds(retry_after: str) -> float | None:
    try:
        seconds = float(retry_after)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(retry_after).timestamp() - time.time()
        except ValueError:
            return None
    return max(seconds, 0) if math.isfinite(seconds) else None
