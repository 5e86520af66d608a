"""The requests that a page makes. Our client answers them, so that manners and the rules on secrets hold."""

import asyncio
import json
import re
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field

from playwright.async_api import Error as BrowserError
from playwright.async_api import Request as BrowserRequest
from playwright.async_api import Route
from urllib3 import HTTPHeaderDict

from scrapefit.crawler.browser.network.cookies import SharedCookies
from scrapefit.crawler.browser.network.data_requests import DataRequest, DataRequests
from scrapefit.crawler.browser.network.relay import Relay
from scrapefit.crawler.errors import Disallowed, FetchError
from scrapefit.crawler.http.client import Client
from scrapefit.crawler.request import Pairs
from scrapefit.crawler.response import Response
from scrapefit.crawler.urls import origin_of
from scrapefit.errors import PageError
from scrapefit.page.forms.encoding import web_name
from scrapefit.page.payload import Payload

_ASSETS = ("script", "stylesheet")
_DATA = ("xhr", "fetch")
_LOADED = ("document", *_DATA, *_ASSETS)
_NOT_PASSED_ON = ("content-encoding", "content-length", "transfer-encoding", "set-cookie", "location")
_BROWSERS_KNOW = re.compile(r"UTF-8|windows-(125.|874)|ISO-8859-.*|EUC-(KR|JP)|Shift_JIS|GBK|Big5|KOI8-[RU]")


@dataclass(frozen=True, kw_only=True)
class Network:
    """What the tabs of one browser share."""

    client: Client
    cookies: SharedCookies
    assets: dict[str, Response] = field(default_factory=dict)  # the scripts and stylesheets fetched so far


class Subrequests:
    def __init__(self, network: Network, *, headers: Pairs, encoding: str | None, capture: str | None) -> None:
        """`headers` and `encoding` are the job's."""
        self._network, self._headers, self._encoding = network, headers, encoding
        self._url = ""
        self._awaited: Response | None = None  # a document that has been fetched before the browser asks for it
        self._redirected: dict[str, Response] = {}  # likewise, by the address that a redirect led to
        self._one_at_a_time: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._errors: list[Exception] = []  # of requests that the page cannot do without
        self.data = DataRequests(capture)
        self.pending = 0
        self.code_came_at = 0.0  # by the monotonic clock

    def begin_with(self, document: Payload) -> None:
        document.decode(self._encoding)  # what is no page fails as in a plain crawl
        self._url, self._awaited = document.url, self._as_document(document)

    def raise_error(self) -> None:
        if self._errors:
            raise self._errors[0]
        self.data.raise_loss()

    async def answer(self, route: Route) -> None:
        self.pending += 1
        try:
            with suppress(BrowserError):  # the tab was closed while this request was on its way
                if response := await self._response_to(route.request):
                    merged = response.headers.itermerged()
                    headers = {name: value for name, value in merged if name.lower() not in _NOT_PASSED_ON}
                    await route.fulfill(status=response.status, headers=headers, body=response.body)
                else:
                    await route.abort()
        except Exception as error:  # Playwright would only print it
            self._errors.append(error)
        finally:
            self.pending -= 1
            if route.request.resource_type == "script":
                self.code_came_at = time.monotonic()

    async def _response_to(self, asked: BrowserRequest) -> Response | None:
        if asked.resource_type not in _LOADED or not origin_of(asked.url):
            return None
        if asked.is_navigation_request():
            return await self._document(asked)
        if asked.resource_type in _DATA:
            return await self._data(asked)
        return await self._asset(asked)

    async def _document(self, asked: BrowserRequest) -> Response | None:
        is_main = asked.frame.parent_frame is None
        if is_main and self._awaited:
            document, self._awaited = self._awaited, None
            return document
        if ready := self._redirected.pop(asked.url, None):
            return ready
        response = await self._fetch(asked, is_needed=is_main or self._is_own(asked), takes_refusal=False)
        if response is None or not response.body or "html" not in response.headers.get("Content-Type", "html"):
            return response
        document = self._as_document(response.payload(self._network.client.http.max_size))
        address = response.url.partition("#")[0]
        if address == asked.url:
            return document
        # Playwright cannot intercept the request after a redirect, so the browser is sent on by a script.
        self._redirected[address] = document
        target = json.dumps(response.url).replace("<", "\\u003c")
        return self._as_document(Payload.from_text(f"<script>location.replace({target})</script>", asked.url))

    async def _data(self, asked: BrowserRequest) -> Response | None:
        request = DataRequest(url=asked.url, is_own=self._is_own(asked))
        self.data.add(request)
        if response := await self._fetch(asked, is_needed=self.data.is_needed(request), takes_refusal=True):
            self.data.answered(request, response)
        return response

    async def _asset(self, asked: BrowserRequest) -> Response | None:
        assets = self._network.assets
        if asked.url in assets:
            return assets[asked.url]
        is_needed = asked.resource_type == "script" and self._is_own(asked)
        response = await self._fetch(asked, is_needed=is_needed, takes_refusal=False)
        if response and response.is_success:
            assets[asked.url] = response
        return response

    async def _fetch(self, asked: BrowserRequest, *, is_needed: bool, takes_refusal: bool) -> Response | None:
        """Rows may be missing if the site's own data or code does not come. An advert's is no loss."""
        network = self._network
        relay = Relay(network.client, asked, page_url=self._url, headers=self._headers)
        try:
            async with self._one_at_a_time[origin_of(asked.url)]:
                await network.cookies.from_browser()
                return await asyncio.to_thread(relay.fetch)
        except FetchError as error:
            is_page = asked.is_navigation_request() and asked.frame.parent_frame is None
            is_refusal = 400 <= error.status < 500 and not error.retryable and error.retry_after is None
            if (error.is_not_found and not is_page) or (is_refusal and takes_refusal):
                return relay.last_response
            if is_needed:
                kind = Disallowed if isinstance(error, Disallowed) else FetchError
                self._errors.append(kind(f"the page needs {asked.url}: {error.cause}"))
            return None
        finally:
            await network.cookies.to_browser()

    def _is_own(self, asked: BrowserRequest) -> bool:
        return self._network.client.scope.allows(asked.url) or origin_of(asked.url) == origin_of(self._url)

    def _as_document(self, payload: Payload) -> Response:
        """In the encoding that a plain crawl would read it in, which its scripts and forms then inherit."""
        encoding, body = "utf-8", b""
        with suppress(PageError):  # an empty frame
            encoding, text = payload.decode(self._encoding)
            body = payload.body
            if not _BROWSERS_KNOW.fullmatch(web_name(encoding)):
                encoding, body = "utf-8", text.encode()
        headers = HTTPHeaderDict({"Content-Type": f"text/html; charset={web_name(encoding)}"})
        return Response(payload.url, status=200, headers=headers, body=body)
