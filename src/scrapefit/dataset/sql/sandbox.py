"""A DuckDB that can reach nothing but the table that it is given."""

import json
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import duckdb

from scrapefit.errors import DataError, JobError

TABLE = "dataset"
MAX_SECONDS = 60
LEAST_MEMORY = 10**9  # bytes
_MEMORY_PER_BYTE = 4  # of a table that is too large for that
_BATCH_ROWS = 8192

_CONFINED: dict[str, Any] = {
    "enable_external_access": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "allow_persistent_secrets": False,
    "temp_directory": "",  # so that it spills to no file
    # A query can read the settings, and these would come from the environment.
    "http_proxy": "none",
    "secret_directory": "none",
    "threads": 1,  # so that the order of rows, and the rounding of sums, are the same in every run
}
# A PIVOT is several statements to DuckDB, since it must first find the new columns.
_QUERIES = (duckdb.StatementType.SELECT, duckdb.StatementType.MULTI)
_NOT_A_QUERY = f"dataset.sql: write one query, such as SELECT * FROM {TABLE} ORDER BY price. Use WITH for its steps."


def check_query(query: str) -> None:
    """What can be known without the rows, and so before anything is fetched."""
    with _connection(LEAST_MEMORY) as database:
        try:
            statements = database.extract_statements(query)
        except duckdb.Error as error:
            raise JobError(f"dataset.sql: {error}") from None
    if len(statements) != 1 or statements[0].type not in _QUERIES:
        raise JobError(_NOT_A_QUERY)


def run_query(query: str, table: Any) -> Any:
    """From one Arrow table to another."""
    check_query(query)
    memory = max(LEAST_MEMORY, _MEMORY_PER_BYTE * table.nbytes)
    too_large = DataError(
        f"dataset.sql: the query needs more than {memory / 1e9:.2g} GB of memory, the limit. "
        "Look for a join without a condition, or leave out rows and columns first, with `where` and `drop`."
    )
    with _connection(memory) as database, _time_limit(database) as timed_out:
        try:
            database.register(TABLE, table)
            result = _result(database.sql(query), most_bytes=memory)
        except (duckdb.Error, OSError) as error:  # Arrow reports a later batch's error as an OSError
            if timed_out.is_set():
                raise DataError(f"dataset.sql: the query ran for more than {MAX_SECONDS} s, the limit.") from None
            raise too_large if "Out of Memory" in str(error) else DataError(f"dataset.sql: {error}") from None
        except MemoryError:
            raise too_large from None
    return result


def syntax_tree(query: str) -> Any:
    """None for a PIVOT that does not list its new columns, of which DuckDB gives no tree."""
    with _connection(LEAST_MEMORY) as database:
        [(serialized,)] = database.execute("SELECT json_serialize_sql(?)", [query]).fetchall()
    parsed = json.loads(serialized)
    return None if parsed["error"] else parsed["statements"][0]["node"]


@contextmanager
def _connection(memory: int) -> Iterator[duckdb.DuckDBPyConnection]:
    with closing(duckdb.connect(config={**_CONFINED, "memory_limit": f"{memory}B"})) as database:
        database.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
        # Without external access, it could still write a file named as its database is.
        database.execute("SET disabled_filesystems = 'LocalFileSystem'; SET lock_configuration = true")
        yield database


@contextmanager
def _time_limit(database: duckdb.DuckDBPyConnection) -> Iterator[threading.Event]:
    """Yields an event that is set once the time is up."""
    timed_out, finished = threading.Event(), threading.Event()

    def watch() -> None:
        if not finished.wait(MAX_SECONDS):
            timed_out.set()
        while not finished.wait(0.05):  # an interrupt between two statements is lost
            database.interrupt()

    watcher = threading.Thread(target=watch, name="scrapefit-sql")
    watcher.start()
    try:
        yield timed_out
    finally:
        finished.set()
        watcher.join()


def _result(relation: duckdb.DuckDBPyRelation | None, *, most_bytes: int) -> Any:
    """Batch by batch, since DuckDB's own limit does not count the rows that it has handed over."""
    import pyarrow as pa  # `check_query` runs before the crawl, which is quicker without it

    if relation is None:
        raise DataError(_NOT_A_QUERY)
    reader = relation.to_arrow_reader(_BATCH_ROWS)
    batches, size = [], 0
    for batch in reader:
        batches.append(batch)
        size += batch.nbytes
        if size > most_bytes:
            raise MemoryError
    return pa.Table.from_batches(batches, reader.schema)
