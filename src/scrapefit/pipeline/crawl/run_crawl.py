"""A job's pages to a checked dataset."""

import os
import threading
import time
import warnings
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scrapefit.crawler.archive import Archive
from scrapefit.crawler.engine import crawl_pages
from scrapefit.crawler.options import CrawlOptions
from scrapefit.errors import CrawlError, DataWarning, UsageError
from scrapefit.job.job import Job
from scrapefit.job.load import JobSource, load_job
from scrapefit.pipeline.folder import claimed

if TYPE_CHECKING:
    import pandas as pd

    from scrapefit.pipeline.crawl.finish import Crawled

ARCHIVE = "archive.sqlite"
_PAGES_BEFORE_IMPORT = 500

Folder = str | os.PathLike[str] | None


def crawl(
    job: JobSource,
    out: Folder = None,
    *,
    offline: bool = False,
    fresh: bool = False,
    limit: int | None = None,
    workers: int | None = None,
    scheduler: Any = None,
) -> "pd.DataFrame":
    """The job's dataset. With `out`, it is also written there, beside an archive from which a crawl can resume.

    `scheduler` is the address of a Dask scheduler, or a `distributed.Client`.
    """
    options = CrawlOptions(offline=offline, fresh=fresh, limit=limit, workers=workers, scheduler=scheduler)
    crawled = accepted(run_crawl(load_job(job), out, options))
    from scrapefit.pipeline.inputs.frames import hand_out  # only now: pandas is slow to import

    return hand_out(crawled.dataset)


def accepted(crawled: "Crawled") -> "Crawled":
    """For a library call: a failed run raises, and anything else worth knowing is a warning."""
    if crawled.complaint:
        raise CrawlError(crawled.complaint)
    notes = list(crawled.summary["notes"])
    if problems := crawled.summary["problems"]:
        first = problems[0]
        notes.append(f"{len(problems):,} of the pages could not be had, such as {first['url']} ({first['cause']}).")
    for note in notes:
        warnings.warn(note, DataWarning, stacklevel=3)
    return crawled


def run_crawl(job: Job, out: Folder, options: CrawlOptions) -> "Crawled":
    began = time.perf_counter()
    folder = None if out is None else Path(out)
    if options.offline and options.fresh:
        raise UsageError("--offline reads the archive and --fresh fetches anew; choose one.")
    reads_the_web = any(address.startswith(("http", "$")) for address in job.addresses)
    if options.offline and reads_the_web and not (folder and (folder / ARCHIVE).exists()):
        raise UsageError(
            f"There is no archive in {folder or 'a folder'} to read offline. Run the job once without --offline."
        )
    with ExitStack() as held:
        archive = None
        if folder:
            held.enter_context(claimed(folder))
            archive = held.enter_context(closing(Archive(folder / ARCHIVE)))
        result = crawl_pages(job, replace(options, progress=_importing_meanwhile(options.progress)), archive)
        from scrapefit.pipeline.crawl.finish import finish

        crawled = finish(job, result, folder, began=began, preview=options.is_partial)
        if archive and not result.failures and not options.offline and not options.is_partial:
            archive.complete()
        return crawled


def _importing_meanwhile(progress: Callable[[int, int], None] | None) -> Callable[[int, int], None]:
    """pandas takes half a second to import. That waits until any workers have started, but not until the end."""
    importer = threading.Thread(target=import_module, args=("scrapefit.pipeline.crawl.finish",))

    def report(settled: int, known: int) -> None:
        if settled > _PAGES_BEFORE_IMPORT and importer.ident is None:
            importer.start()
        if progress:
            progress(settled, known)

    return report
