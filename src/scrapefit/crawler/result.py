"""What a crawl brought in, and what it did not."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from scrapefit.crawler.request import Request
from scrapefit.extract.page_rows import PageRows, Position
from scrapefit.page.payload import Payload
from scrapefit.spill import Spill, Spool

_BYTES_PER_PAGE = 700  # beside its rows


class Problem(NamedTuple):
    """A page that could not be had."""

    url: str
    cause: str
    level: int
    branch: int
    tolerated: bool  # absent, barred or out of bounds, where the job allows for that
    cuts_chain: bool
    copy: str = ""  # the path of what came in its place


class Sample(NamedTuple):
    """A page kept whole, for a fixture or to explain a rule that finds nothing."""

    branch: int
    position: Position
    request: Request
    payload: Payload


@dataclass
class LevelResult:
    """The pages of one page block."""

    pages: Spool[PageRows]
    samples: list[Sample] = field(default_factory=list)
    found_next: bool = False
    script_links: int = 0  # rows whose link to follow only a script can follow
    copy: str = ""  # the path of one of its pages, if none gave a row

    @classmethod
    def spilling_to(cls, spill: Spill) -> "LevelResult":
        return cls(pages=Spool(spill, size_of=lambda page: _BYTES_PER_PAGE + len(page.packed_rows)))


@dataclass
class CrawlResult:
    levels: list[LevelResult]
    problems: list[Problem] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)  # pages: fetched, unchanged, or read from disk
    faults: list[str] = field(default_factory=list)  # of paging: every page came, and yet the rows are not right
    notes: list[str] = field(default_factory=list)
    started: float = 0
    is_resumed: bool = False

    @property
    def failures(self) -> list[Problem]:
        return [problem for problem in self.problems if not problem.tolerated]

    @property
    def pages_by_level(self) -> list[Spool[PageRows]]:
        return [level.pages for level in self.levels]

    @property
    def lost_branches(self) -> dict[int, str]:
        """For each followed branch that lost a page, the cause."""
        return {problem.branch: problem.cause for problem in sorted(self.problems) if problem.level}
