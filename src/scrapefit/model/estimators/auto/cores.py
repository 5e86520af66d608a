"""Work on every core. Trees and matrices are worked on in compiled code, so threads are enough."""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from math import ceil
from typing import Any, TypeVar

import joblib
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_this_thread = threading.local()


def core_count() -> int:
    """The cores that this thread may use: all of them, or within `on_all_cores`, its share."""
    return getattr(_this_thread, "cores", None) or _all_cores()


@cache
def _all_cores() -> int:
    """`OMP_NUM_THREADS` lowers it, as it does for NumPy and LightGBM; joblib sets it in its workers."""
    stated = os.environ.get("OMP_NUM_THREADS", "")
    cores: int = joblib.cpu_count()
    return min(cores, int(stated)) if stated.isdecimal() and int(stated) else cores


def on_all_cores(
    work: Callable[[Item], Outcome], items: Iterable[Item], *, set_up_thread: Callable[[], None] | None = None
) -> list[Outcome]:
    """The outcomes in order. `work` may call this in its turn."""
    items, cores = list(items), core_count()
    if cores == 1 or len(items) < 2:
        return list(map(work, items))

    def start_thread() -> None:
        _this_thread.cores = ceil(cores / len(items))
        if set_up_thread:
            set_up_thread()

    threads, interrupted = ThreadPoolExecutor(cores, initializer=start_thread), False
    try:
        return list(threads.map(work, items))
    except KeyboardInterrupt:
        interrupted = True
        raise
    finally:
        threads.shutdown(wait=not interrupted, cancel_futures=True)


def one_blas_thread() -> Any:
    """A context for `on_all_cores`. NumPy's and SciPy's own threads spin while they wait, and crowd ours out."""
    return _thread_pools().limit(limits=1, user_api="blas")


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()
