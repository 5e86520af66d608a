"""A run's folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from scrapefit.errors import CrawlError


def default_folder(name: str) -> Path:
    return Path("out") / name


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """One run at a time. The system frees the lock when its holder ends, however it ends."""
    from filelock import FileLock, Timeout

    lock = FileLock(folder / ".lock", timeout=0.5)  # long enough for the workers of a killed run to follow it
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise CrawlError(f"Another run is using {folder}. Wait for it to end, or choose another --out.") from None
    except OSError as error:
        raise CrawlError(f"Cannot use the folder {folder}: {error.strerror}.") from None
    try:
        yield
    finally:
        lock.release()
