"""Starting and stopping Chromium. One browser serves a crawl, and is restarted if it crashes."""

import asyncio
import os
import shutil
import threading
from collections.abc import Coroutine
from typing import Any, TypeVar

from scrapefit.crawler.errors import FetchError
from scrapefit.crawler.http.client import Client
from scrapefit.crawler.request import Pairs
from scrapefit.crawler.response import Response
from scrapefit.errors import CrawlError, UsageError
from scrapefit.job.render import Render
from scrapefit.page.payload import Payload

try:
    from playwright.async_api import Error as BrowserError
    from playwright.async_api import async_playwright

    from scrapefit.crawler.browser.subrequests import Subrequests
    from scrapefit.crawler.browser.tab import Tab
except ImportError:
    raise UsageError("`render` needs Playwright. In scrapefit's folder, run: pip install '.[browser]'") from None

T = TypeVar("T")

SETTING = "SCRAPEFIT_CHROMIUM"
_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge")
# Every request goes through our client, so the browser itself is given no way onto the network.
_FLAGS = ["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server", "--disable-quic", "--disable-gpu"]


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
        self._assets: dict[str, Response] = {}
        try:
            self._call(self._running_context())
        except BaseException:
            self.close()
            raise

    def render(self, payload: Payload, steps: Render, *, headers: Pairs, encoding: str | None) -> Payload:
        try:
            html = self._call(self._render(payload, steps, headers, encoding))
        except BrowserError as error:
            raise FetchError(f"the browser failed: {error.message.splitlines()[0]}", retryable=True) from None
        return Payload.from_text(html, payload.url)

    def close(self) -> None:
        self._call(self._shut_down())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _call(self, coroutine: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _render(self, payload: Payload, steps: Render, headers: Pairs, encoding: str | None) -> str:
        context = await self._running_context()
        page = await context.new_page()
        try:
            _, document = payload.decode(encoding)
            subrequests = Subrequests(page, self._client, url=payload.url, headers=headers, assets=self._assets)
            return await Tab(page, subrequests, timeout=self._client.http.timeout).render(document, steps)
        finally:
            await page.close()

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
            return self._context

    async def _shut_down(self) -> None:
        if self._chromium is not None:
            await self._chromium.close()
        await self._playwright.stop()
        for task in asyncio.all_tasks() - {asyncio.current_task()}:
            task.cancel()
