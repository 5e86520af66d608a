"""What a crawl brought in, and what it did not."""

from array import array
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from scrapefit.crawler.request import Request, Values
from scrapefit.page.payload import Payload

NO_LINK = -1

Order = tuple[int, int, int]  # its start among the branch's, its step in an open range, its place in a `next` chain


class Visited(NamedTuple):
    branch: int
    order: Order
    url: str
    values: Values
    packed_rows: bytes
    rows: int
    children: "array[int] | None"  # for each row, the branch that it follows


class Problem(NamedTuple):
    url: str
    cause: str
    level: int
    branch: int
    tolerated: bool  # absent, barred or out of bounds, where the job allows for that
    cuts_chain: bool


class Sample(NamedTuple):
    order: tuple[int, Order]
    request: Request
    payload: Payload


@dataclass
class Level:
    """The pages of one page block."""

    pages: list[Visited] = field(default_factory=list)
    samples: list[Sample] = field(default_factory=list)
    found_next: bool = False


@dataclass
class Harvest:
    levels: list[Level]
    problems: list[Problem] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)  # pages: fetched, unchanged, archived or saved
    notes: list[str] = field(default_factory=list)
    started: float = 0
    is_resumed: bool = False

    @property
    def failures(self) -> list[Problem]:
        return [problem for problem in self.problems if not problem.tolerated]
