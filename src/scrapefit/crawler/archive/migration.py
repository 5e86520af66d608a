"""From format 1, which had no checksums, and kept a password that stood in an address."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import suppress

import zstandard

from scrapefit.crawler.archive.record import Record
from scrapefit.crawler.archive.tables import PageRow, RunRow, create_tables, write_pages, write_runs
from scrapefit.crawler.request import Request
from scrapefit.crawler.secrets import Secrets
from scrapefit.page.links import absolute

_NO_SECRETS = Secrets({})
_KNOWN_VARIANTS = ("", "aside")  # those of plain pages and of sitemaps; the others cannot be told from their keys


def migrate(database: sqlite3.Connection) -> None:
    """Within the caller's transaction, so that a kill leaves the old format whole."""
    database.execute("PRAGMA secure_delete = ON")
    database.execute("DROP INDEX pages_by_run")
    database.execute("ALTER TABLE runs RENAME TO old_runs")
    database.execute("ALTER TABLE pages RENAME TO old_pages")
    create_tables(database)
    write_runs(database, [RunRow(*row) for row in database.execute("SELECT * FROM old_runs")])
    write_pages(database, _pages(database))
    database.execute("DROP TABLE old_pages")
    database.execute("DROP TABLE old_runs")


def _pages(database: sqlite3.Connection) -> Iterator[PageRow]:
    started = dict(database.execute("SELECT id, started FROM old_runs"))
    for row in database.execute("SELECT * FROM old_pages"):
        page = PageRow(*row)
        with suppress(ValueError, KeyError, zstandard.ZstdError):  # it is damaged, so it will be fetched again
            yield _migrated(page, started.get(page.run, time.time())) if page.status == 200 else page


def _migrated(page: PageRow, started: float) -> PageRow:
    record, key = page.record, page.key
    payload, fetched_at = record.payload(_NO_SECRETS), record.fact("fetched_at") or started
    secrets = Secrets.in_addresses([payload.url])
    if secrets and record.fact("echoes"):  # their places in the body must not move
        record = record.with_facts(url=secrets.hide(payload.url), link=secrets.hide(payload.link_header))
    elif secrets:
        record = Record.of(payload, secrets, record.fact("validators"))
    for variant in _KNOWN_VARIANTS:
        if Request(payload.url, variant=variant).key(_NO_SECRETS) == key and "${" not in payload.url:
            key = Request(absolute(payload.url, ""), variant=variant).key(secrets)
    return PageRow(key, page.run, *record.with_facts(fetched_at=fetched_at))
