"""Which files a crawl's rows ask for, which of them must be fetched, and the `_NAME_file` columns."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from typing import Any

from scrapefit.crawler.archive import Archive, Record
from scrapefit.crawler.downloads.fetcher import NOT_THE_FILE, Download, FileFetcher, saved_file
from scrapefit.crawler.downloads.folder import FilesFolder
from scrapefit.crawler.errors import Disallowed, FetchError
from scrapefit.crawler.frontier.cache import PageCache
from scrapefit.crawler.options import CrawlOptions
from scrapefit.crawler.request import Pairs, Request
from scrapefit.crawler.result import CrawlResult, Problem
from scrapefit.crawler.session import Session
from scrapefit.errors import UsageError
from scrapefit.extract.page_rows import NO_LINK, PageRows, pack_rows, unpack_rows
from scrapefit.job.job import Job
from scrapefit.job.pages import PageBlock
from scrapefit.job.templates import names_in
from scrapefit.page.links import absolute

_GONE = "its file is missing or has been changed; run the job without --offline"


def downloads_files(job: Job) -> bool:
    return any(map(_downloaded_fields, job.levels))


def require_folder(job: Job, options: CrawlOptions, archive: Archive | None) -> None:
    if archive is None and not options.sample and downloads_files(job):
        raise UsageError("The job downloads files, so it needs a folder for them: give `out`.")


def download_files(session: Session, cache: PageCache, result: CrawlResult, options: CrawlOptions) -> None:
    """Adds the files' paths to the result's rows, and the files that could not be had to its problems."""
    if cache.folder is None or options.sample:
        return
    downloads = _Downloads(session, cache, FilesFolder(cache.folder), result, options)
    for block, level in zip(session.plan.blocks, result.levels, strict=True):
        fixed = {name: value for name, value in block.headers.items() if not names_in(value)}
        headers = tuple((name, session.plan.secrets.fill(value)) for name, value in fixed.items())
        for name in _downloaded_fields(block):
            downloads.get(list(dict.fromkeys(url for page in level.pages for url in _urls(page, name))), headers)
            for at, page in enumerate(level.pages):
                level.pages[at] = _with_paths(page, name, downloads.paths)


def _downloaded_fields(block: PageBlock) -> list[str]:
    return [name for name, field in block.fields.items() if field.download]


def _urls(page: PageRows, name: str) -> Iterator[str]:
    for cell in unpack_rows(page.packed_rows).values(name) if page.row_count else ():
        yield from filter(None, (_url(link, page) for link in (cell if isinstance(cell, list) else [cell])))


def _url(link: Any, page: PageRows) -> str:
    """With its secrets masked, as in the rows. "" for an empty cell, or a link such as `#` that leads nowhere."""
    url = absolute(str(link), page.url).partition("#")[0] if link else ""
    return "" if url == page.url else url


def _with_paths(page: PageRows, name: str, paths: dict[str, str]) -> PageRows:
    def path_for(cell: Any) -> Any:
        return list(map(path_for, cell)) if isinstance(cell, list) else paths.get(_url(cell, page))

    if not page.row_count:
        return page
    rows = unpack_rows(page.packed_rows)
    rows.columns[f"_{name}_file"] = list(map(path_for, rows.values(name)))
    return page._replace(packed_rows=pack_rows(rows))


class _Downloads:
    """Each address is settled once, however many rows and fields have it."""

    def __init__(
        self, session: Session, cache: PageCache, folder: FilesFolder, result: CrawlResult, options: CrawlOptions
    ) -> None:
        self._client, self._cache, self._folder = session.client, cache, folder
        self._result, self._options = result, options
        self._fetcher = FileFetcher(session, folder)
        self._failures: dict[str, FetchError] = {}
        self._doubtful: dict[str, Record] = {}  # web pages, from addresses that did not promise one
        self.paths: dict[str, str] = {}

    def get(self, urls: list[str], headers: Pairs) -> None:
        new = [url for url in urls if url not in self.paths and url not in self._failures]
        requests = {url: self._request(url, headers) for url in new}
        pool = ThreadPoolExecutor(self._client.http.concurrency, thread_name_prefix="scrapefit-file")
        try:
            self._settle_all(requests, pool)
        except BaseException:
            self._fetcher.stop.set()
            raise
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            self._folder.clear_drafts()  # a killed run's too
        self._refuse_pages_among_files(requests)
        self._cache.commit()
        has_any = any(url in self.paths for url in urls)
        self._result.problems += (self._problem(url, has_any=has_any) for url in new if url in self._failures)

    def _request(self, url: str, headers: Pairs) -> Request:
        revealed = self._client.secrets.reveal(self._client.secrets.hide(url))
        address = absolute(revealed, "") if self._client.scope.is_written(revealed) else url
        return Request(address, headers=headers, variant="file")

    def _settle_all(self, requests: dict[str, Request], pool: ThreadPoolExecutor) -> None:
        running: dict[Future[Download], str] = {}
        for url, request in requests.items():
            with self._noting_failure(url, request):
                earlier = self._whole_copy(request)
                if earlier and earlier.fact("is_refused") and not self._options.offline:
                    earlier = None
                if self._cache.replays(self._key(request)) and earlier:
                    self._accept(url, earlier, how="read")
                elif self._options.offline:
                    raise FetchError(_GONE)
                else:
                    running[pool.submit(self._fetcher.fetch, request, earlier)] = url
        for future in as_completed(running):
            url = running.pop(future)
            with self._noting_failure(url, requests[url]):
                download = future.result()
                self._cache.put(self._key(requests[url]), download.record)
                self._accept(url, download.record, how="unchanged" if download.is_unchanged else "fetched")
            self._cache.commit()
            if self._options.progress:
                finished = self._result.counts.total()
                self._options.progress(finished, finished + len(running))

    def _refuse_pages_among_files(self, requests: dict[str, Request]) -> None:
        """An address such as `download?id=3` may lead to either, but a field's files are mostly of one kind."""
        had = [url for url in requests if url in self.paths]
        pages = [url for url in had if url in self._doubtful]
        for url in pages if 2 * len(pages) <= len(had) else ():
            cause = f"the site answered with {NOT_THE_FILE}, which is saved as {self.paths.pop(url)}"
            self._failures[url] = FetchError(cause)
            if not self._options.offline:  # so that a resumed run asks again
                self._cache.put(self._key(requests[url]), self._doubtful[url].with_facts(is_refused=True))

    def _whole_copy(self, request: Request) -> Record | None:
        record = self._cache.get(self._key(request))
        return record if record and record.status == 200 and self._folder.holds(saved_file(record)) else None

    def _accept(self, url: str, record: Record, *, how: str) -> None:
        self.paths[url] = saved_file(record).path
        self._result.counts[how] += 1
        if record.fact("is_doubtful"):
            self._doubtful[url] = record

    @contextmanager
    def _noting_failure(self, url: str, request: Request) -> Iterator[None]:
        try:
            yield
        except FetchError as error:
            self._failures[url] = error
            self._cache.put_failure(self._key(request), error)

    def _problem(self, url: str, *, has_any: bool) -> Problem:
        """A link may be dead or barred, but not all of a field's."""
        error, hide = self._failures[url], self._client.secrets.hide
        return Problem(
            url=hide(url),
            cause=f"the file was not downloaded: {hide(error.cause)}",
            level=0,
            branch=NO_LINK,
            tolerated=has_any and (error.is_not_found or isinstance(error, Disallowed)),
            cuts_chain=False,
        )

    def _key(self, request: Request) -> str:
        return request.key(self._client.secrets)
