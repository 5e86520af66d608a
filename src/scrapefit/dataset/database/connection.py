"""From the job's URL to one transaction. No message that leaves here holds the password."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import sqlalchemy as sa

from scrapefit.errors import DataError, JobError, UsageError
from scrapefit.job.job import Database
from scrapefit.job.templates import HOLE

_CONNECT_SECONDS = "15"
_SECRET_PARAMETER = re.compile("pass|pwd|secret|token", re.IGNORECASE)


@contextmanager
def transaction(database: Database, job_folder: Path) -> Iterator[sa.Connection]:
    url = _with_defaults(_parsed(database.url), job_folder)
    try:
        engine = sa.create_engine(url, poolclass=sa.NullPool, hide_parameters=True)
    except (ImportError, sa.exc.NoSuchModuleError) as error:
        cause = f"there is no driver for {url.drivername!r} ({error})"
        raise UsageError(f"dataset.database.url: {cause}. Check its spelling, or install one.") from None
    except (sa.exc.ArgumentError, ValueError):
        raise _malformed() from None
    try:
        with engine.begin() as connection:
            if engine.name == "sqlite":  # its driver would leave CREATE and DROP outside the transaction
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
    except sa.exc.SQLAlchemyError as error:
        cause = _without_password(" ".join(str(getattr(error, "orig", error)).split()), url).rstrip(".")
        raise DataError(
            f"dataset.database: cannot write the table {database.table!r}: {cause}. "
            "The table and the dataset are as they were."
        ) from None  # a traceback would show the driver's own words


def _parsed(template: str) -> sa.URL:
    def filled(hole: re.Match[str]) -> str:
        if not hole["secret"]:
            return hole[0]
        if not (value := os.environ.get(hole["secret"])):
            raise JobError(f"dataset.database.url reads {hole[0]}, but that environment variable is not set.")
        before, after = template[: hole.start()], template[hole.end() :]
        is_in_login = "://" in before and "@" in after
        return quote(value, safe="") if is_in_login or before.endswith("=") else value

    try:
        url = sa.make_url(HOLE.sub(filled, template))
    except (sa.exc.ArgumentError, ValueError):
        raise _malformed() from None
    # With a bare @ in it, the rest of a password is taken for the host or the database, which messages name.
    if url.host and "@" in f"{url.host}{url.database}{list(url.query)}":
        raise _malformed()
    return url


def _malformed() -> JobError:
    return JobError(
        "dataset.database.url: write it as postgresql://USER:${PASSWORD}@HOST/NAME or sqlite:///FILE. "
        "In a password that is written out, @ is %40."
    )


def _with_defaults(url: sa.URL, job_folder: Path) -> sa.URL:
    if url.drivername in ("postgres", "postgresql"):
        url = url.set(drivername="postgresql+psycopg", query={"connect_timeout": _CONNECT_SECONDS, **url.query})
    if url.get_backend_name() == "sqlite" and "uri" not in url.query:
        if not url.database or url.database == ":memory:":
            raise _malformed()
        url = url.set(database=str(job_folder / url.database))
    return url


def _without_password(message: str, url: sa.URL) -> str:
    in_query = (
        value for name, values in url.normalized_query.items() if _SECRET_PARAMETER.search(name) for value in values
    )
    for password in filter(None, [url.password, *in_query]):
        message = message.replace(password, "***").replace(quote(password, safe=""), "***")
    return message
