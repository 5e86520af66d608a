"""Work on every core. Trees and matrices are worked on in compiled code, so threads are enough."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

import joblib
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


@cache
def core_count() -> int:
    """`OMP_NUM_THREADS` lowers it, as it does for NumPy and LightGBM; joblib sets it in its workers."""
    stated = os.environ.get("OMP_NUM_THREADS", "")
    cores: int = joblib.cpu_count()
    return min(cores, int(stated)) if stated.isdecimal() and int(stated) else cores


def on_all_cores(
    work: Callable[[Item], Outcome], items: Iterable[Item], *, set_up_thread: Callable[[], None] | None = None
) -> list[Outcome]:
    """The outcomes in order. Ctrl-C waits for the items in hand, so each should be short."""
    items = list(items)
    if core_count() == 1 or len(items) == 1:
        return list(map(work, items))
    with ThreadPoolExecutor(core_count(), initializer=set_up_thread) as threads:
        return list(threads.map(work, items))


def one_blas_thread() -> Any:
    """A context for `on_all_cores`. NumPy's and SciPy's own threads spin while they wait, and crowd ours out."""
    return _thread_pools().limit(limits=1, user_api="blas")


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()
