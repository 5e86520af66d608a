"""The demo's job, pointed at the running site."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

from scrapefit.atomic import write_text
from scrapefit.demo.site import serving
from scrapefit.job.job import Job
from scrapefit.job.loading.load import load_job


@contextmanager
def demo_job(folder: Path) -> Iterator[Job]:
    """The job is written into the folder, for the user to read."""
    with serving() as address:
        template = (files(__package__) / "job.yaml").read_text(encoding="utf-8")
        write_text(folder / "demo.yaml", template.replace("SITE", address))
        yield load_job(folder / "demo.yaml")
