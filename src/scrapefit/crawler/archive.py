"""The page archive: one SQLite file of compressed pages, and the run that fetched each.

It stores no frontier. To resume, a crawl starts over and reads from here what its run has already fetched, which is
also how `--offline` works; so the two cannot drift apart from a plain run.
"""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from scrapefit.compression import pack, unpack
from scrapefit.crawler.secrets import Secrets
from scrapefit.errors import CrawlError
from scrapefit.page.payload import Payload

FORMAT_VERSION = 1
RESUME_SECONDS = 12 * 3600

_TABLES = f"""
BEGIN;
CREATE TABLE runs (id INTEGER PRIMARY KEY, job TEXT NOT NULL, started REAL NOT NULL, complete INTEGER NOT NULL);
CREATE TABLE pages (key TEXT PRIMARY KEY, run INTEGER, status INTEGER NOT NULL, facts TEXT NOT NULL, body BLOB);
CREATE INDEX pages_by_run ON pages (run, status, key);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class Record(NamedTuple):
    """A page without its secrets. One that was absent or barred has its cause, and no body."""

    status: int
    facts: str
    body: bytes

    @classmethod
    def of(cls, payload: Payload, secrets: Secrets, validators: dict[str, str]) -> "Record":
        body, echoes = secrets.redact(payload.body)
        facts = {
            "url": secrets.hide(payload.url),
            "link": secrets.hide(payload.link_header),
            "content_type": secrets.hide(payload.content_type),
            "echoes": echoes,
            "fetched_at": time.time(),
            "validators": {name: secrets.hide(value) for name, value in validators.items()},
        }
        return cls(200, json.dumps(facts), pack(body))

    @classmethod
    def without_page(cls, status: int, cause: str) -> "Record":
        return cls(status, json.dumps({"cause": cause}), b"")

    @property
    def fetched_at(self) -> float:
        return json.loads(self.facts)["fetched_at"]

    def validators_for(self, url: str, secrets: Secrets) -> dict[str, str]:
        """The headers that ask whether this page has changed, if `url` is where it was."""
        facts = json.loads(self.facts)
        return facts["validators"] if facts.get("url") == secrets.hide(url) else {}

    def payload(self, secrets: Secrets) -> Payload:
        facts = json.loads(self.facts)
        body = secrets.restore(unpack(self.body), facts["echoes"])
        return Payload(body, secrets.reveal(facts["url"]), facts["content_type"], secrets.reveal(facts["link"]))


class Archive:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.started = time.time()
        self._run: int | None = None
        self._only_run: int | None = None
        self._unwritten: list[tuple[str, int | None, int, str, bytes]] = []
        with self._translated():
            self._database = sqlite3.connect(path)
            version = self._database.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT_VERSION:
                raise CrawlError(f"{path} is in format {version}, from a newer scrapefit; upgrade to open it.")
            self._database.executescript(
                "PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL"
            )
            if not version:
                self._database.executescript(_TABLES)
            self.is_empty = not self._database.execute("SELECT 1 FROM pages LIMIT 1").fetchone()

    def begin(self, job: str, *, fresh: bool) -> set[str]:
        """Start a run, or take up the last. Returns the keys of the pages that it already has."""
        with self._translated(), self._database:
            run, last_job, started, complete = self._last_run()
            resumes = not (fresh or complete) and last_job == job and self.started - started < RESUME_SECONDS
            if not resumes:
                self._run = self._database.execute(
                    "INSERT INTO runs VALUES (NULL, ?, ?, 0)", (job, self.started)
                ).lastrowid
                return set()
            self._run, self.started = run, started
            return {
                key for (key,) in self._database.execute("SELECT key FROM pages WHERE run = ? AND status = 200", (run,))
            }

    def look_back(self, *, only_its_pages: bool = False) -> None:
        """Stand in the time of the last run that got any page, to read it again."""
        with self._translated():
            query = "SELECT id, started FROM runs WHERE id = COALESCE((SELECT MAX(run) FROM pages), id) ORDER BY 1 DESC"
            run, self.started = self._database.execute(query).fetchone() or (None, self.started)
        self._only_run = run if only_its_pages else None

    def get(self, key: str) -> Record | None:
        """A page that was stored without a time of its own gets that of its run."""
        query = """
            SELECT status, json_insert(facts, '$.fetched_at', COALESCE(runs.started, :now)), body
            FROM pages LEFT JOIN runs ON runs.id = pages.run WHERE key = :key
        """
        with self._translated():
            row = self._database.execute(query, {"key": key, "now": self.started}).fetchone()
        return row and Record(*row)

    def status(self, key: str) -> tuple[int | None, str | None]:
        """The page's status and, if it was not had, the cause. A barred page has the status 0."""
        query = """
            SELECT status, json_extract(facts, '$.cause') FROM pages WHERE key = :key AND (:run IS NULL OR run = :run)
        """
        with self._translated():
            return self._database.execute(query, {"key": key, "run": self._only_run}).fetchone() or (None, None)

    def put(self, key: str, record: Record) -> None:
        self._unwritten.append((key, self._run, *record))

    def commit(self) -> None:
        if self._unwritten:
            pages, self._unwritten = self._unwritten, []
            with self._translated(), self._database:
                clash = "IGNORE" if self._run is None else "REPLACE"  # a preview only fills gaps
                self._database.executemany(f"INSERT OR {clash} INTO pages VALUES (?, ?, ?, ?, ?)", pages)

    def complete(self) -> None:
        """Nothing is left to resume."""
        with self._translated(), self._database:
            self._database.execute("UPDATE runs SET complete = 1 WHERE id = ?", (self._run,))

    def close(self) -> None:
        self._database.close()

    def _last_run(self) -> tuple[int | None, str, float, bool]:
        return self._database.execute("SELECT * FROM runs ORDER BY id DESC LIMIT 1").fetchone() or (None, "", 0, True)

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            advice = "What was archived is safe; make room and run the job again to resume."
            raise CrawlError(f"Cannot use the archive {self.path}: {error}. {advice}") from error
        except sqlite3.DatabaseError as error:
            raise CrawlError(
                f"{self.path} is not a readable archive ({error}). Move it away to start afresh."
            ) from error
