"""Chromium and its open tabs. One browser serves a crawl, and is restarted if it crashes."""

import asyncio
import os
import shutil
import threading
from collections.abc import AsyncIterator, Coroutine
from importlib.resources import files
from typing import Any, NamedTuple, TypeVar

from playwright.async_api import Error as BrowserError
from playwright.async_api import async_playwright

from scrapefit.crawler.browser.network.cookies import SharedCookies
from scrapefit.crawler.browser.network.subrequests import Network
from scrapefit.crawler.browser.states import has_sequel
from scrapefit.crawler.browser.tab import Tab
from scrapefit.crawler.browser.walk import Walk
from scrapefit.crawler.errors import FetchError
from scrapefit.crawler.http.client import Client
from scrapefit.crawler.request import Browsing, Request
from scrapefit.errors import CrawlError
from scrapefit.job.pages import PageBlock
from scrapefit.job.render import Render
from scrapefit.page.payload import Payload

T = TypeVar("T")

SETTING = "SCRAPEFIT_CHROMIUM"
_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge")
# Every request goes through our client, so the browser itself is given no way onto the network.
_FLAGS = ["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server", "--disable-quic", "--disable-gpu"]
_SCRIPTS = ("activity.js", "markup.js", "controls.js")
_SPARE_TABS = 8  # kept open beyond `http.concurrency`; nothing tells a tab that its chain has been left


class _OpenTab(NamedTuple):
    tab: Tab
    pages: AsyncIterator[Payload]
    start: str
    state: int  # of the page that it gives next


class Browser:
    """Playwright runs on a loop of its own, so that any thread may call in, in a notebook too."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._launching = asyncio.Lock()
        self._playwright = self._call(async_playwright().start())
        self._chromium: Any = None
        self._context: Any = None
        self._network: Network
        self._waiting: list[_OpenTab] = []  # oldest first
        try:
            self._call(self._running_context())
        except BaseException:
            self.close()
            raise

    def open(self, document: Payload, request: Request, block: PageBlock) -> Payload:
        """The requested page of a new tab, which is clicked through any pages before it."""
        return self._in_browser(self._open(document, request, block))

    def next_page(self, browsing: Browsing) -> Payload | None:
        """From the tab that gave the page before it. None if there is no such tab, as after a resume or a failure."""
        return self._in_browser(self._next_page(browsing))

    def page_and_answers(self, document: Payload, block: PageBlock) -> tuple[Payload, list[Payload]]:
        """The page, and what `render.capture` takes from the same load."""
        return self._in_browser(self._page_and_answers(document, block))

    def close(self) -> None:
        self._call(self._shut_down())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _call(self, coroutine: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    def _in_browser(self, coroutine: Coroutine[Any, Any, T]) -> T:
        try:
            return self._call(coroutine)
        except BrowserError as error:
            raise FetchError(f"the browser failed: {error.message.splitlines()[0]}", retryable=True) from None

    async def _open(self, document: Payload, request: Request, block: PageBlock) -> Payload:
        assert block.render
        browsing = request.browsing or Browsing(start="", render=block.render.model_dump_json(exclude_defaults=True))
        tab = await self._new_tab(request, block)
        pages = Walk(tab, block, Render.model_validate_json(browsing.render)).pages(document)
        return await self._advance(_OpenTab(tab=tab, pages=pages, start=browsing.start, state=0), browsing.state)

    async def _next_page(self, browsing: Browsing) -> Payload | None:
        for waiting in self._waiting:
            if (waiting.start, waiting.state) == (browsing.start, browsing.state) and not waiting.tab.is_closed:
                self._waiting.remove(waiting)
                return await self._advance(waiting, browsing.state)
        return None

    async def _advance(self, current: _OpenTab, state: int) -> Payload:
        closing = [current.tab]
        try:
            for _ in range(current.state, state + 1):
                if (page := await anext(current.pages, None)) is None:
                    raise FetchError(f"`next` no longer leads to page {state + 1}; start again with --fresh")
            assert page
            await current.tab.keep_cookies()
            if has_sequel(page):
                self._waiting.append(current._replace(state=state + 1))
                is_full = len(self._waiting) > self._client.http.concurrency + _SPARE_TABS
                closing = [self._waiting.pop(0).tab] if is_full else []
            return page
        finally:
            for tab in closing:
                await tab.close()

    async def _page_and_answers(self, document: Payload, block: PageBlock) -> tuple[Payload, list[Payload]]:
        assert block.render
        tab = await self._new_tab(Request(document.url), block)
        try:
            state = await Walk(tab, block, block.render).first_state(document)
            return state.payload(), tab.data.take_answers()
        finally:
            await tab.close()

    async def _new_tab(self, request: Request, block: PageBlock) -> Tab:
        context = await self._running_context()
        return Tab(await context.new_page(), self._network, block, headers=request.headers)

    async def _running_context(self) -> Any:
        async with self._launching:
            if self._chromium is None or not self._chromium.is_connected():
                path = os.environ.get(SETTING) or next(filter(None, map(shutil.which, _NAMES)), None)
                try:
                    self._chromium = await self._playwright.chromium.launch(
                        executable_path=path, args=_FLAGS, handle_sigint=False
                    )
                except BrowserError as error:
                    raise CrawlError(
                        f"Chromium could not be started{f' from {path}' if path else ''}. Install it with "
                        f"`playwright install chromium` or your system's package manager, or set {SETTING} to its path."
                    ) from error
                self._context = await self._chromium.new_context(service_workers="block", accept_downloads=False)
                await self._context.add_init_script(_our_scripts())
                self._network = Network(client=self._client, cookies=SharedCookies(self._client.cookies, self._context))
            return self._context

    async def _shut_down(self) -> None:
        if self._chromium is not None:
            await self._chromium.close()
        await self._playwright.stop()
        for task in asyncio.all_tasks() - {asyncio.current_task()}:
            task.cancel()


def _our_scripts() -> str:
    """They run before a page's own, in one scope that the page cannot see."""
    sources = [(files(__package__) / "scripts" / name).read_text(encoding="utf-8") for name in _SCRIPTS]
    return "(() => {'use strict';\n" + "\n".join(sources) + "})()"
