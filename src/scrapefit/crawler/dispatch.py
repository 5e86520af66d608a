"""Turning each host's queue into running batches, within its manners.

A page that is mostly waiting is fetched on a thread of this process, one page to a batch. Workers get large batches:
on this machine only when a host outruns one process, on a cluster always.
"""

import math
import queue
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from typing import Any, NamedTuple

from scrapefit.crawler.faults import Fault
from scrapefit.crawler.frontier import Task
from scrapefit.crawler.hosts import Host
from scrapefit.crawler.transport import is_mocked
from scrapefit.crawler.work import BATCH_SECONDS, Batch, Errand, Outcome, Renderer, run_batch
from scrapefit.crawler.workers import Processes, Workers, default_processes

MOST_IN_FLIGHT = 96  # pages, which is the most that a crash can lose
_CLUSTER_BATCH = 128


class Flight(NamedTuple):
    host: Host
    tasks: list[Task]
    lanes: int
    on_workers: bool


def _thread_pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(2 * MOST_IN_FLIGHT, "scrapefit")  # threads start only as they are needed


class Dispatcher:
    def __init__(
        self,
        blank: Batch,
        errand: Callable[[Task], Errand],
        render: Renderer,
        workers: Workers | None,
        processes: int | None,
    ) -> None:
        """`blank` is a batch with no errands. `processes` is None to start workers only where they pay."""
        self._blank, self._errand, self._render = blank, errand, render
        self._workers = workers
        self._is_insisted = (processes or 0) > 1
        self._processes = 0 if is_mocked() else default_processes() if processes is None else processes
        self._threads = _thread_pool()
        self._asides: list[Future[Any]] = []
        self._flights: dict[Future[Any], Flight] = {}
        self._landed: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()
        self._pages_out = self._batches_out = 0

    @property
    def is_idle(self) -> bool:
        return not self._flights

    def aside(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        """Run something else on a thread, and end the coordinator's wait when it is done."""
        self._asides.append(future := self._threads.submit(function, *arguments))
        future.add_done_callback(self._landed.put)
        return future

    def dispatch(self, host: Host) -> float:
        """Start what can be started. Returns the seconds until the host's pace allows more."""
        while host.queue and host.free_lanes > 0:
            if self._needs_processes(host):
                if 0 < host.busy_lanes == self._pages_out:
                    break  # its last few pages land in a moment, and then no thread is left to prevent a fork
                self._start_processes()
            workers = self._workers_for(host)
            size, lanes = self._shape(host, workers) if workers else (int(self._pages_out < MOST_IN_FLIGHT), 1)
            if not size:
                break
            if wait := host.pace.take_turn():
                return wait
            self._start(host, size, lanes, workers)
        return math.inf

    def landed(self, patience: float) -> Iterator[tuple[Host, Task, Outcome | None]]:
        """Wait for something to finish, then give the outcomes of all that has."""
        try:
            futures = [self._landed.get(timeout=max(patience, 0))]
        except queue.Empty:
            return
        futures += (self._landed.get() for _ in range(self._landed.qsize()))
        for future in futures:
            if flight := self._flights.pop(future, None):
                flight.host.busy_lanes -= flight.lanes
                self._pages_out -= len(flight.tasks)
                self._batches_out -= flight.on_workers
                outcomes = self._outcomes(future, flight)
                if not any(outcomes):
                    flight.host.hold = None  # it may have been set by a worker that died before it could say why
                # In reverse, so that those handed back regain their order at the front of the queue.
                yield from [(flight.host, *pair) for pair in zip(flight.tasks, outcomes, strict=True)][::-1]

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        if self._workers:
            self._workers.close()

    def _needs_processes(self, host: Host) -> bool:
        can_use = self._workers is None and self._processes > 1 and not host.pace.interval
        return can_use and (self._is_insisted or host.repays_workers) and not self._stays_here(host.queue[0])

    def _start_processes(self) -> None:
        if self.is_idle and all(future.done() for future in self._asides):
            self._threads.shutdown()
            self._threads = _thread_pool()
            time.sleep(0.005)  # a thread that has been joined takes a moment more to leave the system's list
        self._workers = Processes(self._processes, self._landed.put)

    def _workers_for(self, host: Host) -> Workers | None:
        task = host.queue[0]
        if self._stays_here(task):
            return None
        if self._workers and self._workers.is_remote:
            return self._workers
        if self._workers is None or host.pace.interval:
            return None
        if self._is_insisted:
            return self._workers
        # While workers start, the host waits: fetching here would only take the processor from them.
        all_taken_by_others = self._batches_out >= self._workers.slots > 0 and not host.busy_lanes
        return self._workers if host.outruns_one_process and len(host.queue) > 1 and not all_taken_by_others else None

    def _stays_here(self, task: Task) -> bool:
        """The one browser is here, and so are the job's files."""
        is_far = self._workers is not None and self._workers.is_remote
        return self._needs_browser(task) or (is_far and task.request.url.startswith("file:"))

    def _needs_browser(self, task: Task) -> bool:
        return self._blank.plan.blocks[task.level].render is not None and not task.is_local

    def _shape(self, host: Host, workers: Workers) -> tuple[int, int]:
        """The pages and lanes of the next batch for the workers; no pages if it must wait."""
        slots = workers.slots
        if self._batches_out >= slots:
            return 0, 0
        if host.pace.interval:
            # Clocks differ between machines, so one batch at a time keeps the host's pace by itself.
            return 0 if host.busy_lanes else math.ceil(BATCH_SECONDS / host.pace.interval), host.concurrency
        sharers = min(slots, host.concurrency)
        lanes = min(math.ceil(host.concurrency / sharers), host.free_lanes)
        most = _CLUSTER_BATCH if workers.is_remote else min(MOST_IN_FLIGHT // sharers, MOST_IN_FLIGHT - self._pages_out)
        is_fair = lanes >= host.concurrency // sharers and (
            workers.is_remote or most >= min(lanes, MOST_IN_FLIGHT // sharers)
        )
        return min(most, max(lanes, math.ceil(len(host.queue) / sharers))) * is_fair, lanes

    def _start(self, host: Host, size: int, lanes: int, workers: Workers | None) -> None:
        tasks = [host.queue.popleft()]
        while host.queue and len(tasks) < size and not self._stays_here(host.queue[0]):
            tasks.append(host.queue.popleft())
        batch = self._blank._replace(errands=[self._errand(task) for task in tasks])
        if workers:
            host.hold = host.hold or workers.new_signal()
            lanes = lanes if host.pace.interval else min(lanes, len(tasks))
            hold = None if tasks[0].is_local else host.hold
            future = self._submitted(workers, batch._replace(lanes=lanes, interval=host.pace.interval, hold=hold))
        else:
            future = self._threads.submit(run_batch, batch, self._render if self._needs_browser(tasks[0]) else None)
        self._flights[future] = Flight(host, tasks, lanes, workers is not None)
        host.busy_lanes += lanes
        self._pages_out += len(tasks)
        self._batches_out += workers is not None
        future.add_done_callback(self._landed.put)

    def _submitted(self, workers: Workers, batch: Batch) -> Future[Any]:
        try:
            return workers.submit(batch)
        except BrokenExecutor as error:
            failed: Future[Any] = Future()
            failed.set_exception(error)
            return failed

    def _outcomes(self, future: Future[Any], flight: Flight) -> list[Outcome | None]:
        try:
            return future.result()
        except BrokenExecutor:
            if self._workers and self._workers.is_remote:
                return [Outcome(Fault("its worker died", transient=True)) for _ in flight.tasks]
            if self._workers:
                self._workers.close()
            self._workers, self._processes = None, 0  # memory may be short, so carry on in this process
            return [None] * len(flight.tasks)
