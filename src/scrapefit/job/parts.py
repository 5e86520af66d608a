"""A job taken apart into plain jobs, one for each page block, which is all that the crawler and fixtures know."""

import re
from typing import NamedTuple
from urllib.parse import quote

from scrapefit.job.combining import Join
from scrapefit.job.job import Expect, Job
from scrapefit.job.pages import PageBlock


class Part(NamedTuple):
    key: tuple[str, ...]  # its place in the job: () for the top block, ("sources", "north"), ("join", "2")
    block: PageBlock  # as written, with its `rename` or `on`
    job: Job
    folder: str = ""  # its place in the archive, and among the fixtures

    @property
    def name(self) -> str:
        return ".".join(self.key)

    def named(self, message: str) -> str:
        return f"{self.name}: {message}" if self.key else message


def parts_of(job: Job) -> list[Part]:
    """Our own blocks in order, then those to join."""
    if not (job.sources or job.join):
        return [Part((), job, job)]
    parts = [] if job.sources else [Part((), job, _alone(job, job))]
    for name, source in job.sources.items():
        safe_name = re.sub(r"[^\w-]", lambda sign: quote(sign[0], safe="").replace(".", "%2E"), name)
        parts.append(Part(("sources", name), source, _alone(job, source), folder=f"sources/{safe_name}"))
    for number, join in enumerate(job.join, 1):
        key = ("join", str(number)) if len(job.join) > 1 else ("join",)
        parts.append(Part(key, join, _alone(job, join), folder=f"join/{number}"))
    return parts


def _alone(job: Job, block: PageBlock) -> Job:
    keys = {name: getattr(block, name) for name in PageBlock.model_fields}
    if isinstance(block, Join):
        # `unique` and the gates speak of our rows. Under `track`, a lost page of theirs would pass for a change.
        keys["dataset"] = job.dataset.model_copy(update={"unique": ()})
        keys["expect"] = Expect(failed=None if job.dataset.track else job.expect.failed, empty=job.expect.empty)
    return job.model_copy(update={**keys, "sources": {}, "join": ()})
