"""Which pages are still wanted. Each page that comes in may add its `next` page and its rows' branches."""

from array import array
from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from scrapefit.crawler.errors import Disallowed, FetchError
from scrapefit.crawler.frontier.branches import Branches
from scrapefit.crawler.frontier.cache import PageCache
from scrapefit.crawler.frontier.paging.movement import Movement
from scrapefit.crawler.frontier.paging.pager import Pager
from scrapefit.crawler.frontier.paging.series import Series
from scrapefit.crawler.frontier.quota import Quota
from scrapefit.crawler.frontier.refresh import Refresh
from scrapefit.crawler.frontier.task import Task
from scrapefit.crawler.request import Request
from scrapefit.crawler.result import CrawlResult, Problem
from scrapefit.crawler.spider.parse import ParsedPage
from scrapefit.crawler.spider.plan import Branch, Plan
from scrapefit.crawler.spider.starts import Starts
from scrapefit.extract.page_rows import NO_LINK, PageRows, Position

_LOOK_AHEAD = 20_000  # tasks that are made and not yet finished
_AT_A_TIME = 100  # so that the first pages are on their way while later ones are still being listed


class _Listing(NamedTuple):
    """A branch's first tasks, made as they are needed. None stands for one that waits for its turn."""

    tasks: Iterator[Task | None]
    sends_forms: bool  # to learn its values


class Frontier:
    def __init__(
        self,
        plan: Plan,
        starts: Starts,
        quota: Quota,
        cache: PageCache,
        result: CrawlResult,
        *,
        has_cookies: Callable[[Request], bool],
    ) -> None:
        self._plan, self._starts, self._quota, self._result = plan, starts, quota, result
        self._pager = Pager(plan, quota, cache, result, has_cookies=has_cookies, keep=self._keep_rows)
        self._movement = Movement(plan)
        self._refresh, self._records_a_run = Refresh(cache), cache.records_a_run
        self._branches = Branches(result.levels[0].pages.spill)
        self._unlisted: deque[int] = deque()  # the branches whose first tasks are not all made
        self._listing: _Listing | None = None  # of the first of those
        self._held: dict[int, list[int]] = {}  # by level, until every row that leads to them is known
        self._listing_urls: set[str] = set()
        self.finished = 0
        self._add_branch(Branch(level=0, values=()))

    @property
    def known(self) -> int:
        return self._quota.used

    @property
    def is_empty(self) -> bool:
        return not self._pager.ready and not self._unlisted and not self._held

    def release_level(self) -> None:
        """To be called when no page is on its way, and so no more rows can come to the first level that is held."""
        if self._held and not self._pager.ready and not self._unlisted:
            self._unlisted += self._held.pop(min(self._held))

    def new_tasks(self) -> Iterator[Task]:
        for task in self._ready_tasks():
            task.is_kept = self._refresh.can_keep(task)
            yield task

    def _ready_tasks(self) -> Iterator[Task]:
        while self._pager.ready:
            yield self._pager.ready.pop()
        for _ in range(min(_LOOK_AHEAD - (self.known - self.finished), _AT_A_TIME)):
            if not self._unlisted:
                return
            self._listing = self._listing or self._begin_listing(self._unlisted[0])
            if self._listing.sends_forms and self._pager.turns.is_taken:
                return
            try:
                if task := next(self._listing.tasks):
                    yield task
            except StopIteration:
                self._unlisted.popleft()
                self._listing = None

    def leads_back_to_listing(self, task: Task, target: str) -> bool:
        """Whether a followed link has been redirected to a listing, as shops do with what they no longer sell."""
        is_detail_page = task.level > 0 and task.level == len(self._plan.blocks) - 1
        is_by_link = not task.original.has_body and not task.forms_sent
        return is_detail_page and is_by_link and target in self._listing_urls

    def add_page(self, task: Task, page: ParsedPage) -> None:
        if not page.submission:
            self.finished += 1
        if page.row_count or self._plan.blocks[task.level].has_many_rows:  # a blank detail page is asked for again
            self._refresh.note_page(task)
        self._pager.add_page(task, page)

    def start_again(self, task: Task) -> None:
        self._pager.start_again(task)

    def add_failure(self, task: Task, error: FetchError, *, copy: str = "") -> None:
        self.finished += 1
        self._pager.end(task)
        if task.series and task.position.step > 0 and error.is_not_found:
            return  # an open range may end so
        tolerated = self._is_tolerated(task, error)
        block, hide = self._plan.blocks[task.level], self._plan.secrets.hide
        url = task.original.url
        if block.submit and block.each:  # all its chains have one address
            url += f" ({', '.join(f'{name} {task.values[name]}' for name in block.each)})"
        problem = Problem(
            url=hide(url),
            cause=hide(error.cause),
            level=task.level,
            branch=task.branch,
            tolerated=tolerated,
            cuts_chain=bool(block.has_later_pages or task.series) and not tolerated,
            copy=copy,
        )
        self._result.problems.append(problem)
        self._pager.totals.leave(task)

    def faults(self) -> Iterator[str]:
        """Once every page is in."""
        yield from self._pager.faults()
        yield from self._movement.faults()
        yield from self._pager.totals.faults()

    def _is_tolerated(self, task: Task, error: FetchError) -> bool:
        """A link may be dead or barred, and a value of `each` may have no page. The job's own address must answer."""
        if task.position.is_continuation or task.forms_sent:
            return False
        block = self._plan.blocks[task.level]
        is_linked = task.level > 0 or bool(block.sitemap)
        if isinstance(error, Disallowed):
            return is_linked
        return error.is_not_found and (is_linked or bool(block.each))

    def _keep_rows(self, task: Task, page: ParsedPage) -> None:
        self._movement.add(task, page)
        self._pager.totals.add(task, page)
        children = None
        if page.branches is not None:
            children = array("q", [self._add_branch(branch) if branch else NO_LINK for branch in page.branches])
            for child, digest in zip(children, page.field_digests, strict=False):
                self._refresh.add_row(child, digest)
            self._listing_urls.add(task.request.url)
            self._result.levels[task.level].script_links += page.script_links
        rows = PageRows(
            branch=task.branch,
            position=task.position,
            url=page.url,
            fetched_at=page.fetched_at,
            values=task.values,
            packed_rows=page.packed_rows,
            row_count=page.row_count,
            children=children,
        )
        self._result.levels[task.level].pages.append(rows)

    def _add_branch(self, branch: Branch) -> int:
        """Returns its id. Equal branches are fetched once."""
        branch_id, is_new = self._branches.add(branch)
        if is_new:
            is_held = self._plan.blocks[branch.level].refresh == "changed" and self._records_a_run
            queue = self._held.setdefault(branch.level, []) if is_held else self._unlisted
            queue.append(branch_id)
        return branch_id

    def _begin_listing(self, branch_id: int) -> _Listing:
        branch = self._branches[branch_id]
        block = self._plan.blocks[branch.level]
        sends_forms = bool(block.submit) and any(each.source for each in block.each.values())
        return _Listing(self._first_tasks(branch, branch_id), sends_forms)

    def _first_tasks(self, branch: Branch, branch_id: int) -> Iterator[Task | None]:
        is_open_range = self._plan.blocks[branch.level].open_range is not None
        keys = set()
        for number, steps in enumerate(self._starts.of(branch)):
            start = next(steps)
            if not self._quota.has_room(branch.level):
                return
            if (key := start.request.key(self._plan.secrets)) not in keys:
                keys.add(key)
                series = Series(steps) if is_open_range else None
                yield self._pager.start(start, key, branch.level, branch_id, Position(start=number), series=series)
