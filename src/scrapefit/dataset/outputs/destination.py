"""Where an output writes."""

from pathlib import Path
from typing import NamedTuple


class Destination(NamedTuple):
    drafts: Path  # files written here replace the run's together
    folder: Path  # the run's, which still holds the files of the last good one
