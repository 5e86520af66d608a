"""Work that needs all its rows at once asks first, since the system ends a process that runs out without a word."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from scrapefit.errors import DataError

_ALWAYS_FREE = 50_000_000  # bytes
_CONTAINER_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))


class Need(NamedTuple):
    """What some work asks of memory."""

    step: str
    copies: float  # of its columns, that it holds at its peak
    advice: str

    def require(self, *, size: int, rows: int) -> None:
        """`size` is that of its columns, in bytes."""
        needed = size * self.copies
        if needed > _ALWAYS_FREE and needed > (free := free_bytes()):
            raise DataError(
                f"{self.step} needs all {rows:,} rows in memory, which takes about {needed / 1e9:,.2f} GB, "
                f"and {free / 1e9:,.2f} GB is free. {self.advice}"
            )


def free_bytes() -> int:
    """What this process can still take: of the machine's memory, of its container's, and under `ulimit -v`."""
    import psutil

    used = psutil.Process().memory_info()
    free = [psutil.virtual_memory().available]
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # there is none, or it says "max"
            free.append(int(path.read_text()) - used.rss)
    if sys.platform == "linux":
        limit, _ = psutil.Process().rlimit(psutil.RLIMIT_AS)
        if limit != psutil.RLIM_INFINITY:
            free.append(limit - used.vms)
    return max(int(min(free)), 0)
