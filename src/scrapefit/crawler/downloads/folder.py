"""The `files/` folder. A file appears there whole or not at all, and the archive notes what it should hold."""

import hashlib
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from scrapefit.errors import CrawlError

_FILES = "files"


class SavedFile(NamedTuple):
    path: str  # from the run's folder
    size: int
    modified: int  # in nanoseconds
    sha256: str


class Draft:
    """A file on its way in. Its errors are the disk's, and must not pass for the network's."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.hash = hashlib.sha256()
        self.size = 0

    def write(self, chunk: bytes) -> None:
        with _disk_errors(self.path.parent), self.path.open("ab") as file:
            file.write(chunk)
        self.hash.update(chunk)
        self.size += len(chunk)


class FilesFolder:
    """Only the holder of the run's lock may use it."""

    def __init__(self, run_folder: Path) -> None:
        self._run_folder = run_folder
        self._drafts = run_folder / _FILES / ".drafts"

    def new_draft(self) -> Draft:
        draft = Draft(self._drafts / uuid.uuid4().hex)
        with _disk_errors(self._drafts):
            self._drafts.mkdir(parents=True, exist_ok=True)
            draft.path.touch()
        return draft

    def keep(self, draft: Draft, name: str) -> SavedFile:
        path = self._run_folder / _FILES / name
        with _disk_errors(path.parent):
            with draft.path.open("r+b") as written:
                os.fsync(written.fileno())
            draft.path.replace(path)
            return SavedFile(f"{_FILES}/{name}", draft.size, path.stat().st_mtime_ns, draft.hash.hexdigest())

    def holds(self, saved: SavedFile) -> bool:
        """A file is read through only if it has been touched or copied since."""
        path = self._run_folder / saved.path
        try:
            if (status := path.stat()).st_size != saved.size or status.st_mtime_ns == saved.modified:
                return status.st_size == saved.size
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest() == saved.sha256
        except OSError:
            return False

    def clear_drafts(self) -> None:
        shutil.rmtree(self._drafts, ignore_errors=True)


@contextmanager
def _disk_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        advice = "What was downloaded is safe; run the job again to resume."
        raise CrawlError(f"Cannot write to {folder}: {error.strerror or error}. {advice}") from error
