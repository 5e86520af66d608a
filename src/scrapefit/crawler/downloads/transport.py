"""The transport that streams one file to disk."""

import threading

from scrapefit.crawler.downloads.folder import Draft, FilesFolder
from scrapefit.crawler.errors import FetchError
from scrapefit.crawler.request import PreparedRequest
from scrapefit.crawler.response import Response
from scrapefit.crawler.transports.codings import Read
from scrapefit.crawler.transports.deadline import start_deadline
from scrapefit.crawler.transports.network import HttpTransport
from scrapefit.page.payload import TooLarge

_CHUNK_BYTES = 1 << 20


class DraftTransport:
    """After `send`, the body is in `draft`. The response has only its beginning, by which to tell what it is."""

    def __init__(self, network: HttpTransport, folder: FilesFolder, stop: threading.Event) -> None:
        self._network, self._folder, self._stop = network, folder, stop
        self.request: PreparedRequest | None = None  # the last one sent
        self.draft: Draft | None = None

    def send(self, request: PreparedRequest) -> Response:
        self._check_stop()
        self.discard()
        self.request = request
        return self._network.send(request, consume=self._save)

    def discard(self) -> None:
        if self.draft:
            self.draft.path.unlink(missing_ok=True)
        self.draft = None

    def _save(self, read: Read, limit: int) -> bytes:
        self.draft, beginning = self._folder.new_draft(), b""
        while chunk := read(_CHUNK_BYTES):
            self._check_stop()
            if self.draft.size + len(chunk) > limit:
                raise TooLarge(limit)
            self.draft.write(chunk)
            if len(beginning) < _CHUNK_BYTES:
                beginning += chunk
            if self.draft.size % _CHUNK_BYTES < len(chunk):  # a large file gets the timeout for each megabyte
                start_deadline(self._network.settings.timeout)
        return beginning

    def _check_stop(self) -> None:
        if self._stop.is_set():
            raise FetchError("the run was stopped")
