"""When a host may next be asked."""

import threading
import time

from scrapefit.crawler.urls import origin_of


class Throttle:
    """Shared by the engine and by whichever threads fetch robots.txt, log in or feed the browser."""

    def __init__(self, interval: float) -> None:
        self.interval = interval
        self._last = -float("inf")
        self._paused_until = 0.0
        self._lock = threading.Lock()

    def take_turn(self) -> float:
        """Returns 0 and counts a request as sent, or else the seconds until the next turn."""
        with self._lock:
            now = time.monotonic()
            wait = max(self._last + self.interval, self._paused_until) - now
            if wait > 0:
                return wait
            self._last = now
            return 0

    def wait_turn(self) -> None:
        while wait := self.take_turn():
            time.sleep(wait)

    def pause(self, seconds: float) -> None:
        with self._lock:
            self._paused_until = max(self._paused_until, time.monotonic() + seconds)


class Throttles:
    """One throttle for each host, shared by its HTTP and HTTPS addresses."""

    def __init__(self, rate: float) -> None:
        self._interval = 1 / rate
        self._by_host: dict[str, Throttle] = {}

    def of(self, url: str) -> Throttle:
        host = host_of(url)
        return self._by_host.get(host) or self._by_host.setdefault(host, Throttle(self._interval))


def host_of(url: str) -> str:
    return origin_of(url).partition("://")[2]
