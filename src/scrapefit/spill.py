"""Room on disk for what a run cannot hold in memory.

The file has no name, so the system frees it however the run ends.
"""

import logging
import pickle
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Generic, NamedTuple, TypeVar

from scrapefit.compression import pack, unpack
from scrapefit.errors import CrawlError

logger = logging.getLogger(__name__)

MEMORY_BYTES = 64_000_000  # that a run keeps before it spills

Item = TypeVar("Item")


class _Spilled(NamedTuple):
    start: int
    length: int


class Spill:
    """One for each run. Without a folder, everything stays in memory."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self._held = self._written = 0
        self._file: IO[bytes] | None = None
        self._lock = threading.Lock()  # a job's blocks are crawled side by side

    def keep(self, item: Any, size: int) -> Any:
        """Returns what `load` makes the item of again. `size` is roughly its bytes in memory."""
        self._held += size
        if self._folder is None or self._held <= MEMORY_BYTES:
            return item
        content = pack(pickle.dumps(item, pickle.HIGHEST_PROTOCOL))
        with self._lock:
            try:
                file = self._file or self._open()
                file.seek(self._written)
                file.write(content)
                file.flush()
            except OSError as error:
                raise CrawlError(
                    f"Cannot keep the rows in {self._folder}: {error.strerror or error}. What was there is untouched. "
                    "Make room and run the job again, which resumes."
                ) from error
            self._written += len(content)
            return _Spilled(start=self._written - len(content), length=len(content))

    def load(self, kept: Any) -> Any:
        if not isinstance(kept, _Spilled):
            return kept
        assert self._file
        with self._lock:
            self._file.seek(kept.start)
            content = self._file.read(kept.length)
        return pickle.loads(unpack(content))  # only this process has written to the file

    def _open(self) -> IO[bytes]:
        logger.info("Further rows wait in a temporary file in %s", self._folder)
        self._file = tempfile.TemporaryFile(dir=self._folder)  # noqa: SIM115 - it lasts as long as any of its rows
        weakref.finalize(self, _close, self._file)
        return self._file


IN_MEMORY = Spill()


class Spool(Generic[Item]):
    """A list whose items may be on disk."""

    def __init__(self, spill: Spill, size_of: Callable[[Item], int]) -> None:
        self.spill, self._size_of = spill, size_of
        self._kept: list[Any] = []

    def append(self, item: Item) -> None:
        self._kept.append(self.spill.keep(item, self._size_of(item)))

    def __setitem__(self, index: int, item: Item) -> None:
        self._kept[index] = self.spill.keep(item, self._size_of(item))

    def __getitem__(self, index: int) -> Item:
        item: Item = self.spill.load(self._kept[index])
        return item

    def __iter__(self) -> Iterator[Item]:
        return map(self.spill.load, self._kept)

    def __len__(self) -> int:
        return len(self._kept)


def _close(file: IO[bytes]) -> None:
    with suppress(OSError):  # after a full disk, closing tries the last write again
        file.close()
