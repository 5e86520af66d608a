"""robots.txt, by RFC 9309."""

import re
import threading
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from protego import Protego

from scrapefit.crawler.errors import Disallowed, FetchError
from scrapefit.crawler.http.throttle import Throttles
from scrapefit.crawler.urls import origin_of

_PARSED_BYTES = 1 << 20
_GROUP = re.compile(
    r"(?:^|\r)[ \t]*user[- ]?agent[ \t]*:?[ \t]*(?P<name>(?P<token>[\w-]+)[^#\r\n]*)", re.IGNORECASE | re.MULTILINE
)
_PRODUCT = re.compile(r"(?:^|compatible;\s*)([\w-]+)|([\w-]+)/\d")


@dataclass(frozen=True)
class RobotsTxt:
    """With no rules and no failure, everything is allowed."""

    rules: Protego | None = None
    agent: str = ""
    failure: str | None = None

    @classmethod
    def parse(cls, body: bytes, user_agent: str) -> "RobotsTxt":
        text = body[:_PARSED_BYTES].decode("utf-8-sig", "replace")
        rules = Protego.parse(text) if re.search("(?i)disallow|delay|rate", text) else None
        return cls(rules, _group_for(user_agent, text))

    @classmethod
    def after(cls, error: FetchError) -> "RobotsTxt":
        """A file that is not there allows everything; one that cannot be reached allows nothing."""
        is_unavailable = 300 <= error.status < 500 and error.status != 429
        return cls() if is_unavailable else cls(failure=f"robots.txt could not be had ({error.cause})")

    @property
    def delay(self) -> float:
        if self.rules is None:
            return 0
        delay = self.rules.crawl_delay(self.agent) or 0
        rate = self.rules.request_rate(self.agent)
        if rate and rate.requests:
            return max(delay, rate.seconds / rate.requests)
        return delay

    def check(self, url: str) -> None:
        if self.failure:
            raise FetchError(self.failure)
        if self.rules and not self.rules.can_fetch(url, self.agent):
            raise Disallowed("barred by robots.txt")


def _group_for(user_agent: str, robots_txt: str) -> str:
    """The group that has our product token for its whole name; protego would settle for a part of it."""
    groups = {group["token"].lower(): group["name"].strip() for group in _GROUP.finditer(robots_txt)}
    tokens = [(first or other).lower() for first, other in _PRODUCT.findall(user_agent)]
    tokens.sort(key=lambda token: token == "mozilla")  # as in `Mozilla/5.0 (compatible; LampBot/1.0)`
    return next((groups[token] for token in tokens if token in groups), "*")


class Robots:
    """Each origin's robots.txt, fetched once. Thread-safe."""

    def __init__(self, *, obey: bool, user_agent: str, fetch: Callable[[str], bytes], throttles: Throttles) -> None:
        self._obey, self._user_agent, self._fetch, self._throttles = obey, user_agent, fetch, throttles
        self._files: dict[str, RobotsTxt] = {}
        self._locks: dict[str, threading.Lock] = defaultdict(threading.Lock)

    def is_loaded(self, url: str) -> bool:
        """Whether `check` can answer without a request."""
        return not self._obey or origin_of(url) in self._files

    def check(self, url: str) -> None:
        """Raises a `FetchError` if the address may not be fetched."""
        if self._obey:
            (self._files.get(origin_of(url)) or self.load(url)).check(url)

    def load(self, url: str) -> RobotsTxt:
        origin = origin_of(url)
        with self._locks[origin]:
            if origin not in self._files:
                try:
                    file = RobotsTxt.parse(self._fetch(f"{origin}/robots.txt"), self._user_agent)
                except FetchError as error:
                    file = RobotsTxt.after(error)
                throttle = self._throttles.of(url)
                throttle.interval = max(throttle.interval, file.delay)
                self._files[origin] = file
            return self._files[origin]
