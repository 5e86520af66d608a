"""What one run reads from the archive and writes to it: resuming, `--offline` and revalidation."""

import time

from scrapefit.crawler.archive import Archive, Record
from scrapefit.crawler.errors import Disallowed, FetchError
from scrapefit.crawler.options import CrawlOptions
from scrapefit.crawler.secrets import Secrets
from scrapefit.job.job import Job

_AFTER_THE_CRAWL = frozenset({"dataset", "expect", "http", "types"})  # changing these does not stop a resume
_NOT_ARCHIVED = "not in the archive; run the job without --offline"


class PageCache:
    """With no archive, it holds nothing and keeps nothing."""

    def __init__(self, archive: Archive | None, job: Job, options: CrawlOptions, secrets: Secrets) -> None:
        """Begins a run in the archive, or takes up the last."""
        self._archive, self._offline, self._secrets = archive, options.offline, secrets
        self._resumed_keys: set[str] = set()
        if archive and options.offline:
            archive.look_back()
        elif archive and not options.is_partial:
            self._resumed_keys = archive.begin(job.fingerprint(leaving_out=_AFTER_THE_CRAWL), fresh=options.fresh)
        self.started = archive.started if archive else time.time()

    @property
    def is_resumed(self) -> bool:
        return bool(self._resumed_keys)

    @property
    def keeps_pages(self) -> bool:
        return self._archive is not None

    def replays(self, key: str) -> bool:
        """Whether the archive answers in place of the network. Offline, a page that it lacks raises a `FetchError`."""
        if not self._offline:
            return key in self._resumed_keys
        status, cause = self._archive.status(key) if self._archive else (None, None)
        if status == 200:
            return True
        if status == 0 and cause:
            raise Disallowed(cause)
        raise FetchError(cause or _NOT_ARCHIVED, status=status or 0)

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
