"""Whose table it is. The mark is the name of a constraint that always holds, so it comes and goes with the table."""

import hashlib
from pathlib import Path
from typing import NamedTuple

import sqlalchemy as sa

from scrapefit.errors import UsageError
from scrapefit.job.job import Job

_PREFIX = "scrapefit"
_NOT_ABOUT_THE_ROWS = frozenset({"http", "expect", "dataset.database", "dataset.formats"})


class Owner(NamedTuple):
    """A job is known again by any one of these, so that it may be edited or moved."""

    names: tuple[str, ...]

    @classmethod
    def of(cls, job: Job, folder: Path | None) -> "Owner":
        places = [str(path.resolve()) for path in (job.path, folder) if path]
        return cls((job.fingerprint(leaving_out=_NOT_ABOUT_THE_ROWS), *places))

    def mark(self, table: str) -> sa.CheckConstraint:
        return sa.CheckConstraint("1 = 1", name="_".join([_PREFIX, *self._digests(table)]))

    def require_free_or_own(self, connection: sa.Connection, table: str) -> None:
        inspector = sa.inspect(connection)
        if not inspector.has_table(table):
            return
        constraints = inspector.get_check_constraints(table) if table in inspector.get_table_names() else []
        marks = [name.split("_") for each in constraints if (name := each["name"] or "").startswith(f"{_PREFIX}_")]
        if not any(digest in mark for mark in marks for digest in self._digests(table)):
            maker = "another job" if marks else "something other than scrapefit"
            raise UsageError(
                f"dataset.database: the table {table!r} was created by {maker}, so it is left alone. "
                "Choose another `table`, or drop that one yourself."
            )

    def _digests(self, table: str) -> list[str]:
        """With the table's name, so that a copy that the user has made or renamed is theirs."""
        return [hashlib.sha256(repr((table, name)).encode()).hexdigest()[:12] for name in self.names]
