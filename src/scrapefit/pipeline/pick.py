"""The picker, from a page or a job to a server that is ready to run."""

import secrets
from pathlib import Path
from typing import Any, NamedTuple

from scrapefit.author.drafting.draft import Draft
from scrapefit.author.drafting.first_job import address_in_a_job, first_draft
from scrapefit.author.picker.job_file import JobFile
from scrapefit.author.picker.pages import OpenPage
from scrapefit.author.picker.picker import Picker
from scrapefit.author.picker.server import create_app
from scrapefit.crawler.urls import origin_of, without_login
from scrapefit.errors import PageError, UsageError
from scrapefit.job.loading.yaml_file import YamlFile
from scrapefit.local_server import listen

DEFAULT_JOB = Path("job.yaml")


class Serving(NamedTuple):
    server: Any  # waitress's, which has `run` and `close`
    address: str  # with the token


def open_picker(source: str | None, *, render: bool = False, job: Path | None = None) -> Picker:
    """From the job in the file, if there is one, and else from a draft. Nothing is fetched until it is shown."""
    if source and render and not origin_of(source):
        raise UsageError("Only a web address can be rendered.")
    if source and origin_of(source) and without_login(source) != source:
        raise UsageError("That would save a password. Write the address in a job, with ${NAME} for it, and give --job.")
    if source:
        source = address_in_a_job(source if origin_of(source) else Path(source).expanduser().resolve().as_uri())
    if job and job.exists():
        text = YamlFile(job).text
        file = JobFile(job, text, on_disk=text)
    elif source:
        file = JobFile(job or DEFAULT_JOB, Draft.of({"url": source}).text(), on_disk=None)
    else:
        raise UsageError("Give a page's address or path, or --job with a job that exists.")
    is_new = not file.is_saved
    if render and not file.job.render:
        file.set(("render",), True)
        file.check()
    return Picker(file, source=source, start=_add_the_draft if is_new else None)


def serve_picker(picker: Picker, port: int = 0) -> Serving:
    token = secrets.token_urlsafe(24)
    server, address = listen(create_app(picker, token), port)
    return Serving(server, f"{address}?token={token}")


def _add_the_draft(file: JobFile, page: OpenPage) -> None:
    """Without `init`'s comments, whose counts and samples the first click would outdate."""
    try:
        draft = first_draft([page.payload], {}, render=bool(file.job.render))
    except PageError:
        return  # there is still the page to click on
    for key, value in draft.settings().items():
        if key not in ("url", "render"):
            file.set((key,), value)
