"""Which pages are still wanted. Each page that is settled may add its `next` page and its rows' branches."""

import math
from array import array
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from scrapefit.crawler.faults import Barred, Fault
from scrapefit.crawler.plan import Branch, Plan
from scrapefit.crawler.request import Request, Values
from scrapefit.crawler.result import CrawlResult, LevelResult, Problem, Sample
from scrapefit.crawler.starts import Start, Starts
from scrapefit.crawler.work import Outcome
from scrapefit.extract.page_rows import NO_LINK, PageRows, Position

MAX_EMPTY_PAGES = 20  # in a row, in a `next` chain
_LOOK_AHEAD = 20_000
_AT_A_TIME = 500  # so that the first pages are on their way while later ones are still being listed


@dataclass(slots=True)
class Series:
    """An open range. It goes on while pages bring new rows."""

    steps: Iterator[Start]
    rows: set[bytes] = field(default_factory=set)


@dataclass(slots=True)
class Chain:
    first: Request
    seen: set[str | bytes] = field(default_factory=set)  # request keys and page digests
    last_digest: bytes = b""
    empty_pages: int = 0


@dataclass(slots=True)
class Task:
    level: int
    branch: int
    order: Position
    asked: Request
    key: str
    values: Values
    series: Series | None
    chain: Chain | None
    request: Request  # `asked`, or where redirects have led
    keep_page: bool = False
    is_local: bool = False  # read from the archive or a file
    attempts: int = 0
    hops: int = 0


class Frontier:
    def __init__(self, plan: Plan, starts: Starts, *, limit: int | None, sample: int | None) -> None:
        """`limit` caps the pages in all. `sample` caps those of each level, and keeps them."""
        self.result = CrawlResult([LevelResult() for _ in plan.blocks])
        self._plan, self._starts = plan, starts
        self._limit, self._sample = limit or math.inf, sample
        self._made = [0] * len(plan.blocks)
        self._branches: dict[Branch, int] = {}
        self._unexpanded: deque[Iterator[Task]] = deque()
        self._urgent: list[Task] = []
        self._listings: set[str] = set()
        self.settled = 0
        self._branch_id(Branch(0, ()))

    @property
    def known(self) -> int:
        return sum(self._made)

    def fresh_tasks(self) -> Iterator[Task]:
        while self._urgent:
            yield self._urgent.pop()
        for _ in range(min(_LOOK_AHEAD - (self.known - self.settled), _AT_A_TIME)):
            if not self._unexpanded:
                return
            if task := next(self._unexpanded[0], None):
                yield task
            else:
                self._unexpanded.popleft()

    @property
    def is_empty(self) -> bool:
        return not self._urgent and not self._unexpanded

    def leads_back(self, task: Task) -> bool:
        """Whether a followed link has been redirected to a listing, as shops do with what they no longer sell."""
        return task.level == len(self._made) - 1 > 0 and task.request.url in self._listings and not task.asked.has_body

    def succeed(self, task: Task, outcome: Outcome) -> None:
        self.settled += 1
        level = self.result.levels[task.level]
        if outcome.payload:
            level.samples.append(Sample(task.branch, task.order, task.asked, outcome.payload))
        if task.series and not self._extend_series(task, task.series, outcome):
            return
        if task.chain and outcome.count and outcome.digest in task.chain.seen:
            # Many sites serve their last page for any later one. Going back to the start is another matter.
            if task.order[2] == 1 or outcome.digest != task.chain.last_digest:
                asked = self._plan.secrets.hide(task.asked.url)
                self.result.notes.append(f"`next` ended at {asked}, which repeats an earlier page.")
            return
        children = None
        if outcome.branches is not None:
            children = array("q", [self._branch_id(branch) if branch else NO_LINK for branch in outcome.branches])
        level.pages.append(
            PageRows(task.branch, task.order, outcome.url, task.values, outcome.packed_rows, outcome.count, children)
        )
        if outcome.branches is not None:
            self._listings.add(task.request.url)
        if task.chain and outcome.next:
            self._extend_chain(task, task.chain, outcome)

    def fail(self, task: Task, fault: Fault) -> None:
        self.settled += 1
        block = self._plan.blocks[task.level]
        _, step, place = task.order
        if task.series and step and fault.is_absence:
            return  # an open range may end so
        may_be_barred = bool(task.level or block.sitemap)
        may_be_absent = may_be_barred or bool(block.each)
        cuts_chain = bool(place or step)
        tolerated = not cuts_chain and (
            may_be_barred if isinstance(fault, Barred) else fault.is_absence and may_be_absent
        )
        cuts_chain |= not tolerated and bool(block.next or task.series)
        hide = self._plan.secrets.hide
        self.result.problems.append(
            Problem(hide(task.asked.url), hide(fault.cause), task.level, task.branch, tolerated, cuts_chain)
        )

    def _branch_id(self, branch: Branch) -> int:
        if branch not in self._branches:
            self._branches[branch] = len(self._branches)
            self._unexpanded.append(self._first_tasks(branch, self._branches[branch]))
        return self._branches[branch]

    def _first_tasks(self, branch: Branch, branch_id: int) -> Iterator[Task]:
        is_open = self._plan.blocks[branch.level].open_range is not None
        keys = set()
        for at, steps in enumerate(self._starts.of(branch)):
            start = next(steps)
            if not self._has_room(branch.level):
                return
            if (key := start.request.key(self._plan.secrets)) not in keys:
                keys.add(key)
                yield self._task(branch.level, branch_id, Position(at), start, key, Series(steps) if is_open else None)

    def _has_room(self, level: int) -> bool:
        """A preview saves part of its pages for the levels below."""
        share = math.inf if level == len(self._made) - 1 else self._limit / len(self._made)
        return self.known < self._limit and self._made[level] < min(share, self._sample or math.inf)

    def _task(
        self,
        level: int,
        branch: int,
        order: Position,
        start: Start,
        key: str,
        series: Series | None,
        chain: Chain | None = None,
    ) -> Task:
        if self._plan.blocks[level].next:
            chain = chain or Chain(start.request)
            chain.seen.add(key)
        self._made[level] += 1
        keep_page = self._made[level] <= (self._sample or 1)
        return Task(level, branch, order, start.request, key, start.values, series, chain, start.request, keep_page)

    def _may_go_on(self, level: int, pages_so_far: int) -> bool:
        return self._has_room(level) and pages_so_far < (self._plan.blocks[level].max_pages or math.inf)

    def _extend_series(self, task: Task, series: Series, outcome: Outcome) -> bool:
        at, step, _ = task.order
        if outcome.row_digests <= series.rows:
            return not step
        series.rows |= outcome.row_digests
        if self._may_go_on(task.level, step + 1):
            start = next(series.steps)
            key = start.request.key(self._plan.secrets)
            self._urgent.append(self._task(task.level, task.branch, Position(at, step + 1), start, key, series))
        return True

    def _extend_chain(self, task: Task, chain: Chain, outcome: Outcome) -> None:
        secrets = self._plan.secrets
        chain.seen |= {outcome.digest, task.request.key(secrets)}
        chain.last_digest = outcome.digest
        chain.empty_pages = 0 if outcome.count else chain.empty_pages + 1
        at, step, place = task.order
        new = next((request for request in outcome.next if request.key(secrets) not in chain.seen), None)
        self.result.levels[task.level].found_next |= new is not None
        if chain.empty_pages >= MAX_EMPTY_PAGES:
            self.result.notes.append(f"`next` was left at {outcome.url}, after {MAX_EMPTY_PAGES} pages without a row.")
        elif new and self._may_go_on(task.level, place + 1):
            start, order = Start(new, task.values), Position(at, step, place + 1)
            self._urgent.append(self._task(task.level, task.branch, order, start, new.key(secrets), None, chain))
