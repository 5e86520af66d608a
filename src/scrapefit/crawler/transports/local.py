"""The transports that send nothing: saved files, and the archive."""

from dataclasses import dataclass

from scrapefit.crawler.archive import Record
from scrapefit.crawler.errors import FetchError
from scrapefit.crawler.request import PreparedRequest
from scrapefit.crawler.response import Response
from scrapefit.crawler.secrets import Secrets
from scrapefit.crawler.urls import file_path
from scrapefit.page.payload import read_file


@dataclass(frozen=True)
class FileTransport:
    max_size: int

    def send(self, request: PreparedRequest) -> Response:
        path = file_path(request.url)
        if not path.exists():
            raise FetchError("no such file", status=404)
        return Response.of(read_file(path, self.max_size))


@dataclass(frozen=True)
class ArchiveTransport:
    """It is handed the page's record, since a worker cannot open the archive."""

    record: Record
    secrets: Secrets

    def send(self, request: PreparedRequest) -> Response:
        return Response.of(self.record.payload(self.secrets))
