"""One page in the browser, with its frames: how to look at it, act on it and wait for it."""

import asyncio
import time
from contextlib import suppress
from itertools import groupby
from typing import Any, NamedTuple

from playwright.async_api import Error as BrowserError
from playwright.async_api import Frame, Page

from scrapefit.crawler.browser.network.subrequests import Network, Subrequests
from scrapefit.crawler.browser.snapshot import Snapshot, with_frame
from scrapefit.crawler.errors import FetchError
from scrapefit.crawler.request import Pairs
from scrapefit.crawler.urls import origin_of
from scrapefit.job.pages import PageBlock
from scrapefit.job.rules import Rules
from scrapefit.page.payload import Payload, TooLarge

PATIENCE_SECONDS = 1.5  # for a scroll or a click to have any effect
_QUIET_SECONDS = 0.3  # with no request and no growth, after which a page that is never idle counts as settled
_QUIET_FRAMES = 5  # as well, since on a busy machine that time may pass before the page has had a turn
_CALL = "([name, argument]) => __scrapefit[name](argument)"
_ID_IF_SHOWN = "frame => __scrapefit.isShown(frame) && __scrapefit.idOf(frame)"


class Navigated(Exception):
    """The document was replaced while it was being asked."""


class _Activity(NamedTuple):
    size: int  # in elements
    is_waiting: bool  # for a timer
    is_idle: bool  # nothing else is under way


class Tab:
    def __init__(self, page: Page, network: Network, block: PageBlock, *, headers: Pairs) -> None:
        capture = block.render.capture if block.render else None
        self._page, self._network = page, network
        self._subrequests = Subrequests(network, headers=headers, encoding=block.encoding, capture=capture)
        self._rules = Rules() if capture else block  # a capture's rules are not for the page
        self._frames_by_document: dict[str, Frame] = {}
        self._snapshot: Snapshot | None = None  # until the page is next acted on or waited for
        self.client = network.client
        self.data = self._subrequests.data
        self.timeout = network.client.http.timeout

    @property
    def is_closed(self) -> bool:
        return self._page.is_closed()

    async def open(self, document: Payload) -> None:
        """Load the page from its document, which has been fetched already."""
        self._subrequests.begin_with(document)
        self._page.set_default_timeout(self.timeout * 1000)
        await self._network.cookies.to_browser()
        await self._page.route("**/*", self._subrequests.answer)
        await self._page.goto(document.url, wait_until="commit")
        await self.settle(horizon=0)

    async def close(self) -> None:
        with suppress(BrowserError):
            await self._page.close()

    async def keep_cookies(self) -> None:
        await self._network.cookies.from_browser()

    async def settle(self, *, horizon: float = PATIENCE_SECONDS) -> None:
        """Wait until the page is idle, or quiet. One that never is, is taken as it is.

        Timers that the last action has set are waited for, if they are due within `horizon` seconds of it.
        """
        self._snapshot = None
        requests, began = self._subrequests, time.monotonic()
        size, quiet_since, quiet_frames, idle_frames = -1, began, 0, 0
        while idle_frames < 2 and time.monotonic() - began < self.timeout:
            was_asking = requests.pending > 0
            activity = await self._activity(horizon)
            now = time.monotonic()
            is_busy = was_asking or requests.pending > 0 or activity.is_waiting
            if is_busy or activity.size != size:
                size, quiet_since, quiet_frames = activity.size, now, 0
            quiet_frames += 1
            # What a script that has just come will do cannot be seen.
            is_idle = activity.is_idle and not is_busy and now - requests.code_came_at > _QUIET_SECONDS
            idle_frames = idle_frames + 1 if is_idle else 0
            if now - quiet_since > _QUIET_SECONDS and quiet_frames > _QUIET_FRAMES:
                break
        requests.raise_error()

    async def snapshot(self, *, with_boxes: bool = False) -> Snapshot:
        if self._snapshot and not with_boxes:
            return self._snapshot
        end = time.monotonic() + self.timeout
        while True:
            try:
                self._frames_by_document = {}
                html, encoding = await self._markup(self._page.main_frame, with_boxes=with_boxes)
                break
            except Navigated:
                if time.monotonic() > end:
                    raise FetchError(f"the page still moved on to others after {self.timeout:g} s") from None
                await self.settle()
        if len(html) > 4 * (limit := self.client.http.max_size):  # the marks take room too
            raise FetchError(str(TooLarge(limit)))
        self._snapshot = Snapshot(html, url=self._page.url, encoding=encoding, rules=self._rules)
        return self._snapshot

    async def usable(self, selector: str) -> bool:
        """Whether a match is visible and enabled."""
        return await self._at_first_usable(selector, "canClick")

    async def click(self, selector: str) -> bool:
        """Click the first match that is visible and enabled. Returns whether there is one."""
        self.data.begin_action()
        return await self._at_first_usable(selector, "click")

    async def ask(self, element: str, function: str, argument: Any) -> Any:
        """Call one of our scripts in the frame that holds the element."""
        return await self._call(self._frame_of(element), function, argument)

    async def ask_frames(self, function: str) -> list[Any]:
        answers = []
        for frame in filter(self._is_read, self._page.frames):
            with suppress(Navigated):
                answers.append(await self._call(frame, function, None))
        return answers

    def url_of(self, element: str) -> str:
        frame = self._frame_of(element)
        return self._page.url if frame.url == "about:srcdoc" else frame.url

    async def _at_first_usable(self, selector: str, function: str) -> bool:
        end = time.monotonic() + self.timeout
        while time.monotonic() < end:
            for frame, elements in groupby((await self.snapshot()).ids(selector), self._frame_of):
                try:
                    found = await self._call(frame, function, list(elements))
                except Navigated:
                    found = None
                if found is None:  # the page has been drawn again since the snapshot
                    self._snapshot = None
                    break
                if found:
                    return True
            else:
                return False
        raise FetchError(f"`{selector}` was drawn anew without a pause for {self.timeout:g} s")

    def _frame_of(self, element: str) -> Frame:
        return self._frames_by_document.get(element.partition(".")[0], self._page.main_frame)

    def _is_read(self, frame: Frame) -> bool:
        """A frame from another site is an advert or a widget, unless the job lists its host."""
        if frame.parent_frame is None:
            return True
        is_own = frame.url == "about:srcdoc" or origin_of(frame.url) == origin_of(self._page.url)
        is_listed = bool(origin_of(frame.url)) and self.client.scope.allows(frame.url)
        return (is_own or is_listed) and self._is_read(frame.parent_frame)

    async def _markup(self, frame: Frame, *, with_boxes: bool) -> tuple[str, str]:
        options = {"isFrame": frame.parent_frame is not None, "withBoxes": with_boxes}
        document = await self._call(frame, "markup", options)
        self._frames_by_document[document["id"]] = frame
        html = document["html"]
        for child in filter(self._is_read, frame.child_frames):
            if frame_id := await self._id_if_shown(child):
                content, _ = await self._markup(child, with_boxes=with_boxes)
                html = with_frame(html, frame_id, content)
        return html, document["encoding"]

    async def _id_if_shown(self, frame: Frame) -> str | None:
        try:
            return await (await frame.frame_element()).evaluate(_ID_IF_SHOWN)
        except BrowserError:
            if frame.is_detached():
                return None
            raise

    async def _activity(self, horizon: float) -> _Activity:
        try:
            frames = [self._call(frame, "activity", horizon) for frame in self._page.frames if self._is_read(frame)]
            each = [_Activity(**answer) for answer in await asyncio.gather(*frames)]
        except Navigated:
            return _Activity(size=0, is_waiting=True, is_idle=False)
        return _Activity(
            size=sum(frame.size for frame in each),
            is_waiting=any(frame.is_waiting for frame in each),
            is_idle=all(frame.is_idle for frame in each),
        )

    async def _call(self, frame: Frame, function: str, argument: Any) -> Any:
        """A synchronous request or a navigation holds the page up while it waits for its turn. That is no hang."""
        call = asyncio.ensure_future(frame.evaluate(_CALL, [function, argument]))
        try:
            while not (await asyncio.wait([call], timeout=self.timeout))[0]:
                if not self._subrequests.pending:
                    raise FetchError(f"the page's scripts did not yield within {self.timeout:g} s")
            return call.result()
        except BrowserError as error:
            if "navigat" in error.message or (frame.is_detached() and not self.is_closed):
                raise Navigated from None
            raise
        finally:
            call.cancel()
