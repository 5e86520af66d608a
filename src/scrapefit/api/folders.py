"""Where a run's files go."""

from pathlib import Path


def default_folder(name: str) -> Path:
    return Path("out") / name
