"""A job's page blocks, crawled side by side as one run.

Each has an engine, cookies, headers and logins of its own, and its own section of the archive. They share only each
host's pace. Blocks that name the same host take turns.
"""

import threading
from collections import Counter
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from dataclasses import replace

from scrapefit.crawler.archive import Archive
from scrapefit.crawler.downloads.stage import downloads_files, require_folder
from scrapefit.crawler.engine import crawl_pages
from scrapefit.crawler.frontier.cache import PageCache
from scrapefit.crawler.http.throttle import Throttles, host_of
from scrapefit.crawler.options import CrawlOptions
from scrapefit.crawler.result import CrawlResult
from scrapefit.crawler.secrets import Secrets
from scrapefit.errors import Error
from scrapefit.job.job import Job
from scrapefit.job.parts import Part, parts_of

_PROGRESS_SECONDS = 0.1
_FILES_FOLDER = "files/"  # has one writer at a time, so it is taken in turns like a host


def crawl_parts(job: Job, options: CrawlOptions, archive: Archive | None = None) -> list[CrawlResult]:
    """One result for each of `parts_of(job)`."""
    if not (job.sources or job.join):
        return [crawl_pages(job, options, archive)]
    parts, secrets = parts_of(job), Secrets.of(job)
    for part in parts:
        require_folder(part.job, options, archive)
    if not options.offline:
        secrets.require_all()
    PageCache(archive, job, options, secrets)  # begins the run that the sections share
    return _SideBySide(parts, replace(options, throttles=Throttles(job.http.rate)), archive).run()


def as_one(results: list[CrawlResult]) -> CrawlResult:
    """The account of the whole run, without its pages."""
    return CrawlResult(
        levels=[],
        problems=[problem for result in results for problem in result.problems],
        counts=sum((result.counts for result in results), Counter()),
        started=min(result.started for result in results),
        is_resumed=any(result.is_resumed for result in results),
    )


class _SideBySide:
    def __init__(self, parts: list[Part], options: CrawlOptions, archive: Archive | None) -> None:
        self._parts, self._options, self._archive = parts, options, archive
        self._turns = {host: threading.Lock() for part in parts for host in _needs(part)}
        self._progress = {part.key: (0, 0) for part in parts}
        self._stop = threading.Event()

    def run(self) -> list[CrawlResult]:
        """An error in one block, or an interrupt, stops the others. What they had archived stays."""
        with ThreadPoolExecutor(len(self._parts), thread_name_prefix="scrapefit-block") as pool:
            try:
                crawls = [pool.submit(self._crawl, part) for part in self._parts]
                running = set(crawls)
                while running:
                    finished, running = wait(running, _PROGRESS_SECONDS, FIRST_EXCEPTION)
                    for crawl in finished:
                        crawl.result()
                    if self._options.progress:
                        self._options.progress(*map(sum, zip(*self._progress.values(), strict=True)))
            finally:
                self._stop.set()
        return [crawl.result() for crawl in crawls]

    def _crawl(self, part: Part) -> CrawlResult:
        def progress(finished: int, known: int) -> None:
            if self._stop.is_set():
                raise CancelledError
            self._progress[part.key] = (finished, known)

        with ExitStack() as held:
            for host in sorted(_needs(part)):  # in one order, so that no two blocks wait for each other
                held.enter_context(self._turns[host])
            progress(0, 0)
            section = held.enter_context(closing(self._archive.section(part.folder))) if self._archive else None
            try:
                return crawl_pages(part.job, replace(self._options, progress=progress), section)
            except Error as error:
                error.args = (part.named(str(error)),)
                raise


def _needs(part: Part) -> set[str]:
    secrets = Secrets.of(part.job)
    hosts = {host_of(secrets.fill(address)) for address in part.job.addresses}
    return hosts | {_FILES_FOLDER} if downloads_files(part.job) else hosts
