"""Where a good run's dataset goes. Each output reads the job's settings, and does nothing unless they ask for it."""

from collections.abc import Callable
from pathlib import Path

from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.outputs.files import write_files
from scrapefit.job.job import DatasetSettings

# The path is a folder of drafts, which replace the run's files together. An output returns those that it wrote.
Output = Callable[[Dataset, DatasetSettings, Path], list[Path]]

OUTPUTS: list[Output] = [
    write_files,
]


def write_outputs(dataset: Dataset, settings: DatasetSettings, folder: Path) -> list[Path]:
    return [path for output in OUTPUTS for path in output(dataset, settings, folder)]
