"""Reading and writing the archive. A damaged page counts as one that is not there, so it is fetched again."""

import logging
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from scrapefit.crawler.archive.migration import migrate
from scrapefit.crawler.archive.record import Record
from scrapefit.crawler.archive.tables import (
    FORMAT_VERSION,
    PageRow,
    RunRow,
    create_tables,
    is_sound,
    write_pages,
    write_runs,
)
from scrapefit.errors import CrawlError

logger = logging.getLogger(__name__)

RESUME_SECONDS = 12 * 3600

_DAMAGED = "its copy in the archive is damaged; run the job without --offline to fetch it again"


class Archive:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._section = ""
        self.started = time.time()
        self._run: RunRow | None = None
        self._only_run: int | None = None
        self._unwritten: list[PageRow] = []
        self._has_met_damage = False
        with self._translated():
            self._database = _open(path)
        self.is_empty = not list(self._query("SELECT 1 FROM pages LIMIT 1")) and not self._has_met_damage

    def begin(self, job: str, *, fresh: bool) -> set[str]:
        """Start a run, or take up the last. Returns the keys of the pages that it already has."""
        if self._run:  # it is a section, of a run that has begun
            return self._keys_in(self._run)
        if list(self._query("PRAGMA integrity_check(1)")) != [("ok",)]:
            self._rebuild()
        last = self._find_run("SELECT * FROM runs ORDER BY id DESC LIMIT 1")
        if last and not (fresh or last.complete) and last.job == job and self.started - last.started < RESUME_SECONDS:
            self._run, self.started = last, last.started
            return self._keys_in(last)
        with self._translated(), self._database:
            used = "SELECT MAX(id) AS id FROM runs UNION SELECT MAX(run) FROM pages"  # a damaged run may be gone
            (highest,) = self._database.execute(f"SELECT COALESCE(MAX(id), 0) FROM ({used})").fetchone()
            self._run = RunRow(id=highest + 1, job=job, started=self.started, complete=0)
            write_runs(self._database, [self._run])
        return set()

    def section(self, name: str) -> "Archive":
        """The same run, for one page block on its own thread. Its pages are kept apart from the other blocks'."""
        section = Archive(self.path)
        section._section, section._run, section.started = name, self._run, self.started
        return section

    def look_back(self, *, only_its_pages: bool = False) -> None:
        """Stand in the time of the last run that got any page, to read it again."""
        page = next((PageRow(*row) for row in self._rows("SELECT * FROM pages ORDER BY run DESC LIMIT 1")), None)
        run_id = page.run if page else None
        run = self._find_run("SELECT * FROM runs WHERE id = COALESCE(?, id) ORDER BY id DESC LIMIT 1", run_id)
        if self._has_met_damage or (run_id is not None and run is None):
            raise CrawlError(f"The archive {self.path} is damaged. Run the job without --offline to mend it.")
        if run:
            self.started = run.started
            self._only_run = run.id if only_its_pages else None

    def last_complete_start(self) -> float:
        """When the last run that came to its end began, or 0."""
        run = self._find_run("SELECT * FROM runs WHERE complete ORDER BY id DESC LIMIT 1")
        return run.started if run else 0

    def get(self, key: str) -> Record | None:
        page = self._page(key)
        return page.record if page else None

    def status(self, key: str) -> tuple[int | None, str | None]:
        """The page's status and, if it was not had, the cause. A barred page has the status 0."""
        self._has_met_damage = False
        if (page := self._page(key)) is None or self._only_run not in (None, page.run):
            return None, _DAMAGED if self._has_met_damage else None
        return page.status, None if page.status == 200 else page.record.fact("cause")

    def put(self, key: str, record: Record) -> None:
        if self._run or self._page(key) is None:  # a preview only fills gaps
            self._unwritten.append(PageRow(self._stored_key(key), self._run.id if self._run else None, *record))

    def commit(self) -> None:
        if self._unwritten:
            pages, self._unwritten = self._unwritten, []
            with self._translated(), self._database:
                write_pages(self._database, pages)

    def complete(self) -> None:
        """Nothing is left to resume."""
        if self._run:
            with self._translated(), self._database:
                write_runs(self._database, [self._run._replace(complete=1)])

    def close(self) -> None:
        self._database.close()

    def _find_run(self, query: str, *parameters: Any) -> RunRow | None:
        return next((RunRow(*row) for row in self._rows(query, *parameters)), None)

    def _keys_in(self, run: RunRow) -> set[str]:
        stored = (str(key).rpartition("/") for (key,) in self._query("SELECT key FROM pages WHERE run = ?", run.id))
        pages = ((key, self._page(key)) for section, _, key in stored if section == self._section)
        return {key for key, page in pages if page and page.status == 200 and page.run == run.id}

    def _stored_key(self, key: str) -> str:
        return f"{self._section}/{key}" if self._section else key

    def _page(self, key: str) -> PageRow | None:
        key = self._stored_key(key)
        pages = map(PageRow._make, self._rows("SELECT * FROM pages WHERE key = ?", key))
        return next((page for page in pages if page.key == key), None)  # a damaged index may lead to another

    def _rows(self, query: str, *parameters: Any) -> Iterator[tuple[Any, ...]]:
        """Those that are sound, without their checksums."""
        for row in self._query(query, *parameters):
            if is_sound(row):
                yield row[:-1]
            else:
                self._note_damage()

    def _query(self, query: str, *parameters: Any) -> Iterator[tuple[Any, ...]]:
        with self._translated():
            try:
                yield from self._database.execute(query, parameters)
            except sqlite3.DatabaseError as error:
                if _code(error) not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_TOOBIG):
                    raise
                self._note_damage()

    def _note_damage(self) -> None:
        logger.info("Passed over a damaged part of %s", self.path)
        self._has_met_damage = True

    def _rebuild(self) -> None:
        """SQLite cannot mend its own trees, so what can still be read moves to a new file."""
        logger.info("Rebuilding the damaged archive %s", self.path)
        draft = self.path.with_name(f"{self.path.name}.mended")
        draft.unlink(missing_ok=True)
        with self._translated(), closing(_open(draft)) as mended, mended:
            for order in ("DESC", "ASC"):  # a scan stops at the damage, so it is approached from both ends
                write_runs(mended, map(RunRow._make, self._rows(f"SELECT * FROM runs ORDER BY rowid {order}")))
                write_pages(mended, map(PageRow._make, self._rows(f"SELECT * FROM pages ORDER BY rowid {order}")))
        self._database.close()
        draft.replace(self.path)
        self._database = _open(self.path)

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            if isinstance(error, sqlite3.OperationalError) and _code(error) != sqlite3.SQLITE_ERROR:
                advice = "What was archived is safe; make room and run the job again to resume."
                raise CrawlError(f"Cannot use the archive {self.path}: {error}. {advice}") from error
            advice = "Move it away to start afresh."
            raise CrawlError(f"{self.path} is not a readable archive ({error}). {advice}") from error


def _open(path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(path)
    database.text_factory = lambda text: text.decode(errors="replace")  # damaged text is for the checksum to find
    try:
        _bring_up_to_date(database, path)
    except BaseException:
        database.close()
        raise
    return database


def _bring_up_to_date(database: sqlite3.Connection, path: Path) -> None:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > FORMAT_VERSION:
        raise CrawlError(f"{path} is in format {version}, from a newer scrapefit; upgrade to open it.")
    database.executescript("PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
    if version < FORMAT_VERSION:
        with database:
            database.execute("BEGIN IMMEDIATE")
            if version == 1:
                migrate(database)
            else:
                create_tables(database)


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF  # the rest only refines it
