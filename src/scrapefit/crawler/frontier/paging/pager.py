"""What comes after a page: the next step of `submit`, its `next` page, or the next value of an open range."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from scrapefit.crawler.frontier.cache import PageCache
from scrapefit.crawler.frontier.paging.chain import Chain, search_terms
from scrapefit.crawler.frontier.paging.series import MOST_EQUAL_PAGES, Series, Step
from scrapefit.crawler.frontier.paging.totals import Totals
from scrapefit.crawler.frontier.paging.turns import Turns
from scrapefit.crawler.frontier.quota import Quota
from scrapefit.crawler.frontier.task import Task
from scrapefit.crawler.request import Request
from scrapefit.crawler.result import CrawlResult
from scrapefit.crawler.spider.parse import ParsedPage
from scrapefit.crawler.spider.plan import Plan
from scrapefit.crawler.spider.starts import Start
from scrapefit.extract.page_rows import Position

logger = logging.getLogger(__name__)

MAX_EMPTY_PAGES = 20  # in a row, in a `next` chain


class Pager:
    def __init__(
        self,
        plan: Plan,
        quota: Quota,
        cache: PageCache,
        result: CrawlResult,
        *,
        has_cookies: Callable[[Request], bool],
        keep: Callable[[Task, ParsedPage], None],
    ) -> None:
        """`keep` is given each page whose rows belong in the dataset."""
        self._plan, self._quota, self._cache, self._result = plan, quota, cache, result
        self._has_cookies, self._keep = has_cookies, keep
        self.totals = Totals(plan)
        self.turns = Turns()
        self.ready: list[Task] = []
        self._stuck_ranges: dict[int, str] = {}
        self._moving_ranges: set[int] = set()

    def start(self, start: Start, key: str, level: int, branch: int, position: Position, **links: Any) -> Task | None:
        """The task for an address of the job, or a value of a range. None while it must wait for its turn."""
        block = self._plan.blocks[level]
        task = Task(
            original=start.request,
            request=start.request,
            level=level,
            branch=branch,
            position=position,
            key=key,
            values=start.values,
            is_sample=self._quota.take(level),
            **links,
        )
        if not block.has_chains:
            return task
        terms = () if block.render else search_terms(start.request, {name: start.values[name] for name in block.each})
        task.chain = Chain(start=start.request, key=key, search_terms=terms, is_stateful=bool(block.submit))
        task.chain.first_task = replace(task, chain=None)
        return task if self.turns.admits(task) else None

    def add_page(self, task: Task, page: ParsedPage) -> None:
        chain = task.chain
        if chain:
            chain.began_at = chain.began_at or task.sent_at
            chain.has_read_archive |= task.is_local
            if page.submission:
                self._send(task, chain, chain.own(page.submission), forms_sent=task.forms_sent + 1)
                return
        if task.series and not self._step(task, task.series, page):
            self.end(task)
        elif chain:
            self._add_to_chain(task, chain, page)
        else:
            self._keep(task, page)

    def end(self, task: Task) -> None:
        """Nothing follows this task in its chain."""
        if task.chain:
            self._let_go(task.chain)
            self.ready += self.turns.end(task)

    def start_again(self, task: Task) -> None:
        """The server has forgotten this task's chain, so what it gave is dropped and asked for anew."""
        assert task.chain and task.chain.first_task
        logger.info("Starting again at %s", self._plan.secrets.hide(task.chain.start.url))
        first = task.chain.first_task
        series = first.series if task.chain.first_page is None else None  # else it has moved on already
        self.ready.append(replace(first, chain=task.chain.started_again(), series=series, logins=task.logins))

    def faults(self) -> Iterator[str]:
        yield from (fault for level, fault in self._stuck_ranges.items() if level not in self._moving_ranges)

    def _step(self, task: Task, series: Series, page: ParsedPage) -> bool:
        """Go on to the range's next value, unless this page ends it. Returns whether the page is to be kept."""
        step, level = series.step_to(page), task.level
        key = f"{'follow.' * level}each.{self._plan.blocks[level].open_range}"
        if step is Step.STUCK and page.shows_more:
            self._stuck_ranges[level] = f"{key}: {page.url} repeats the first page, so the site ignores this value."
        elif step is Step.ENDLESS:
            cause = f"{MOST_EQUAL_PAGES} pages up to {page.url} have the same row, so no end can be found"
            self._result.faults.append(f"{key}: {cause}. Give the range its last value.")
        elif step in (Step.NEW, Step.DOUBLE):
            if step is Step.NEW and task.position.step > 0:
                self._moving_ranges.add(level)
            self._continue_series(task, series, page)
        return step is Step.NEW or task.position.step == 0

    def _continue_series(self, task: Task, series: Series, page: ParsedPage) -> None:
        position = Position(start=task.position.start, step=task.position.step + 1)
        if not self._quota.may_continue(task.level, pages_so_far=position.step):
            self.totals.leave(task)
            return
        start = series.take()
        key = start.request.key(self._plan.secrets)
        if following := self.start(start, key, task.level, task.branch, position, series=series, previous=page.name):
            self.ready.append(following)

    def _add_to_chain(self, task: Task, chain: Chain, page: ParsedPage) -> None:
        is_repeat = chain.has_seen(page)
        chain.first_page = chain.first_page or task.original
        chain.last_page = task.original
        chain.add_request(task.original)
        chain.add_request(task.request)  # where redirects led
        if not is_repeat:
            chain.add_page(page)
            chain.held.append((task, page))
        link = chain.take_link()
        if task.position.page == 0:
            self._decide_state(task, chain, link)
        if not chain.is_stateful:
            self._let_go(chain)
        if link is None and is_repeat:
            self._note_repeat(task, chain, page)
        if link is None or not self._follow(task, chain, page, link, is_repeat=is_repeat):
            self.end(task)

    def _decide_state(self, task: Task, chain: Chain, link: Request | None) -> None:
        """From a chain's first page: may the server be keeping its place, and so mix it up with another's?"""
        block = self._plan.blocks[task.level]
        if link is None:
            may_be_in_session = block.fills_forms or bool(chain.search_terms)
        else:
            may_be_in_session = block.fills_forms or not chain.is_carried_by(link)
        is_in_session = may_be_in_session and self._has_cookies(link or task.request)
        chain.is_stateful |= is_in_session or bool(link and link.referrer)
        if not is_in_session:
            self.ready += self.turns.open(task)

    def _follow(self, task: Task, chain: Chain, page: ParsedPage, link: Request, *, is_repeat: bool) -> bool:
        """Returns whether the chain goes on."""
        self._result.levels[task.level].found_next = True
        position = task.position if is_repeat else task.position._replace(page=task.position.page + 1)
        if chain.empty_pages >= MAX_EMPTY_PAGES:
            self._result.notes.append(f"`next` was left at {page.url}, after {MAX_EMPTY_PAGES} pages without a row.")
            return False
        if not self._quota.may_continue(task.level, pages_so_far=position.page):
            self.totals.leave(task)
            return False
        if self._plan.blocks[task.level].submit or not chain.is_carried_by(link):
            link = self._cache.as_archived(chain.own(link), formerly=link)
        is_sample = self._quota.take(task.level)
        self._send(task, chain, link, position=position, previous=page.name, series=None, is_sample=is_sample)
        return True

    def _send(self, after: Task, chain: Chain, request: Request, **changes: Any) -> None:
        key = request.key(self._plan.secrets)
        if chain.is_stateful and chain.has_read_archive and self._cache.must_fetch(key):
            self.start_again(after)
            return
        task = replace(after, original=request, request=request, key=key, redirects=0, retries=0, **changes)
        task.is_local = task.is_doubted = False
        if not chain.is_stateful:  # else each login starts the chain again, so the chain's count as one page's
            task.logins = 0
        self.ready.append(task)

    def _let_go(self, chain: Chain) -> None:
        for task, page in chain.held:
            self._keep(task, page)
        chain.held.clear()

    def _note_repeat(self, task: Task, chain: Chain, page: ParsedPage) -> None:
        """Many sites serve their last page for any later one. Never leaving the first is another matter."""
        url, rule = self._plan.secrets.hide(task.original.url), self._plan.blocks[task.level].next
        if task.position.page == 1 and rule and (rule.param or page.shows_more):
            ignored = f"the parameter {rule.param!r}" if rule.param else "what it is asked"
            self._result.faults.append(
                f"`next` does not move: {url} repeats the first page, so the site ignores {ignored}."
            )
        elif task.position.page == 1 or page.digest != chain.last_digest:
            self._result.notes.append(f"`next` ended at {url}, which repeats an earlier page.")
