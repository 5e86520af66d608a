"""Whether a task may be fetched, and where it waits: for its retry, for robots.txt, or in its host's slot."""

import heapq
import itertools
import math
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any, NamedTuple

from scrapefit.crawler.errors import Disallowed, FetchError
from scrapefit.crawler.frontier.cache import PageCache
from scrapefit.crawler.frontier.slot import Slot
from scrapefit.crawler.frontier.task import Task
from scrapefit.crawler.http.client import Client
from scrapefit.crawler.http.throttle import Throttle
from scrapefit.crawler.spider.plan import Plan
from scrapefit.crawler.urls import origin_of


class _Delayed(NamedTuple):
    due: float
    tie_breaker: int
    task: Task


class _AwaitingRobots(NamedTuple):
    loading: Future[Any]
    tasks: list[Task]


class Scheduler:
    def __init__(
        self,
        plan: Plan,
        client: Client,
        cache: PageCache,
        *,
        local_concurrency: int,
        in_background: Callable[[Callable[[], Any]], Future[Any]],
        on_failure: Callable[[Task, FetchError], None],
    ) -> None:
        """`on_failure` is told of each task that will not be fetched."""
        self._plan, self._client, self._cache = plan, client, cache
        self._in_background, self._on_failure = in_background, on_failure
        self._local_slot = Slot(throttle=Throttle(interval=0), concurrency=local_concurrency, is_local=True)
        self._slots: dict[Throttle, Slot] = {}
        self._active: dict[Slot, None] = {}  # a set that keeps its order
        self._delayed: list[_Delayed] = []  # a heap
        self._tie_breakers = itertools.count()
        self._awaiting_robots: dict[str, _AwaitingRobots] = {}

    @property
    def is_empty(self) -> bool:
        """Whether no task is waiting or being fetched."""
        return not self._delayed and not self._awaiting_robots and all(slot.is_idle for slot in self._active)

    @property
    def seconds_until_due(self) -> float:
        return self._delayed[0].due - time.monotonic() if self._delayed else math.inf

    def add(self, task: Task, *, urgent: bool, delay: float = 0) -> None:
        """Every redirect and retry comes through here again. An urgent task goes to the front of its queue."""
        if delay:
            heapq.heappush(self._delayed, _Delayed(time.monotonic() + delay, next(self._tie_breakers), task))
            return
        try:
            self._admit(task, urgent=urgent)
        except FetchError as error:
            self._on_failure(task, error)

    def ready_slots(self) -> list[Slot]:
        """The slots with tasks to start, once those whose wait is over have joined them."""
        self._release_delayed()
        self._release_awaiting_robots()
        for slot in self._active:
            while slot.given_up and slot.queue:
                self._on_failure(slot.queue.pop(), slot.given_up)
        self._active = {slot: None for slot in self._active if not slot.is_idle}
        return [slot for slot in self._active if slot.queue]

    def slot_of(self, task: Task) -> Slot:
        return self._slot_for(task.original.url)

    def _admit(self, task: Task, *, urgent: bool) -> None:
        url = task.request.url
        self._check_scope(task)
        is_live = task.is_doubted or (task.chain and task.chain.is_live)
        if not origin_of(url) or (not is_live and (task.is_kept or self._cache.replays(task.key))):
            task.is_local = True
            self._enqueue(self._local_slot, task, urgent=urgent)
        elif origin_of(url) in self._awaiting_robots or not self._client.robots.is_loaded(url):  # in their order
            self._await_robots(task)
        else:
            task.is_local = False
            self._client.robots.check(url)
            self._enqueue(self._slot_for(url), task, urgent=urgent)

    def _check_scope(self, task: Task) -> None:
        """An address that the job wrote may redirect where it will; a link may not."""
        request = task.request
        if request.refusal:
            raise Disallowed(request.refusal)
        if task.redirects and self._is_written_in_job(task):
            return
        if origin_of(request.url) and not self._client.scope.allows(request.url):
            raise Disallowed("outside the job's hosts (see `http.hosts`)")

    def _is_written_in_job(self, task: Task) -> bool:
        return task.level == 0 and task.position.page == 0 and not self._plan.blocks[0].sitemap

    def _slot_for(self, url: str) -> Slot:
        throttle = self._client.throttles.of(url)
        if throttle not in self._slots:
            self._slots[throttle] = Slot(throttle=throttle, concurrency=self._client.http.concurrency)
        return self._slots[throttle]

    def _enqueue(self, slot: Slot, task: Task, *, urgent: bool) -> None:
        if urgent:
            slot.queue.appendleft(task)
        else:
            slot.queue.append(task)
        self._active[slot] = None

    def _await_robots(self, task: Task) -> None:
        origin = origin_of(task.request.url)
        if origin not in self._awaiting_robots:
            loading = self._in_background(partial(self._client.robots.load, origin))
            self._awaiting_robots[origin] = _AwaitingRobots(loading, tasks=[])
        self._awaiting_robots[origin].tasks.append(task)

    def _release_delayed(self) -> None:
        while self.seconds_until_due <= 0:
            self.add(heapq.heappop(self._delayed).task, urgent=True)

    def _release_awaiting_robots(self) -> None:
        for origin, awaiting in list(self._awaiting_robots.items()):
            if awaiting.loading.done():
                del self._awaiting_robots[origin]
                awaiting.loading.result()  # raises whatever went wrong on its thread
                for task in awaiting.tasks:
                    self.add(task, urgent=False)
