"""One page in the browser: loaded, waited for, scrolled and clicked."""

import asyncio
import time
from typing import Any

from playwright.async_api import Error as BrowserError
from playwright.async_api import Page
from playwright.async_api import TimeoutError as BrowserTimeout

from scrapefit.crawler.browser.subrequests import Subrequests
from scrapefit.crawler.errors import FetchError
from scrapefit.job.render import Render
from scrapefit.page.element import Element
from scrapefit.page.page import Page as ParsedPage
from scrapefit.page.payload import Payload

MAX_CLICKS = 1000
_QUIET_SECONDS = 0.3  # with no request and no change, after which a page counts as settled
_PATIENCE_SECONDS = 1.5  # for a scroll or a click to have any effect
_COUNT_ELEMENTS = "document.getElementsByTagName('*').length"
_SCROLL = """() => {
  for (const box of [document.scrollingElement, ...document.querySelectorAll('body, body *')])
    if (box && box.scrollHeight > box.clientHeight + 1) box.scrollTop = box.scrollHeight;
  window.dispatchEvent(new Event('scroll'));
}"""


class Tab:
    def __init__(self, page: Page, subrequests: Subrequests, *, timeout: float) -> None:
        self._page, self._subrequests, self._timeout = page, subrequests, timeout

    async def render(self, document: str, steps: Render) -> str:
        self._page.set_default_timeout(self._timeout * 1000)
        await self._subrequests.open(document)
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
                raise FetchError(f"`{selector}` did not appear within {self._timeout:g} s")
            await self._settled()

    async def _click_through(self, selector: str) -> None:
        for _ in range(MAX_CLICKS):
            buttons = [self._page.locator(f"css={path}").first for path in await self._matches(selector)]
            usable = [button for button in buttons if await button.is_visible() and await button.is_enabled()]
            if not usable or not await self._grows(usable[0].dispatch_event, "click"):
                return
        raise FetchError(f"`{selector}` still adds to the page after {MAX_CLICKS:,} clicks, the limit")

    async def _grows(self, action: Any, argument: str) -> bool:
        before = await self._size()
        await action(argument)
        end = time.monotonic() + _PATIENCE_SECONDS
        while (size := await self._settled()) <= before and time.monotonic() < end:
            pass
        return size > before

    async def _size(self) -> int:
        try:
            return await asyncio.wait_for(self._page.evaluate(_COUNT_ELEMENTS), self._timeout)
        except (TimeoutError, BrowserTimeout):
            raise FetchError(f"the page's scripts did not yield within {self._timeout:g} s") from None
        except BrowserError as error:
            if "navigat" not in error.message:
                raise
            return 0

    async def _settled(self) -> int:
        """The number of elements, once the page stops asking and growing. One that never does is taken as it is."""
        size, since, end = await self._size(), time.monotonic(), time.monotonic() + self._timeout
        while (now := time.monotonic()) - since < _QUIET_SECONDS and now < end:
            await asyncio.sleep(0.05)
            last, size = size, await self._size()
            if self._subrequests.pending or size != last:
                since = time.monotonic()
        if self._subrequests.errors:
            raise self._subrequests.errors[0]
        return size
