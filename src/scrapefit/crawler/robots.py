"""robots.txt, by RFC 9309."""

import re
from dataclasses import dataclass

from protego import Protego

from scrapefit.crawler.faults import Barred, Fault

_PARSED_BYTES = 1 << 20


@dataclass(frozen=True)
class Robots:
    """With no rules and no failure, everything is allowed."""

    rules: Protego | None = None
    agent: str = ""
    failure: str | None = None

    @classmethod
    def parse(cls, body: bytes, user_agent: str) -> "Robots":
        text = body[:_PARSED_BYTES].decode("utf-8-sig", "replace")
        rules = Protego.parse(text) if re.search("(?i)disallow|delay|rate", text) else None
        return cls(rules, re.split("[/ ]", user_agent)[0])

    @classmethod
    def after(cls, fault: Fault) -> "Robots":
        """A file that is not there allows everything; one that cannot be reached allows nothing."""
        is_unavailable = 300 <= fault.status < 500 and fault.status != 429
        return cls() if is_unavailable else cls(failure=f"robots.txt could not be had ({fault.cause})")

    @property
    def delay(self) -> float:
        if self.rules is None:
            return 0
        rate = self.rules.request_rate(self.agent)
        return max(
            self.rules.crawl_delay(self.agent) or 0, rate.seconds / rate.requests if rate and rate.requests else 0
        )

    def objection(self, url: str) -> Fault | None:
        if self.failure:
            return Fault(self.failure)
        return Barred("barred by robots.txt") if self.rules and not self.rules.can_fetch(url, self.agent) else None
