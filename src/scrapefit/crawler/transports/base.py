"""The seam between the crawler and whatever answers its requests."""

from typing import Protocol

from scrapefit.crawler.request import PreparedRequest
from scrapefit.crawler.response import Response


class Transport(Protocol):
    def send(self, request: PreparedRequest) -> Response:
        """One request and one response, of any status. Redirects, cookies, retries and manners are the client's.

        A failure is a `FetchError` in our own words, or a `PageError` for bytes that are no page. No error of
        another library gets past a transport.
        """
