"""The requests that a page's scripts make. Our client answers them, so that manners and the rules on secrets hold."""

import asyncio
from collections import defaultdict
from functools import partial
from typing import Any

from playwright.async_api import Error as BrowserError
from playwright.async_api import Page, Route
from playwright.async_api import Request as BrowserRequest
from urllib3 import HTTPHeaderDict

from scrapefit.crawler.errors import Disallowed, FetchError
from scrapefit.crawler.http.client import Client
from scrapefit.crawler.http.scope import refuse_inward
from scrapefit.crawler.request import Pairs, PreparedRequest, Request
from scrapefit.crawler.response import Response
from scrapefit.crawler.urls import origin_of

_ASSETS = ("script", "stylesheet")
_LOADED = ("document", "xhr", "fetch", *_ASSETS)
_OURS_TO_SET = ("cookie", "user-agent", "host", "content-length", "accept-encoding")
_NOT_PASSED_ON = ("content-encoding", "content-length", "transfer-encoding", "set-cookie")


class Subrequests:
    def __init__(self, page: Page, client: Client, *, url: str, headers: Pairs, assets: dict[str, Response]) -> None:
        """`headers` are the job's. `assets` holds the scripts and stylesheets that the crawl has fetched so far."""
        self._page, self._client, self._url, self._headers, self._assets = page, client, url, headers, assets
        self._document: str | None = None
        self._one_at_a_time: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self.pending = 0
        self.errors: list[FetchError] = []  # of requests that the page cannot do without

    async def open(self, document: str) -> None:
        """Load the page from the document, which has been fetched already."""
        self._document = document
        await self._share_cookies(self._url)
        await self._page.route("**/*", self._answer)
        await self._page.goto(self._url, wait_until="commit")

    async def _answer(self, route: Route) -> None:
        asked = route.request
        self.pending += 1
        try:
            if self._document is not None and asked.is_navigation_request():
                document, self._document = self._document, None
                await route.fulfill(body=document, content_type="text/html; charset=utf-8")
            elif response := await self._response_to(asked):
                headers = {
                    name: value for name, value in response.headers.itermerged() if name.lower() not in _NOT_PASSED_ON
                }
                await route.fulfill(status=response.status, headers=headers, body=response.body)
            else:
                await route.abort()
        except BrowserError:
            pass  # the tab was closed while this request was on its way
        finally:
            self.pending -= 1

    async def _response_to(self, asked: BrowserRequest) -> Response | None:
        if asked.resource_type not in _LOADED or not origin_of(asked.url):
            return None
        if asked.url in self._assets:
            return self._assets[asked.url]
        browser_cookies = await self._page.context.cookies(asked.url)
        try:
            async with self._one_at_a_time[origin_of(asked.url)]:
                response = await asyncio.to_thread(self._fetch, asked, browser_cookies)
        except FetchError as error:
            if error.is_not_found:
                return Response(asked.url, status=error.status, headers=HTTPHeaderDict(), body=b"")
            # Rows may be missing if the site's own data or code did not come. An advert's is no loss.
            if asked.resource_type != "stylesheet" and self._client.scope.allows(asked.url):
                kind = Disallowed if isinstance(error, Disallowed) else FetchError
                self.errors.append(kind(f"the page needs {asked.url}: {error.cause}"))
            return None
        await self._share_cookies(asked.url)
        if asked.resource_type in _ASSETS:
            self._assets[asked.url] = response
        return response

    def _fetch(self, asked: BrowserRequest, browser_cookies: list[Any]) -> Response:
        refuse_inward(self._url, asked.url)
        may_retry = asked.method == "GET" and self._client.scope.allows(asked.url)
        return self._client.fetch(
            Request(asked.url, headers=self._headers),
            max_retries=None if may_retry else 0,
            prepare=partial(self._prepare, asked=asked, browser_cookies=browser_cookies),
        )

    def _prepare(self, request: Request, *, asked: BrowserRequest, browser_cookies: list[Any]) -> PreparedRequest:
        """Our request, with the script's method, body, headers and cookies."""
        client = self._client
        prepared = client.prepare(request)
        if request.url != asked.url:  # a later hop of a redirect
            return prepared
        headers = {name.title(): value for name, value in asked.headers.items() if name not in _OURS_TO_SET}
        if not client.scope.is_written(asked.url):
            headers = {name: client.secrets.hide(value) for name, value in headers.items()}
        ours = prepared.headers.get("Cookie", "")
        scripted = [f"{each['name']}={each['value']}" for each in browser_cookies if f"{each['name']}=" not in ours]
        if scripted:
            headers["Cookie"] = "; ".join(filter(None, [ours, *scripted]))
        return prepared._replace(method=asked.method, headers=prepared.headers | headers, body=asked.post_data_buffer)

    async def _share_cookies(self, url: str) -> None:
        """Scripts may read the site's cookies, such as a token to send back with a form."""
        if header := self._client.cookies.header_for(url):
            pairs = [cookie.partition("=") for cookie in header.split("; ")]
            await self._page.context.add_cookies(
                [{"name": name, "value": value, "url": origin_of(url)} for name, _, value in pairs]
            )
