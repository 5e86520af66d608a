"""The executor that runs batches on threads of this process. Only these can use the browser."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from scrapefit.crawler.workers.batch import Batch, Outcomes, Signal, TransportForLevel, run_batch


class ThreadExecutor:
    is_remote = False

    def __init__(self, capacity: int, transport_for: TransportForLevel) -> None:
        self.capacity = capacity
        self._transport_for = transport_for
        self._pool = self._new_pool()
        self._calls: list[Future[Any]] = []

    def submit(self, batch: Batch) -> Future[Outcomes]:
        return self._pool.submit(run_batch, batch, self._transport_for)

    def call(self, function: Callable[[], Any]) -> Future[Any]:
        """Run something that is no batch, such as a fetch of robots.txt."""
        future = self._pool.submit(function)
        self._calls.append(future)
        return future

    def new_signal(self) -> Signal:
        return threading.Event()

    def end_idle_threads(self) -> None:
        """So that this process can fork. No batch may be running. New threads start when they are needed."""
        if all(call.done() for call in self._calls):
            self._pool.shutdown()
            self._pool = self._new_pool()
            time.sleep(0.005)  # a thread that has been joined takes a moment more to leave the system's list

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _new_pool(self) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(2 * self.capacity, thread_name_prefix="scrapefit")  # half are for calls
