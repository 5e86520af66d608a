"""What `render` asks for on a page: its steps, then waiting, scrolling and clicking."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import partial

from scrapefit.crawler.browser.controls import BUTTONS, FIELDS, fill_control, offered
from scrapefit.crawler.browser.rows.clicks import Clicks
from scrapefit.crawler.browser.rows.seen_rows import SeenRows
from scrapefit.crawler.browser.snapshot import Snapshot
from scrapefit.crawler.browser.tab import PATIENCE_SECONDS, Tab
from scrapefit.crawler.errors import FetchError, StepError
from scrapefit.job.loading.yaml_file import KeyPath
from scrapefit.job.render import Render, RenderStep
from scrapefit.job.templates import names_in
from scrapefit.page.describe.no_match import why_no_match
from scrapefit.page.forms.errors import FormError
from scrapefit.page.page import Page
from scrapefit.page.query.languages import parse_selector

logger = logging.getLogger(__name__)

MAX_CLICKS = 1000
_LONGEST_TIMER_SECONDS = 10  # that is waited for when an action seems to have had no effect
_POLL_SECONDS = 0.1


class Actions:
    def __init__(self, tab: Tab, render: Render, *, written: Render) -> None:
        """`render` has its holes filled, and `written` is as the job has it."""
        self._tab, self._render, self._written = tab, render, written
        self._seen: SeenRows | None = None  # while the page is being scrolled or clicked through

    async def run_steps(self) -> None:
        for number, step in enumerate(self._render.steps):
            logger.info(
                "Browser step %d: %s", number + 1, self._written.steps[number].model_dump(exclude_defaults=True)
            )
            await self._run(step, ("steps", number))

    async def whole_page(self) -> Snapshot:
        """The page after `wait_for`, `scroll` and `click`, with every row that it has shown meanwhile."""
        render = self._render
        if render.wait_for:
            await self._wait_for(render.wait_for, ("wait_for",))
        await self._scroll(render.scroll)
        if render.click:
            await self._click_through(render.click)
        seen, self._seen = self._seen, None
        return seen.page() if seen else await self._tab.snapshot()

    async def takes_effect(self, has_effect: Callable[[], Awaitable[bool]]) -> bool:
        """After an action: a page that seems to be done without any is given more time."""
        tab = self._tab
        await tab.settle()
        if await has_effect():
            return True
        end = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < end:
            await asyncio.sleep(_POLL_SECONDS)
            await tab.settle(horizon=_LONGEST_TIMER_SECONDS)
            if await has_effect():
                return True
        tab.data.raise_refusal()
        return False

    async def _run(self, step: RenderStep, key: KeyPath) -> None:
        if step.wait_for:
            await self._wait_for(step.wait_for, (*key, "wait_for"))
        elif step.scroll:
            await self._scroll(step.scroll)
        else:
            self._seen = None  # the rows that a search or another tab replaces are not wanted
            if step.click:
                await self._click(step.click, (*key, "click"))
            for selector, texts in step.fill.items():
                await self._fill(selector, texts, (*key, "fill", selector))

    async def _click(self, selector: str, key: KeyPath) -> None:
        with self._failing_at(key):
            await self._until(
                lambda: self._tab.click(selector),
                lambda page: _why_unusable(page, selector, "nothing to click", offered(page, BUTTONS)),
            )
        await self._tab.settle()

    async def _fill(self, selector: str, texts: tuple[str, ...], key: KeyPath) -> None:
        with self._failing_at(key):
            await self._until(
                lambda: fill_control(self._tab, selector, texts),
                lambda page: _why_unusable(page, selector, "no control to fill", offered(page, FIELDS)),
            )
        await self._tab.settle()

    async def _wait_for(self, selector: str, key: KeyPath) -> None:
        async def is_there() -> bool:
            return bool((await self._tab.snapshot()).page.select(selector))

        def why_not(page: Page) -> str:
            reasons = " ".join(why_no_match(page, parse_selector(selector)))
            return f"`{selector}` did not appear within {self._tab.timeout:g} s. {reasons}"

        with self._failing_at(key):
            await self._until(is_there, why_not)

    async def _until(self, attempt: Callable[[], Awaitable[bool]], why_not: Callable[[Page], str]) -> None:
        tab, end = self._tab, time.monotonic() + self._tab.timeout
        while not await attempt():
            if time.monotonic() > end:
                tab.data.raise_refusal()
                raise FormError(why_not(Page((await tab.snapshot()).payload())))
            await asyncio.sleep(_POLL_SECONDS)
            await tab.settle()

    @contextmanager
    def _failing_at(self, key: KeyPath) -> Iterator[None]:
        try:
            yield
        except FormError as cause:
            error = StepError(self._tab.client.secrets.hide(str(cause)).removesuffix("."))
            error.key = ("render", *key)
            # What is waited for may be missing from one page alone.
            error.depends_on_values = "wait_for" in key or bool(names_in(self._written.templates))
            raise error from None

    async def _scroll(self, times: int) -> None:
        tab = self._tab
        for _ in range(times):
            look = partial(self._look, (await self._seen_rows()).add_scrolled)
            tab.data.begin_action()
            await tab.ask_frames("beginScroll")
            has_new_rows = False
            while any(await tab.ask_frames("scrollOneScreen")):
                await tab.settle()
                has_new_rows |= await look()
            has_new_rows = has_new_rows or await self.takes_effect(look)
            if not has_new_rows and not any(await tab.ask_frames("isAboveTheEnd")):
                return

    async def _click_through(self, selector: str) -> None:
        clicks = Clicks(await self._seen_rows(), selector)
        for _ in range(MAX_CLICKS):
            if not await self._tab.click(selector):
                return clicks.finish(is_button_gone=True)
            if not await self.takes_effect(partial(self._look, clicks.has_effect)) and not clicks.is_worth_another():
                return clicks.finish(is_button_gone=not await self._tab.usable(selector))
        raise FetchError(f"`{selector}` still adds to the page after {MAX_CLICKS:,} clicks, the limit")

    async def _seen_rows(self) -> SeenRows:
        self._seen = self._seen or SeenRows(await self._tab.snapshot(with_boxes=True))
        return self._seen

    async def _look(self, has_new_rows: Callable[[Snapshot], bool]) -> bool:
        """Returns whether there are new rows or, where JSON is captured, new answers."""
        has_rows = has_new_rows(await self._tab.snapshot(with_boxes=True))
        return self._tab.data.has_news() or has_rows


def _why_unusable(page: Page, selector: str, lack: str, offers: str) -> str:
    state = "its matches are hidden, disabled or of another kind" if page.select(selector) else "it matches nothing"
    return f"`{selector}` gives {lack}: {state}. The page has: {offers}"
