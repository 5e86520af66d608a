"""One request of the browser's, sent by our client, with the script's method, body and headers."""

from playwright.async_api import Request as BrowserRequest

from scrapefit.crawler.errors import FetchError
from scrapefit.crawler.http.client import Client
from scrapefit.crawler.http.redirects import BODY_KEEPING_STATUSES
from scrapefit.crawler.http.scope import refuse_inward
from scrapefit.crawler.request import Pairs, PreparedRequest, Request
from scrapefit.crawler.response import Response
from scrapefit.crawler.urls import is_same_site, origin_of

_OURS_TO_SET = ("cookie", "user-agent", "host", "content-length", "accept-encoding")
_SAFE_ANYWHERE = ("Accept", "Accept-Language")


class Relay:
    """It is its own transport, so that it sees each response: a redirect's status, and the body of a refusal."""

    def __init__(self, client: Client, asked: BrowserRequest, *, page_url: str, headers: Pairs) -> None:
        self._client, self._asked, self._page_url = client, asked, page_url
        self._first = Request(asked.url, headers=headers)
        self._keeps_body = True
        self.last_response: Response | None = None

    def fetch(self) -> Response:
        url = self._first.url
        refuse_inward(self._page_url, url)
        may_retry = self._asked.method == "GET" and self._client.scope.allows(url)
        return self._client.fetch(
            self._first, max_retries=None if may_retry else 0, transport=self, prepare=self._prepare
        )

    def send(self, request: PreparedRequest) -> Response:
        self.last_response = response = self._client.transport.send(request)
        self._keeps_body &= response.status in BODY_KEEPING_STATUSES
        return response

    def _prepare(self, request: Request) -> PreparedRequest:
        asked, client = self._asked, self._client
        headers = {name.title(): value for name, value in asked.headers.items() if name not in _OURS_TO_SET}
        method, body = asked.method, asked.post_data_buffer
        if not self._keeps_body:
            method, body = "GET", None
            headers.pop("Content-Type", None)
        if not is_same_site(asked.url, request.url):
            if body:
                raise FetchError(f"a redirect would post its body to {origin_of(request.url)}")
            headers = {name: value for name, value in headers.items() if name in _SAFE_ANYWHERE}
        if not client.scope.is_written(request.url):
            headers = {name: client.secrets.hide(value) for name, value in headers.items()}
            body = body and client.secrets.redact(body)[0]
        prepared = client.prepare(request)
        return prepared._replace(method=method, headers=prepared.headers | headers, body=body)
