"""What changed, from the history that `dataset.track` keeps."""

from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from scrapefit.dataset.steps.continued import run_stamp
from scrapefit.dataset.tracking.header import CHANGES_FILE, read_header, reading
from scrapefit.errors import DataError, UsageError
from scrapefit.pipeline.folder import read_whole


class Changes(NamedTuple):
    frame: pd.DataFrame
    keys: list[str]
    last_run: datetime


def read_changes(folder: Path, *, since: datetime | None = None) -> Changes:
    """Those of the last good run, or of all runs from `since` on. A time without a zone is this machine's."""
    return read_whole(folder, lambda: _read(folder, since))


def _read(folder: Path, since: datetime | None) -> Changes:
    if not (folder / CHANGES_FILE).exists():
        raise UsageError(f"There is no history in {folder}. A job keeps one if it has `track` under `dataset`.")
    if (header := read_header(folder)) is None:
        raise DataError(f"{folder / CHANGES_FILE} is damaged, or is not scrapefit's.")
    last_run = run_stamp(header.last_run)
    wanted = ("_at", "==", last_run) if since is None else ("_at", ">=", since.astimezone(UTC))
    with reading(folder):
        frame = pd.read_parquet(folder / CHANGES_FILE, filters=[wanted])
    return Changes(frame, keys=list(header.keys), last_run=last_run.to_pydatetime())
