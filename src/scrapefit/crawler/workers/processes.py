"""The executor that runs batches in worker processes on this machine."""

import gc
import os
import signal
import tempfile
import threading
import time
import uuid
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from scrapefit.crawler.workers.batch import Batch, Outcomes, Signal, run_batch

MOST_PROCESSES = 8
_FORK_SECONDS = 0.1
_SPAWN_SECONDS = 0.5  # for a new interpreter


def default_processes() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MOST_PROCESSES)


def start_up_seconds() -> float:
    """What workers would cost to start and warm up, with the threads that are running now."""
    return _FORK_SECONDS if _can_fork() else _SPAWN_SECONDS


class ProcessExecutor:
    """Forked, or else started by loky, which does not import the caller's script: neither needs a `__main__` guard."""

    is_remote = False

    def __init__(self, count: int, *, on_ready: Callable[[Future[Any]], object]) -> None:
        self._count = count
        self._signals: list[_FileSignal] = []
        self._running: set[Future[Outcomes]] = set()
        self._pool = _ForkedPool(count) if _can_fork() else _loky_pool(count)
        self._started = self._pool.submit(os.getpid)
        self._started.add_done_callback(on_ready)

    @property
    def capacity(self) -> int:
        return self._count if self._started.done() else 0

    def submit(self, batch: Batch) -> Future[Outcomes]:
        future = self._pool.submit(run_batch, batch)
        self._running.add(future)
        future.add_done_callback(self._running.discard)
        return future

    def new_signal(self) -> Signal:
        new = _FileSignal(Path(tempfile.gettempdir()) / f"scrapefit-pause-{uuid.uuid4().hex}")
        self._signals.append(new)
        return new

    def close(self) -> None:
        self._pool.shutdown(kill_workers=bool(self._running))
        for each in self._signals:
            each.path.unlink(missing_ok=True)


class _FileSignal(NamedTuple):
    path: Path

    def set(self) -> None:
        self.path.touch()

    def is_set(self) -> bool:
        return os.access(self.path, os.F_OK)


class _ForkedPool:
    """The standard pool, with loky's `kill_workers`, which it lacks before Python 3.14."""

    def __init__(self, count: int) -> None:
        import multiprocessing  # most crawls start no worker
        from concurrent.futures import ProcessPoolExecutor

        others = set(multiprocessing.active_children())
        context = multiprocessing.get_context("fork")
        self._pool = ProcessPoolExecutor(count, context, initializer=_become_worker, initargs=(os.getpid(),))
        self._pool.submit(os.getpid)  # the first call forks every worker
        self._workers = set(multiprocessing.active_children()) - others
        _give_each_a_core([worker.pid for worker in self._workers if worker.pid])

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        return self._pool.submit(function, *arguments)

    def shutdown(self, *, kill_workers: bool) -> None:
        if kill_workers:
            for worker in self._workers:
                worker.terminate()
        self._pool.shutdown()


def _give_each_a_core(workers: list[int]) -> None:
    """A worker's threads take turns at the GIL, and each turn costs far more if it wakes another core.

    With cores to spare the choice is left to the system, or two crawls might crowd onto the same ones.
    """
    cores = os.sched_getaffinity(0)
    if len(cores) != len(workers):
        return
    with suppress(OSError):  # a sandbox may forbid it
        for worker, core in zip(workers, cores, strict=True):
            os.sched_setaffinity(worker, {core})


def _loky_pool(count: int) -> Any:
    import loky

    return loky.ProcessPoolExecutor(count, initializer=_become_worker, initargs=(os.getpid(),))


def _can_fork() -> bool:
    """It is safe only with no other thread."""
    threads = Path("/proc/self/task")
    return threads.is_dir() and len(list(threads.iterdir())) == 1


def _become_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the engine's to handle
    threading.Thread(target=_die_with, args=(parent,), daemon=True).start()
    gc.freeze()  # the collector need not walk the imported modules again and again


def _die_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)
