"""What `changes.parquet` says of itself, in its metadata. It is read before a crawl, so Arrow is imported late."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from scrapefit.errors import DataError

CHANGES_FILE = "changes.parquet"
FORMAT_VERSION = 1

_METADATA_KEY = b"scrapefit.changes"


class Header(NamedTuple):
    keys: Sequence[str]
    last_run: float  # when the last good run began, in seconds since 1970; it may have found no change
    csv_identity: str  # of `changes.csv`, as it was written

    def as_metadata(self) -> dict[bytes, str]:
        return {_METADATA_KEY: json.dumps({"version": FORMAT_VERSION, **self._asdict()})}


def read_header(folder: Path) -> Header | None:
    """None unless the folder has such a file, and `track` wrote it."""
    path = folder / CHANGES_FILE
    if not path.is_file():
        return None
    import pyarrow as pa
    import pyarrow.parquet as pq

    with suppress(pa.ArrowException, OSError, ValueError, LookupError, TypeError):
        stored = json.loads(pq.read_schema(path).metadata[_METADATA_KEY])
        if (version := stored.pop("version")) > FORMAT_VERSION:
            raise DataError(f"{path} is in format {version}, from a newer scrapefit; upgrade to read it.")
        return Header(**stored)
    return None


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    import pyarrow as pa

    try:
        yield
    except (pa.ArrowException, OSError) as error:
        raise DataError(f"Cannot read {folder / CHANGES_FILE}: {error}. Restore it from a backup.") from error
