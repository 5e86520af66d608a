"""One page in the browser: loaded, waited for, scrolled and clicked, with its requests made by our client."""

import asyncio
import time
from collections import defaultdict
from typing import Any

from playwright.async_api import Error as BrowserError
from playwright.async_api import Page, Route
from playwright.async_api import TimeoutError as BrowserTimeout
from urllib3 import HTTPHeaderDict

from scrapefit.crawler.client import Client
from scrapefit.crawler.faults import Barred, Fault
from scrapefit.crawler.request import Pairs, Request
from scrapefit.crawler.scope import refuse_inward
from scrapefit.crawler.transport import Reply
from scrapefit.crawler.urls import origin_of
from scrapefit.job.pages import Render
from scrapefit.page.element import Element
from scrapefit.page.page import Page as ParsedPage
from scrapefit.page.payload import Payload

MAX_CLICKS = 1000
_QUIET_SECONDS = 0.3  # with no request and no change, after which a page counts as settled
_PATIENCE_SECONDS = 1.5  # for a scroll or a click to have any effect
_LOADED = ("document", "script", "stylesheet", "xhr", "fetch")
_OURS_TO_SET = ("cookie", "user-agent", "host", "content-length", "accept-encoding")
_NOT_PASSED_ON = ("content-encoding", "content-length", "transfer-encoding", "set-cookie")
_SIZE = "[document.getElementsByTagName('*').length, document.documentElement.textContent.length]"
_SCROLL = """() => {
  for (const box of [document.scrollingElement, ...document.querySelectorAll('body, body *')])
    if (box && box.scrollHeight > box.clientHeight + 1) box.scrollTop = box.scrollHeight;
  window.dispatchEvent(new Event('scroll'));
}"""


class Tab:
    def __init__(self, page: Page, client: Client, payload: Payload, headers: Pairs, assets: dict[str, Reply]) -> None:
        """`assets` holds the scripts and stylesheets that the crawl has fetched so far."""
        self._page, self._client, self._payload, self._headers, self._assets = page, client, payload, headers, assets
        self._timeout = client.http.timeout
        self._document: str | None = None
        self._pending = 0
        self._one_at_a_time: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._faults: list[Fault] = []

    async def render(self, steps: Render, encoding: str | None) -> str:
        self._document = self._payload.decode(encoding)[1]
        self._page.set_default_timeout(self._timeout * 1000)
        await self._share_cookies(self._payload.url)
        await self._page.route("**/*", self._answer)
        await self._page.goto(self._payload.url, wait_until="commit")
        await self._settled()
        if steps.wait_for:
            await self._wait_for(steps.wait_for)
        for _ in range(steps.scroll):
            if not await self._grows(self._page.evaluate, _SCROLL):
                break
        if steps.click:
            await self._click_through(steps.click)
        return await self._page.content()

    async def _matches(self, selector: str) -> list[str]:
        """Paths to the matches. Our own engine finds them, so a selector means here what it means in any rule."""
        page = ParsedPage(Payload.from_text(await self._page.content()))
        return [Element(page, node).path for node in page.select(selector)[:20]]

    async def _wait_for(self, selector: str) -> None:
        end = time.monotonic() + self._timeout
        while not await self._matches(selector):
            if time.monotonic() > end:
                raise Fault(f"`{selector}` did not appear within {self._timeout:g} s")
            await self._settled()

    async def _click_through(self, selector: str) -> None:
        for _ in range(MAX_CLICKS):
            buttons = [self._page.locator(f"css={path}").first for path in await self._matches(selector)]
            usable = [button for button in buttons if await button.is_visible() and await button.is_enabled()]
            if not usable or not await self._grows(usable[0].dispatch_event, "click"):
                return
        raise Fault(f"`{selector}` still adds to the page after {MAX_CLICKS:,} clicks, the limit")

    async def _grows(self, action: Any, argument: str) -> bool:
        before = await self._size()
        await action(argument)
        end = time.monotonic() + _PATIENCE_SECONDS
        while (size := await self._settled())[0] <= before[0] and time.monotonic() < end:
            pass
        return size[0] > before[0]

    async def _size(self) -> list[int]:
        try:
            return await asyncio.wait_for(self._page.evaluate(_SIZE), self._timeout)
        except (TimeoutError, BrowserTimeout):
            raise Fault(f"the page's scripts did not yield within {self._timeout:g} s") from None
        except BrowserError as error:
            if "navigat" not in error.message:
                raise
            return [0, 0]

    async def _settled(self) -> list[int]:
        """The page's size, once it has stopped asking and growing. A page that never does is taken as it is."""
        size, since, end = await self._size(), time.monotonic(), time.monotonic() + self._timeout
        while (now := time.monotonic()) - since < _QUIET_SECONDS and now < end:
            await asyncio.sleep(0.05)
            last, size = size, await self._size()
            if self._pending or size[0] != last[0]:
                since = time.monotonic()
        if self._faults:
            raise self._faults[0]
        return size

    async def _answer(self, route: Route) -> None:
        asked = route.request
        self._pending += 1
        try:
            if self._document is not None and asked.is_navigation_request():
                document, self._document = self._document, None
                await route.fulfill(body=document, content_type="text/html; charset=utf-8")
            elif asked.resource_type in _LOADED and origin_of(asked.url) and (reply := await self._fetched(asked)):
                headers = {
                    name: value for name, value in reply.headers.itermerged() if name.lower() not in _NOT_PASSED_ON
                }
                await route.fulfill(status=reply.status, headers=headers, body=reply.body)
            else:
                await route.abort()
        except BrowserError:
            pass  # the tab was closed while this request was on its way
        finally:
            self._pending -= 1

    async def _fetched(self, asked: Any) -> Reply | None:
        if asked.url in self._assets:
            return self._assets[asked.url]
        browser_cookies = await self._page.context.cookies(asked.url)
        try:
            async with self._one_at_a_time[origin_of(asked.url)]:
                reply = await asyncio.to_thread(self._visit, asked, browser_cookies)
        except Fault as fault:
            if fault.is_absence:
                return Reply(asked.url, fault.status, HTTPHeaderDict(), b"")
            # Rows may be missing if the site's own data or code did not come. An advert's is no loss.
            if asked.resource_type != "stylesheet" and self._client.scope.holds(asked.url):
                kind = Barred if isinstance(fault, Barred) else Fault
                self._faults.append(kind(f"the page needs {asked.url}: {fault.cause}"))
            return None
        await self._share_cookies(asked.url)
        if asked.resource_type in ("script", "stylesheet"):
            self._assets[asked.url] = reply
        return reply

    def _visit(self, asked: Any, browser_cookies: list[Any]) -> Reply:
        client = self._client
        refuse_inward(self._payload.url, asked.url)
        given = {name: value for name, value in asked.headers.items() if name not in _OURS_TO_SET}
        if not client.scope.is_written(asked.url):
            given = {name: client.secrets.hide(value) for name, value in given.items()}
        first_url = client.addressed(Request(asked.url))[0].url

        def send(request: Request, headers: dict[str, str]) -> Reply:
            if request.url != first_url:  # a later hop of a redirect
                return client.transport.send(request, headers)
            ours = headers.get("Cookie", "")
            scripted = [f"{c['name']}={c['value']}" for c in browser_cookies if f"{c['name']}=" not in ours]
            cookies = {"Cookie": "; ".join(filter(None, [ours, *scripted]))} if scripted else {}
            merged = {name.title(): value for name, value in (headers | given | cookies).items()}
            return client.transport.send(request, merged, method=asked.method, body=asked.post_data_buffer)

        retries = None if client.scope.holds(asked.url) and asked.method == "GET" else 0
        return client.visit(Request(asked.url, headers=self._headers), retries=retries, send=send)

    async def _share_cookies(self, url: str) -> None:
        """Scripts may read the site's cookies, such as a token to send back with a form."""
        cookies = self._client.addressed(Request(url))[1].get("Cookie", "")
        pairs = [cookie.partition("=") for cookie in cookies.split("; ") if cookie]
        if pairs:
            await self._page.context.add_cookies(
                [{"name": name, "value": value, "url": origin_of(url)} for name, _, value in pairs]
            )
