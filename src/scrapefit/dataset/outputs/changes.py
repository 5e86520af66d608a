"""The output of `track`: the history so far, and then this run's changes."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from scrapefit.dataset.batches.dataset import BatchedDataset
from scrapefit.dataset.outputs.csv import add_to_csv
from scrapefit.dataset.outputs.destination import Destination
from scrapefit.dataset.outputs.parquet_copy import copy_with_more_rows
from scrapefit.dataset.steps.track import Tracked
from scrapefit.dataset.tracking.compare import cell_texts
from scrapefit.dataset.tracking.header import CHANGES_FILE, Header, read_header, reading
from scrapefit.dataset.typing.arrow import TEXT
from scrapefit.job.job import DatasetSettings

_CSV_FILE = "changes.csv"
_ROW_GROUP = 100_000  # of the earlier history, no more than this is in memory


def write_changes(dataset: BatchedDataset, settings: DatasetSettings, destination: Destination) -> list[Path]:
    if not isinstance(dataset, Tracked):
        return []
    parquet, csv = destination.drafts / CHANGES_FILE, destination.drafts / _CSV_FILE
    earlier = read_header(destination.folder)
    latest = pa.Table.from_pandas(dataset.changes, preserve_index=False).replace_schema_metadata()

    # Text is slow to make, so the earlier CSV is copied, unless somebody has saved or removed it since.
    if earlier and earlier.csv_identity == _identity(destination.folder / _CSV_FILE):
        shutil.copyfile(destination.folder / _CSV_FILE, csv)
        unwritten = iter([latest])
    else:
        unwritten = _whole_history(destination.folder, latest)
    with csv.open("ab") as file:
        for table in unwritten:
            add_to_csv(table.to_pandas(), file)

    header = Header(keys=settings.track, last_run=dataset.started, csv_identity=_identity(csv))
    _write_parquet(destination.folder, latest.replace_schema_metadata(header.as_metadata()), parquet)
    return [parquet, csv]


def _write_parquet(folder: Path, latest: Any, path: Path) -> None:
    """The earlier history is decoded only if a key's type has changed, so a year of it costs no more than its copy."""
    earlier = folder / CHANGES_FILE
    if earlier.exists() and pq.read_schema(earlier).equals(latest.schema):
        copy_with_more_rows(earlier, latest, path)
        return
    with pq.ParquetWriter(path, latest.schema, compression="zstd") as writer:
        for table in _whole_history(folder, latest):
            writer.write_table(table)


def _whole_history(folder: Path, latest: Any) -> Iterator[Any]:
    if (folder / CHANGES_FILE).exists():
        with reading(folder), pq.ParquetFile(folder / CHANGES_FILE) as file:
            for batch in file.iter_batches(_ROW_GROUP):
                yield _with_types(batch, latest.schema)
    yield latest


def _with_types(batch: Any, schema: Any) -> Any:
    """A key's type may have widened since, even to text."""
    columns = []
    for field in schema:
        values = batch[field.name]
        has_become_text = field.type == TEXT and values.type != TEXT
        columns.append(cell_texts(values.to_pandas()) if has_become_text else values.cast(field.type))
    return pa.table(columns, schema=schema)


def _identity(path: Path) -> str:
    """It changes when the file is written to, but not when it is renamed."""
    if not path.exists():
        return ""
    stat = path.stat()
    return f"{stat.st_size} {stat.st_mtime_ns}"
