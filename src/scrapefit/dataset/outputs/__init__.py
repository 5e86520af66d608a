"""Where a good run's dataset goes. Each output reads the job's settings, and does nothing unless they ask for it."""

from collections.abc import Callable
from pathlib import Path

from scrapefit.dataset.batches.dataset import BatchedDataset
from scrapefit.dataset.outputs.changes import write_changes
from scrapefit.dataset.outputs.destination import Destination
from scrapefit.dataset.outputs.files import write_files
from scrapefit.job.job import DatasetSettings

# An output returns the drafts that it wrote.
Output = Callable[[BatchedDataset, DatasetSettings, Destination], list[Path]]

OUTPUTS: list[Output] = [
    write_files,
    write_changes,
]


def write_outputs(dataset: BatchedDataset, settings: DatasetSettings, destination: Destination) -> list[Path]:
    return [path for output in OUTPUTS for path in output(dataset, settings, destination)]
