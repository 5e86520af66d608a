"""Work on every core. Trees are grown in compiled code, so threads are enough."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

import joblib

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


@cache
def core_count() -> int:
    """`OMP_NUM_THREADS` lowers it, as it does for NumPy and LightGBM; joblib sets it in its workers."""
    stated = os.environ.get("OMP_NUM_THREADS", "")
    cores: int = joblib.cpu_count()
    return min(cores, int(stated)) if stated.isdecimal() and int(stated) else cores


def on_all_cores(work: Callable[[Item], Outcome], items: Iterable[Item]) -> list[Outcome]:
    """The outcomes in order. Ctrl-C waits for the items in hand, so each should be short."""
    if core_count() == 1:
        return list(map(work, items))
    with ThreadPoolExecutor(core_count()) as threads:
        return list(threads.map(work, items))
