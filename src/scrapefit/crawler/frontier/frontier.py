"""Which pages are still wanted. Each page that comes in may add its `next` page and its rows' branches."""

import math
from array import array
from collections import deque
from collections.abc import Iterator

from scrapefit.crawler.errors import Disallowed, FetchError
from scrapefit.crawler.frontier.task import Chain, Series, Task
from scrapefit.crawler.result import CrawlResult, Problem
from scrapefit.crawler.spider.parse import ParsedPage
from scrapefit.crawler.spider.plan import Branch, Plan
from scrapefit.crawler.spider.starts import Start, Starts
from scrapefit.extract.page_rows import NO_LINK, PageRows, Position

MAX_EMPTY_PAGES = 20  # in a row, in a `next` chain
_LOOK_AHEAD = 20_000  # tasks that are made and not yet finished
_AT_A_TIME = 500  # so that the first pages are on their way while later ones are still being listed


class Frontier:
    def __init__(
        self, plan: Plan, starts: Starts, result: CrawlResult, *, limit: int | None, sample: int | None
    ) -> None:
        """`limit` caps the pages in all. `sample` caps those of each level, and keeps them."""
        self._plan, self._starts, self._result = plan, starts, result
        self._limit, self._sample = limit or math.inf, sample
        self._last_level = len(plan.blocks) - 1
        self._tasks_by_level = [0] * len(plan.blocks)
        self._branch_ids: dict[Branch, int] = {}
        self._unlisted: deque[Iterator[Task]] = deque()  # each branch's first tasks, made as they are needed
        self._continuations: list[Task] = []
        self._listing_urls: set[str] = set()
        self.finished = 0
        self._add_branch(Branch(level=0, values=()))

    @property
    def known(self) -> int:
        return sum(self._tasks_by_level)

    @property
    def is_empty(self) -> bool:
        return not self._continuations and not self._unlisted

    def new_tasks(self) -> Iterator[Task]:
        while self._continuations:
            yield self._continuations.pop()
        unfinished = self.known - self.finished
        for _ in range(min(_LOOK_AHEAD - unfinished, _AT_A_TIME)):
            if not self._unlisted:
                return
            if task := next(self._unlisted[0], None):
                yield task
            else:
                self._unlisted.popleft()

    def leads_back_to_listing(self, task: Task) -> bool:
        """Whether a followed link has been redirected to a listing, as shops do with what they no longer sell."""
        is_detail_page = task.level > 0 and task.level == self._last_level
        return is_detail_page and task.request.url in self._listing_urls and not task.original.has_body

    def add_page(self, task: Task, page: ParsedPage) -> None:
        self.finished += 1
        if task.series:
            if not page.row_digests <= task.series.row_digests:
                self._continue_series(task, task.series, page)
            elif task.position.step > 0:
                return  # a page with no new row lies past the end of its range
        if task.chain and page.row_count and page.digest in task.chain.page_digests:
            self._note_repeat(task, task.chain, page)
            return
        self._keep_rows(task, page)
        if task.chain and page.next_requests:
            self._continue_chain(task, task.chain, page)

    def add_failure(self, task: Task, error: FetchError) -> None:
        self.finished += 1
        if task.series and task.position.step > 0 and error.is_not_found:
            return  # an open range may end so
        tolerated = self._is_tolerated(task, error)
        has_pages_after = bool(task.chain or task.series)
        hide = self._plan.secrets.hide
        problem = Problem(
            url=hide(task.original.url),
            cause=hide(error.cause),
            level=task.level,
            branch=task.branch,
            tolerated=tolerated,
            cuts_chain=has_pages_after and not tolerated,
        )
        self._result.problems.append(problem)

    def _is_tolerated(self, task: Task, error: FetchError) -> bool:
        """A link may be dead or barred, and a value of `each` may have no page. The job's own address must answer."""
        if task.position.is_continuation:
            return False
        block = self._plan.blocks[task.level]
        is_linked = task.level > 0 or bool(block.sitemap)
        if isinstance(error, Disallowed):
            return is_linked
        return error.is_not_found and (is_linked or bool(block.each))

    def _keep_rows(self, task: Task, page: ParsedPage) -> None:
        children = None
        if page.branches is not None:
            children = array("q", [self._add_branch(branch) if branch else NO_LINK for branch in page.branches])
            self._listing_urls.add(task.request.url)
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
        if branch not in self._branch_ids:
            self._branch_ids[branch] = branch_id = len(self._branch_ids)
            self._unlisted.append(self._first_tasks(branch, branch_id))
        return self._branch_ids[branch]

    def _first_tasks(self, branch: Branch, branch_id: int) -> Iterator[Task]:
        is_open_range = self._plan.blocks[branch.level].open_range is not None
        keys = set()
        for number, steps in enumerate(self._starts.of(branch)):
            start = next(steps)
            if not self._has_room(branch.level):
                return
            if (key := start.request.key(self._plan.secrets)) not in keys:
                keys.add(key)
                series = Series(steps) if is_open_range else None
                yield self._new_task(start, key, branch.level, branch_id, Position(start=number), series=series)

    def _continue_series(self, task: Task, series: Series, page: ParsedPage) -> None:
        series.row_digests |= page.row_digests
        position = Position(start=task.position.start, step=task.position.step + 1)
        if self._may_continue(task.level, pages_so_far=position.step):
            self._add_continuation(task, next(series.steps), position, series=series)

    def _continue_chain(self, task: Task, chain: Chain, page: ParsedPage) -> None:
        secrets = self._plan.secrets
        chain.request_keys.add(task.request.key(secrets))  # where redirects led
        chain.page_digests.add(page.digest)
        chain.last_digest = page.digest
        chain.empty_pages = 0 if page.row_count else chain.empty_pages + 1
        request = next((each for each in page.next_requests if each.key(secrets) not in chain.request_keys), None)
        if request:
            self._result.levels[task.level].found_next = True
        position = task.position._replace(page=task.position.page + 1)
        if chain.empty_pages >= MAX_EMPTY_PAGES:
            self._result.notes.append(f"`next` was left at {page.url}, after {MAX_EMPTY_PAGES} pages without a row.")
        elif request and self._may_continue(task.level, pages_so_far=position.page):
            self._add_continuation(task, Start(request, task.values), position, chain=chain)

    def _note_repeat(self, task: Task, chain: Chain, page: ParsedPage) -> None:
        """Many sites serve their last page for any later one. Going back to the start is another matter."""
        if task.position.page == 1 or page.digest != chain.last_digest:
            url = self._plan.secrets.hide(task.original.url)
            self._result.notes.append(f"`next` ended at {url}, which repeats an earlier page.")

    def _add_continuation(
        self, after: Task, start: Start, position: Position, *, series: Series | None = None, chain: Chain | None = None
    ) -> None:
        key = start.request.key(self._plan.secrets)
        task = self._new_task(start, key, after.level, after.branch, position, series=series, chain=chain)
        self._continuations.append(task)

    def _new_task(
        self,
        start: Start,
        key: str,
        level: int,
        branch: int,
        position: Position,
        *,
        series: Series | None,
        chain: Chain | None = None,
    ) -> Task:
        if self._plan.blocks[level].next:
            chain = chain or Chain(start.request)
            chain.request_keys.add(key)
        self._tasks_by_level[level] += 1
        return Task(
            original=start.request,
            request=start.request,
            level=level,
            branch=branch,
            position=position,
            key=key,
            values=start.values,
            series=series,
            chain=chain,
            is_sample=self._tasks_by_level[level] <= (self._sample or 1),
        )

    def _may_continue(self, level: int, *, pages_so_far: int) -> bool:
        return self._has_room(level) and pages_so_far < (self._plan.blocks[level].max_pages or math.inf)

    def _has_room(self, level: int) -> bool:
        """A preview saves part of its pages for the levels below."""
        share = math.inf if level == self._last_level else self._limit / len(self._plan.blocks)
        return self.known < self._limit and self._tasks_by_level[level] < min(share, self._sample or math.inf)
