"""A run's folder: one writer at a time, whose files appear together or not at all."""

import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from scrapefit import swap
from scrapefit.errors import CrawlError, DataError, Error, UsageError

logger = logging.getLogger(__name__)

Read = TypeVar("Read")

_LOOSE_DRAFT = re.compile(r"\.\d+\.(dataset|crawl|model|metrics|predictions|report)\..+")  # as 0.1.0 left them


def default_folder(name: str) -> Path:
    return Path("out") / name


class Update:
    """The next state of a folder. Nothing in the folder changes until `commit`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.is_abandoned = False
        self._inputs: list[Path] = []
        self._obsolete: set[str] = set()

    def protect(self, inputs: Iterable[Path]) -> None:
        """Name the files that the run reads, which it must not replace."""
        self._inputs += inputs

    def remove(self, names: Iterable[str]) -> None:
        """Have these files go, unless the update writes them anew."""
        self._obsolete.update(name for name in names if Path(name).name == name)  # never a path out of the folder

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Yields the folder in which to write the new files. A failure there abandons the whole update."""
        self.is_abandoned = True
        with self._disk_errors():
            drafts = swap.drafts_of(self.folder)
            yield drafts
            self._require_replaceable([*self._obsolete, *(draft.name for draft in drafts.iterdir())])
        self.is_abandoned = False

    def commit(self) -> None:
        with self._disk_errors():
            swap.commit(self.folder, obsolete=self._obsolete)
        logger.info("The new files are in place in %s", self.folder)

    def _require_replaceable(self, names: list[str]) -> None:
        for path in (self.folder / name for name in names):
            if path.is_dir():
                raise DataError(f"Cannot write {path}: a folder has that name. What was there is untouched.")
            if path.exists() and any(source.exists() and source.samefile(path) for source in self._inputs):
                raise UsageError(
                    f"This run reads {path}, and would overwrite it. Choose another --out, "
                    "or, to replace it on purpose, read a copy of it."
                )

    @contextmanager
    def _disk_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if swap.is_half_moved(self.folder):
                outcome = "The new files are safe, and the next command moves them into place."
            else:
                outcome = "What was there is untouched."
            raise DataError(f"Cannot write to {self.folder}: {error.strerror or error}. {outcome}") from error


@contextmanager
def updating(folder: Path) -> Iterator[Update]:
    """Holds the folder's lock. What has not been committed by the end is thrown away."""
    with claimed(folder):
        try:
            yield Update(folder)
        finally:
            with suppress(OSError):  # the next claim tries again
                swap.settle(folder)


def read_whole(folder: Path, read: Callable[[], Read]) -> Read:
    """What `read` makes of the folder's files. It must fail on files that do not belong together.

    Readers take no lock, so that a long crawl does not hold them up. One that meets a writer reads again.
    """
    while True:
        if swap.is_half_moved(folder):
            with suppress(CrawlError), claimed(folder):
                pass
        before = _identities(folder)
        try:
            return read()
        except Error:
            if _identities(folder) == before:
                raise


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Locks the folder, and tidies after a killed run. The system frees the lock however its holder ends."""
    from filelock import FileLock, Timeout

    lock = FileLock(folder / ".lock", timeout=0.5)  # long enough for the workers of a killed run to follow it
    try:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            lock.acquire()
            swap.settle(folder)
            for path in folder.iterdir():
                if _LOOSE_DRAFT.fullmatch(path.name):
                    path.unlink()
        except Timeout:
            raise CrawlError(f"Another run is using {folder}. Wait for it to end, or choose another --out.") from None
        except OSError as error:
            raise CrawlError(f"Cannot use the folder {folder}: {error.strerror}.") from None
        yield
    finally:
        lock.release()


def _identities(folder: Path) -> set[tuple[str, int, int]]:
    """These change whenever a file is replaced."""
    found = set()
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(OSError):
                found.add((entry.name, entry.inode(), entry.stat().st_ino))
    return found
