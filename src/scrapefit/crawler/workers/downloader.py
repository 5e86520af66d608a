"""Turning each slot's queue into running batches, within its host's manners.

A page that is mostly waiting is fetched on a thread of this process, one page to a batch. Workers get large batches:
on this machine only when a host outruns one process, on a cluster always.
"""

import logging
import math
import queue
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future
from typing import Any, NamedTuple

from scrapefit.crawler.errors import FetchError
from scrapefit.crawler.frontier.cache import PageCache
from scrapefit.crawler.frontier.slot import Slot
from scrapefit.crawler.frontier.task import Task
from scrapefit.crawler.http.exchange import Exchange
from scrapefit.crawler.http.revalidation import conditional
from scrapefit.crawler.options import CrawlOptions
from scrapefit.crawler.request import PreparedRequest
from scrapefit.crawler.session import Session
from scrapefit.crawler.transports.adapter import is_mocked
from scrapefit.crawler.urls import origin_of
from scrapefit.crawler.verdict.evidence import Watch
from scrapefit.crawler.workers.batch import Batch, BatchItem, Outcome, Outcomes, Signal
from scrapefit.crawler.workers.executor import Executor
from scrapefit.crawler.workers.processes import ProcessExecutor, default_processes, start_up_seconds
from scrapefit.crawler.workers.sizing import LOCAL_BATCHES, MOST_IN_FLIGHT, BatchSize, worker_batch_size
from scrapefit.crawler.workers.threads import ThreadExecutor

logger = logging.getLogger(__name__)

_ONE_PAGE = BatchSize(pages=1, connections=1)


class _Running(NamedTuple):
    executor: Executor
    slot: Slot
    tasks: list[Task]
    batch: Batch


class Downloader:
    def __init__(
        self,
        session: Session,
        cache: PageCache,
        options: CrawlOptions,
        *,
        watch_for: Callable[[Task], Watch | None],
        cluster: Executor | None,
    ) -> None:
        """The cluster is the caller's to close."""
        self._session, self._cache, self._cluster = session, cache, cluster
        self._watch_for = watch_for
        self._threads = ThreadExecutor(MOST_IN_FLIGHT, session.transport_for)
        self._processes: Executor | None = None
        self._process_count = default_processes() if options.workers is None else options.workers
        self._may_start_processes = self._process_count > 1 and cluster is None and not is_mocked()
        self._always_uses_processes = options.workers is not None
        self._on_workers_started = options.on_workers_started
        self._start_up_seconds = start_up_seconds()  # before our own threads, which can be ended for a fork
        self._running: dict[Future[Outcomes], _Running] = {}
        self._done: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()
        self._pause_signals: dict[Slot, Signal] = {}
        self._pages_in_flight = 0
        self._worker_batches = 0
        self._answers_by_level: Counter[int] = Counter()

    @property
    def local_concurrency(self) -> int:
        """How many archived or saved pages are worth having under way, alone or in batches."""
        workers = max(self._process_count or default_processes(), self._cluster.capacity if self._cluster else 1)
        return workers * LOCAL_BATCHES

    def in_background(self, function: Callable[[], Any]) -> Future[Any]:
        """Run something else on a thread. Its end wakes `finished`."""
        future = self._threads.call(function)
        future.add_done_callback(self._done.put)
        return future

    def start_batches(self, slot: Slot) -> float:
        """Start what can be started. Returns the seconds until the host's rate allows more."""
        while slot.queue and slot.free_connections > 0:
            if self._needs_processes(slot):
                if 0 < slot.busy_connections == self._pages_in_flight:
                    break  # its last few pages end in a moment, and then no thread is left to prevent a fork
                self._start_processes(slot)
            executor = self._executor_for(slot)
            if (size := self._batch_size(slot, executor)) is None:
                break
            # A click sends nothing by itself; the requests that it causes wait for their own turns.
            if not slot.queue[0].request.continues_a_tab and (wait := slot.throttle.take_turn()):
                return wait
            self._start_batch(slot, executor, size)
        return math.inf

    def finished(self, timeout: float) -> Iterator[tuple[Task, Outcome]]:
        """Wait for anything to finish, then give the outcomes of all that has."""
        try:
            futures = [self._done.get(timeout=max(timeout, 0))]
        except queue.Empty:
            return
        futures += (self._done.get() for _ in range(self._done.qsize()))
        for future in futures:
            if running := self._running.pop(future, None):
                yield from self._end_batch(running, self._outcomes(future, running))

    def close(self) -> None:
        self._threads.close()
        if self._processes:
            self._processes.close()

    def _needs_processes(self, slot: Slot) -> bool:
        if not self._may_start_processes or slot.has_rate:
            return False
        would_repay = slot.outruns_one_process and slot.queued_cpu_seconds > self._start_up_seconds
        return (self._always_uses_processes or would_repay) and not self._stays_here(slot.queue[0])

    def _start_processes(self, slot: Slot) -> None:
        if not self._running:
            self._threads.end_idle_threads()
        self._start_up_seconds = start_up_seconds()  # another thread may have begun since, and prevent a fork
        if not self._needs_processes(slot):
            return
        logger.info("Starting %d worker processes", self._process_count)
        self._may_start_processes = False
        self._processes = ProcessExecutor(self._process_count, on_ready=self._done.put)
        if self._on_workers_started:
            self._on_workers_started()

    def _executor_for(self, slot: Slot) -> Executor:
        if self._stays_here(slot.queue[0]):
            return self._threads
        if self._cluster:
            return self._cluster
        if self._processes is None or slot.has_rate:
            return self._threads
        if self._always_uses_processes:
            return self._processes
        # While workers start, they have no capacity and the slot waits: fetching here would only slow them.
        taken_by_other_slots = self._worker_batches >= self._processes.capacity > 0 and slot.busy_connections == 0
        if slot.outruns_one_process and len(slot.queue) > 1 and not taken_by_other_slots:
            return self._processes
        return self._threads

    def _stays_here(self, task: Task) -> bool:
        """The one browser is in this process, and the job's files are on this machine."""
        if task.is_local:
            return self._cluster is not None and not origin_of(task.request.url)
        return not self._session.workers_can_fetch(task.level)

    def _batch_size(self, slot: Slot, executor: Executor) -> BatchSize | None:
        if executor is self._threads:
            if slot.is_local and slot.busy_connections >= slot.concurrency // LOCAL_BATCHES:
                return None  # more large files at once would only take more memory
            return _ONE_PAGE if self._pages_in_flight < executor.capacity else None
        return worker_batch_size(
            slot, executor, running_batches=self._worker_batches, pages_in_flight=self._pages_in_flight
        )

    def _start_batch(self, slot: Slot, executor: Executor, size: BatchSize) -> None:
        tasks = self._take_tasks(slot, size)
        batch = Batch(
            plan=self._session.plan.abridged,
            network=self._session.client.transport.settings,
            makes_records=self._cache.keeps_pages,
            items=tuple(map(self._item_for, tasks)),
        )
        if executor is not self._threads:
            self._worker_batches += 1
            batch = batch._replace(
                connections=size.connections if slot.has_rate else min(size.connections, len(tasks)),
                interval=slot.throttle.interval,
                pause_signal=None if tasks[0].is_local else self._pause_signal(slot, executor),
            )
        future = _submitted(executor, batch)
        self._running[future] = _Running(executor=executor, slot=slot, tasks=tasks, batch=batch)
        slot.busy_connections += batch.connections
        self._pages_in_flight += len(tasks)
        future.add_done_callback(self._done.put)

    def _take_tasks(self, slot: Slot, size: BatchSize) -> list[Task]:
        """A block's batches grow with its answers, since the judge examines in full each page that is sent early."""
        tasks = [slot.queue.popleft()]
        while slot.queue and len(tasks) < size.pages and not self._stays_here(slot.queue[0]):
            if len(tasks) >= max(size.connections, self._answers_by_level[slot.queue[0].level]):
                break
            tasks.append(slot.queue.popleft())
        return tasks

    def _item_for(self, task: Task) -> BatchItem:
        client = self._session.client
        if not task.redirects:
            task.sent_at = time.monotonic()
        record = self._cache.get(task.key) if origin_of(task.original.url) else None
        if task.is_local:
            request = PreparedRequest.local(task.request)
        else:
            request = client.prepare(task.request)
            request = conditional(request, record, client.secrets)
            if not request.is_conditional:
                record = None
        return BatchItem(
            request=request,
            is_local=task.is_local,
            record=record,
            place=task.place,
            watch=self._watch_for(task),
            is_sample=task.is_sample,
        )

    def _pause_signal(self, slot: Slot, executor: Executor) -> Signal:
        if slot not in self._pause_signals:
            self._pause_signals[slot] = executor.new_signal()
        return self._pause_signals[slot]

    def _outcomes(self, future: Future[Outcomes], running: _Running) -> Outcomes:
        try:
            return future.result()
        except BrokenExecutor:
            if running.executor.is_remote:
                error = FetchError("its worker died", retryable=True)
                return [Outcome(Exchange(method=item.request.method, error=error)) for item in running.batch.items]
            if self._processes:  # memory may be short, so they are not started again
                logger.info("A worker process died, so the crawl goes on in this process")
                self._processes.close()
                self._processes = None
            return [None] * len(running.tasks)

    def _end_batch(self, running: _Running, outcomes: Outcomes) -> list[tuple[Task, Outcome]]:
        slot = running.slot
        slot.busy_connections -= running.batch.connections
        self._pages_in_flight -= len(running.tasks)
        if running.executor is not self._threads:
            self._worker_batches -= 1
        pairs = list(zip(running.tasks, outcomes, strict=True))
        slot.queue.extendleft(task for task, outcome in reversed(pairs) if outcome is None)
        finished = [(task, outcome) for task, outcome in pairs if outcome is not None]
        if not finished:
            self._pause_signals.pop(slot, None)  # it may have been set by a worker that died before it could say why
        for task, outcome in finished:
            self._answers_by_level[task.level] += 1
            self._count(slot, outcome)
        return finished

    def _count(self, slot: Slot, outcome: Outcome) -> None:
        error = outcome.exchange.error
        if error is None:
            slot.count_success(seconds=outcome.seconds, cpu_seconds=outcome.cpu_seconds)
            return
        slot.count_error(error)
        # The running batches stop. Later ones get a new signal, and the throttle holds them back.
        if error.retry_after and (signal := self._pause_signals.pop(slot, None)):
            signal.set()


def _submitted(executor: Executor, batch: Batch) -> Future[Outcomes]:
    try:
        return executor.submit(batch)
    except BrokenExecutor as error:
        failed: Future[Outcomes] = Future()
        failed.set_exception(error)
        return failed
