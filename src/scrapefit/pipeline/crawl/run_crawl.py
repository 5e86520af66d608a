"""A job's pages to a checked dataset."""

import os
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scrapefit import extras
from scrapefit.crawler.archive import Archive
from scrapefit.crawler.options import CrawlOptions
from scrapefit.crawler.parts import crawl_parts
from scrapefit.crawler.result import CrawlResult
from scrapefit.crawler.urls import file_path
from scrapefit.dataset.database import require_database, write_database
from scrapefit.errors import CrawlError, DataWarning, UsageError
from scrapefit.job.job import Job
from scrapefit.job.loading.load import JobSource, load_job
from scrapefit.job.parts import parts_of
from scrapefit.memory import Need
from scrapefit.pipeline.crawl.history import require_history_kept, require_unchanged
from scrapefit.pipeline.folder import Update, updating
from scrapefit.spill import Spill

if TYPE_CHECKING:
    import pandas as pd

    from scrapefit.pipeline.crawl.finish import Crawled

ARCHIVE = "archive.sqlite"
_PAGES_BEFORE_IMPORT = 500
_MODULES_OF_THE_FINISH = ("scrapefit.pipeline.crawl.finish", "babel.dates", "babel.numbers")
TO_RETURN = Need(
    step="The DataFrame",
    copies=1.5,
    advice="`scrapefit crawl` writes the files without one; with `out`, this call has written them too.",
)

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
    session: Any = None,
) -> "pd.DataFrame":
    """The job's dataset. With `out`, it is also written there, beside an archive from which a crawl can resume.

    `scheduler` is the address of a Dask scheduler, or a `distributed.Client`. `session` is a `requests.Session`,
    whose cookies, headers and auth go only to the origins that the job names.
    """
    options = CrawlOptions(
        offline=offline, fresh=fresh, limit=limit, workers=workers, scheduler=scheduler, session=session
    )
    with crawling(load_job(job), out, options) as crawled:
        require_passed(crawled)
    from scrapefit.pipeline.inputs.frames import hand_out  # only now: pandas is slow to import

    return hand_out(crawled.batches.whole(TO_RETURN))


def require_passed(crawled: "Crawled") -> None:
    """For a library call: a failed run raises, and anything else worth knowing is a warning."""
    if crawled.complaint:
        raise CrawlError(crawled.complaint)
    notes = list(crawled.summary["notes"])
    if problems := crawled.summary["problems"]:
        first = problems[0]
        notes.append(f"{len(problems):,} of the pages could not be had, such as {first['url']} ({first['cause']}).")
    for note in notes:
        warnings.warn(note, DataWarning, stacklevel=3)


@contextmanager
def crawling(job: Job, out: Folder, options: CrawlOptions) -> Iterator["Crawled"]:
    """Yields the finished crawl, with its folder still locked, so that a model can join the same update.

    The files take their places when the block ends. An error there, such as a model that cannot be trained, does not
    cost the dataset. After an interrupt or a full disk the folder stays as it was, and the next run resumes.
    """
    folder = None if out is None else Path(out)
    _require_possible(job, folder, options)
    if not options.is_partial:
        require_database(job, folder)
    if folder is None:
        crawled = _crawled(job, options, archive=None, update=None)
        _fill_database(job, crawled, folder)
        yield crawled
        return
    with updating(folder) as update, closing(Archive(folder / ARCHIVE)) as archive:
        if not options.is_partial:
            require_history_kept(job, folder)
        crawled = _crawled(job, replace(options, spill=Spill(folder)), archive=archive, update=update)
        try:
            yield crawled
        except Exception:
            if not update.is_abandoned:
                _commit(job, crawled, archive, update)
            raise
        _commit(job, crawled, archive, update)


def _require_possible(job: Job, folder: Path | None, options: CrawlOptions) -> None:
    if options.offline and options.fresh:
        raise UsageError("--offline reads the archive and --fresh fetches anew; choose one.")
    if job.dataset.sql:
        extras.require("sql", needed_by="`dataset.sql`")
        from scrapefit.dataset.sql.sandbox import check_query

        check_query(job.dataset.sql)
    reads_the_web = any(address.startswith(("http", "$")) for part in parts_of(job) for address in part.job.addresses)
    if options.offline and reads_the_web and not (folder and (folder / ARCHIVE).exists()):
        raise UsageError(
            f"There is no archive in {folder or 'a folder'} to read offline. Run the job once without --offline."
        )


def _crawled(job: Job, options: CrawlOptions, *, archive: Archive | None, update: Update | None) -> "Crawled":
    began = time.perf_counter()
    results = crawl_parts(job, _importing_meanwhile(options), archive)
    if update:
        inputs = [path for result in results for path in _files_read(result)]
        update.protect([*inputs, job.path] if job.path else inputs)
        if options.offline and job.dataset.keeps_history and not options.is_partial:
            require_unchanged(inputs, since=results[0].started)
    from scrapefit.pipeline.crawl.finish import finish

    return finish(job, results, update, options, began=began)


def _files_read(result: CrawlResult) -> list[Path]:
    return [file_path(page.url) for pages in result.pages_by_level for page in pages if page.url.startswith("file:")]


def _fill_database(job: Job, crawled: "Crawled", folder: Path | None) -> None:
    if crawled.summary["ok"] and not crawled.is_preview:
        write_database(crawled.batches, job, folder)


def _commit(job: Job, crawled: "Crawled", archive: Archive, update: Update) -> None:
    # The database goes first, since it may refuse. If the process dies just after, the next good run fills it anew.
    _fill_database(job, crawled, update.folder)
    # Only a run that failed, and lost pages, leaves something to resume. An offline run or a preview has no entry.
    if crawled.summary["ok"] or not crawled.summary["pages"]["failed"]:
        archive.complete()
    update.commit()


def _importing_meanwhile(options: CrawlOptions) -> CrawlOptions:
    """pandas takes half a second to import. That waits until any workers have started, but not until the end."""
    once = threading.Lock()

    def start_import() -> None:
        if once.acquire(blocking=False):
            threading.Thread(target=_import_the_finish).start()

    def report(settled: int, known: int) -> None:
        if settled > _PAGES_BEFORE_IMPORT:
            start_import()
        if options.progress:
            options.progress(settled, known)

    return replace(options, progress=report, on_workers_started=start_import)


def _import_the_finish() -> None:
    for module in _MODULES_OF_THE_FINISH:
        import_module(module)
