"""The seam between the coordinator and whatever runs its batches, and the worker processes on this machine."""

import gc
import multiprocessing
import os
import signal
import tempfile
import threading
import time
import uuid
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from scrapefit.crawler.transport import transport_for
from scrapefit.crawler.work import Batch, Outcome, Signal, run_batch

MOST_PROCESSES = 8


class Workers(Protocol):
    is_remote: bool

    @property
    def slots(self) -> int:
        """How many batches can run at once, right now."""

    def submit(self, batch: Batch) -> "Future[list[Outcome | None]]":
        """The future fails with `BrokenExecutor` if its worker dies."""

    def new_signal(self) -> Signal: ...

    def close(self) -> None: ...


def default_processes() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MOST_PROCESSES)


class FileSignal(NamedTuple):
    path: Path

    def set(self) -> None:
        self.path.touch()

    def is_set(self) -> bool:
        return os.access(self.path, os.F_OK)


def can_fork() -> bool:
    """Forking is instant, where a new interpreter takes half a second; but it is safe only with no other thread."""
    threads = Path("/proc/self/task")
    return threads.is_dir() and len(list(threads.iterdir())) == 1


class Processes:
    """Forked, or else started by loky, which does not import the caller's script: neither needs a `__main__` guard."""

    is_remote = False

    def __init__(self, count: int, on_ready: Callable[[Any], object]) -> None:
        self._count = count
        self._signals: list[FileSignal] = []
        self._running: set[Future[Any]] = set()
        start: dict[str, Any] = {"initializer": _become_worker, "initargs": (os.getpid(),)}
        if can_fork():
            self._pool: Any = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), **start)
        else:
            import loky

            self._pool = loky.ProcessPoolExecutor(count, **start)
        self._started = self._pool.submit(os.getpid)
        self._started.add_done_callback(on_ready)

    @property
    def slots(self) -> int:
        return self._count if self._started.done() else 0

    def submit(self, batch: Batch) -> "Future[list[Outcome | None]]":
        future = self._pool.submit(run_batch, batch)
        self._running.add(future)
        future.add_done_callback(self._running.discard)
        return future

    def new_signal(self) -> Signal:
        self._signals.append(FileSignal(Path(tempfile.gettempdir()) / f"scrapefit-hold-{uuid.uuid4().hex}"))
        return self._signals[-1]

    def close(self) -> None:
        for process in list((self._pool._processes or {}).values()) if self._running else ():
            process.terminate()  # the standard pool has no call for this before Python 3.14
        self._pool.shutdown()
        for held in self._signals:
            held.path.unlink(missing_ok=True)


def _become_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the coordinator's to handle
    threading.Thread(target=_die_with, args=(parent,), daemon=True).start()
    transport_for.cache_clear()  # a forked worker must not share its parent's connections
    gc.freeze()  # the collector need not walk the imported modules again and again


def _die_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)
