"""The output `formats`: the dataset as one file of each format."""

import logging
from collections.abc import Callable, Iterable
from pathlib import Path

from scrapefit.dataset.batches.dataset import BatchedDataset
from scrapefit.dataset.outputs.csv import write_csv
from scrapefit.dataset.outputs.destination import Destination
from scrapefit.dataset.outputs.jsonl import write_jsonl
from scrapefit.dataset.outputs.parquet import write_parquet
from scrapefit.dataset.outputs.sqlite import write_sqlite
from scrapefit.dataset.outputs.xlsx import write_xlsx
from scrapefit.extract.threads import map_columns
from scrapefit.job.job import DatasetSettings, Format

logger = logging.getLogger(__name__)

WRITERS: dict[Format, Callable[[BatchedDataset, Path], None]] = {
    "parquet": write_parquet,
    "csv": write_csv,
    "jsonl": write_jsonl,
    "xlsx": write_xlsx,
    "sqlite": write_sqlite,
}


def write_files(dataset: BatchedDataset, settings: DatasetSettings, destination: Destination) -> list[Path]:
    return write_formats(dataset, destination.drafts / "dataset", settings.formats)


def write_formats(dataset: BatchedDataset, stem: Path, formats: Iterable[Format] = ()) -> list[Path]:
    """Parquet is always one of them: it is the record that later runs read."""
    wanted: list[Format] = ["parquet", *formats]
    paths = {name: stem.with_name(f"{stem.name}.{name}") for name in wanted}

    def write(name: Format) -> None:
        logger.info("Writing %d rows to %s", dataset.row_count, paths[name].name)
        WRITERS[name](dataset, paths[name])

    map_columns(write, paths, rows=dataset.row_count)  # Arrow writes them side by side
    return list(paths.values())
