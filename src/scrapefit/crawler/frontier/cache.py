"""What one run reads from the archive and writes to it: resuming, `--offline` and revalidation."""

import time
from pathlib import Path

from scrapefit.crawler.archive import Archive, Record
from scrapefit.crawler.errors import Disallowed, FetchError
from scrapefit.crawler.options import CrawlOptions
from scrapefit.crawler.request import Request
from scrapefit.crawler.secrets import Secrets
from scrapefit.crawler.urls import origin_of
from scrapefit.job.job import Job

_AFTER_THE_CRAWL = frozenset({"dataset", "expect", "http", "types"})  # changing these does not stop a resume
_NOT_ARCHIVED = "not in the archive; run the job without --offline"
_NOT_RESUMABLE = 1  # the status of a note beside a page


class PageCache:
    """With no archive, it holds nothing and keeps nothing."""

    def __init__(self, archive: Archive | None, job: Job, options: CrawlOptions, secrets: Secrets) -> None:
        """Begins a run in the archive, or takes up the last."""
        self._archive, self._offline, self._secrets = archive, options.offline, secrets
        self._cookie_names: set[tuple[str, str]] = set()  # each with its origin
        self._is_fresh = options.fresh
        self._resumed_keys: set[str] = set()
        if archive and options.offline:
            archive.look_back(only_its_pages=job.dataset.keeps_history)
        elif archive and not options.is_partial:
            self._resumed_keys = archive.begin(job.fingerprint(leaving_out=_AFTER_THE_CRAWL), fresh=options.fresh)
        self.started = archive.started if archive else time.time()
        self.records_a_run = archive is not None and not options.offline and not options.is_partial
        self.last_complete_start = archive.last_complete_start() if archive else 0

    @property
    def is_resumed(self) -> bool:
        return bool(self._resumed_keys)

    @property
    def keeps_pages(self) -> bool:
        return self._archive is not None

    @property
    def folder(self) -> Path | None:
        return self._archive.path.parent if self._archive else None

    def replays(self, key: str) -> bool:
        """Whether the archive answers in place of the network. Offline, a page that it lacks raises a `FetchError`."""
        if not self._offline:
            return not self.must_fetch(key)
        status, cause = self._archive.status(key) if self._archive else (None, None)
        if status == 200:
            return True
        if status == 0 and cause:
            raise Disallowed(cause)
        raise FetchError(cause or _NOT_ARCHIVED, status=status or 0)

    def must_fetch(self, key: str) -> bool:
        if self._offline:
            return False
        if self._archive is None or key not in self._resumed_keys:
            return True
        return self._archive.status(f"{key} note")[0] == _NOT_RESUMABLE

    def note_that_it_sets_cookies(self, key: str, url: str, set_cookies: list[str], *, starts_a_list: bool) -> None:
        """A resumed run needs each cookie once, and all that the start of a chain or a range sets for its pages."""
        names = {(origin_of(url), line.partition("=")[0]) for line in set_cookies}
        if starts_a_list or not names <= self._cookie_names:
            self._cookie_names |= names
            self.never_resume(key, "it sets a cookie")

    def never_resume(self, key: str, cause: str) -> None:
        """A resumed run is to ask for this page again, such as for its cookies, which are never stored."""
        if not self._offline:
            self.put(f"{key} note", Record.without_page(_NOT_RESUMABLE, cause))

    def as_archived(self, request: Request, *, formerly: Request) -> Request:
        """Offline, whichever of a request's two keys the archive has. Format 1 began with the former alone."""
        if self._offline and self._archive and self._archive.status(request.key(self._secrets))[0] is None:
            return formerly
        return request

    def earlier_page(self, key: str) -> Record | None:
        """A page to keep, or to compare a doubtful one with, unless the run is to start afresh."""
        record = None if self._is_fresh else self.get(key)
        return record if record and record.status == 200 else None

    def get(self, key: str) -> Record | None:
        """What an earlier run, or an earlier part of this one, left."""
        if self._archive is None or self._archive.is_empty:
            return None
        return self._archive.get(key)

    def put(self, key: str, record: Record) -> None:
        if self._archive:
            self._archive.put(key, record)

    def put_failure(self, key: str, error: FetchError) -> None:
        """Only what would fail again is kept, so that `--offline` gives the same account."""
        if not self._offline and (error.is_not_found or isinstance(error, Disallowed)):
            self.put(key, Record.without_page(error.status, self._secrets.hide(error.cause)))

    def commit(self) -> None:
        if self._archive:
            self._archive.commit()
