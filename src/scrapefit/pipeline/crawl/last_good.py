"""What the next run must know of the last one that passed. `crawl.json` keeps it, through any runs that fail."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from scrapefit.job.job import Job

SUMMARY_FILE = "crawl.json"

# An edit to any of these is no reason for there to be fewer rows.
_KEYS_THAT_CHOOSE_NO_ROWS = frozenset(
    {"http", "headers", "login", "expect", "fields", "types", "locale", "encoding", "engine"}
    | {"dataset.rename", "dataset.drop", "dataset.append", "dataset.formats"}
    | {"dataset.track", "dataset.database"}
)
# Nor is an edit to any of these a reason for there to be other columns.
_KEYS_THAT_MAKE_NO_COLUMNS = frozenset({"http", "headers", "login", "expect", "dataset.formats", "dataset.database"})


class LastGood(NamedTuple):
    job: str  # its fingerprint
    rows: int  # of that run alone
    files: Sequence[str] = ()
    has_history: bool | None = None  # None where it was not recorded
    rules: str | None = None  # the fingerprint of what made its columns

    @classmethod
    def of(cls, job: Job, *, rows: int, files: Sequence[Path]) -> "LastGood":
        return cls(
            job=_fingerprint(job),
            rows=rows,
            files=[path.name for path in files],
            has_history=job.dataset.keeps_history,
            rules=job.fingerprint(leaving_out=_KEYS_THAT_MAKE_NO_COLUMNS),
        )

    def has_rules_of(self, job: Job) -> bool:
        return self.rules == job.fingerprint(leaving_out=_KEYS_THAT_MAKE_NO_COLUMNS)

    def rows_for(self, job: Job) -> int | None:
        """The count that `expect.shrink` compares with, unless the job now asks for other rows."""
        return self.rows if self.job in (_fingerprint(job), job.fingerprint()) else None  # 0.1.0 stored the latter


def read_last_good(folder: Path) -> LastGood | None:
    try:
        stored: dict[str, Any] = json.loads((folder / SUMMARY_FILE).read_text(encoding="utf-8"))["last_good"]
        return LastGood(**{key: stored[key] for key in LastGood._fields if key in stored})
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _fingerprint(job: Job) -> str:
    return job.fingerprint(leaving_out=_KEYS_THAT_CHOOSE_NO_ROWS)
