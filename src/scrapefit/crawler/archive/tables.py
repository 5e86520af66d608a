"""The file's format. SQLite does not notice a flipped bit, so every row ends in a checksum of the rest."""

import sqlite3
import zlib
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from scrapefit.crawler.archive.record import Record

FORMAT_VERSION = 2

_STATEMENTS = (
    "CREATE TABLE runs (id INTEGER PRIMARY KEY, job TEXT, started REAL, complete INTEGER, checksum INTEGER)",
    "CREATE TABLE pages (key TEXT PRIMARY KEY, run INTEGER, status INTEGER, facts TEXT, body BLOB, checksum INTEGER)",
    "CREATE INDEX pages_by_run ON pages (run, status, key)",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)


class RunRow(NamedTuple):
    id: int
    job: str
    started: float
    complete: int


class PageRow(NamedTuple):
    key: str
    run: int | None  # None for a page that a preview fetched
    status: int
    facts: str
    body: bytes

    @property
    def record(self) -> Record:
        return Record(self.status, self.facts, self.body)


def create_tables(database: sqlite3.Connection) -> None:
    for statement in _STATEMENTS:
        database.execute(statement)


def write_runs(database: sqlite3.Connection, runs: Iterable[RunRow]) -> None:
    database.executemany("INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?)", map(_with_checksum, runs))


def write_pages(database: sqlite3.Connection, pages: Iterable[PageRow]) -> None:
    database.executemany("INSERT OR REPLACE INTO pages VALUES (?, ?, ?, ?, ?, ?)", map(_with_checksum, pages))


def is_sound(row: Sequence[Any]) -> bool:
    return _checksum(row[:-1]) == row[-1]


def _with_checksum(row: RunRow | PageRow) -> tuple[Any, ...]:
    return (*row, _checksum(row))


def _checksum(values: Sequence[Any]) -> int:
    checksum = 0
    for value in values:
        checksum = zlib.crc32(value if isinstance(value, bytes) else f"{value!a},".encode(), checksum)
    return checksum
