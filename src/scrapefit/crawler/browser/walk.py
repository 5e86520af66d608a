"""The pages that one tab gives: its state after each click on `next`, or the JSON answers that it loads."""

import hashlib
from collections.abc import AsyncIterator
from dataclasses import replace

from scrapefit.crawler.browser.actions import MAX_CLICKS, Actions
from scrapefit.crawler.browser.rows.clicks import without_rows_of
from scrapefit.crawler.browser.rows.view import View
from scrapefit.crawler.browser.snapshot import Snapshot
from scrapefit.crawler.browser.states import Sequel, with_sequel
from scrapefit.crawler.browser.tab import Tab
from scrapefit.crawler.errors import FetchError, StepError
from scrapefit.extract.reading import Reading
from scrapefit.job.pages import PageBlock
from scrapefit.job.render import Render
from scrapefit.page.forms.errors import listed
from scrapefit.page.pager import is_disabled, is_script_link
from scrapefit.page.payload import Payload


class Walk:
    def __init__(self, tab: Tab, block: PageBlock, render: Render) -> None:
        """`render` is the block's, with its holes filled."""
        assert block.render
        self.tab, self._block = tab, block
        self._render, self._button = render, block.next and block.next.button
        self._actions = Actions(tab, render, written=block.render)

    def pages(self, document: Payload) -> AsyncIterator[Payload]:
        return self._answers(document) if self._render.capture else self._states(document)

    async def first_state(self, document: Payload) -> Snapshot:
        await self.tab.open(document)
        await self._actions.run_steps()
        return await self._actions.whole_page()

    async def _states(self, document: Payload) -> AsyncIterator[Payload]:
        state = shown = await self.first_state(document)
        has_own_state = bool(self._render.steps)  # which a new tab, at a link's address, would not have
        while True:
            if self.tab.data.has_refusals and not _has_values(state):
                self.tab.data.raise_refusal()
            sequel = await self._sequel(clicks_links=has_own_state)
            page = replace(shown.payload(), link_header=document.link_header)
            yield with_sequel(page, sequel) if sequel else page
            if sequel is not Sequel.MORE:
                return
            has_own_state = True
            await self._turn_page()
            earlier, state = state, await self._actions.whole_page()
            shown = without_rows_of(earlier, state)

    async def _sequel(self, *, clicks_links: bool) -> Sequel | None:
        """None where `next` is followed as on any page."""
        if not self._button:
            return None
        page = (await self.tab.snapshot()).page
        links = (page.link_at(node) for node in page.select(self._button) if not is_disabled(node))
        has_address = any(link and not is_script_link(link, page.url) for link in links)
        if (clicks_links or not has_address) and await self.tab.usable(self._button):
            return Sequel.MORE
        return None if has_address else Sequel.NOTHING

    async def _turn_page(self) -> None:
        assert self._button
        before = _gist(await self.tab.snapshot())

        async def has_turned() -> bool:
            return _gist(await self.tab.snapshot()) not in (before, ())

        if await self.tab.click(self._button):
            await self._actions.takes_effect(has_turned)

    async def _answers(self, document: Payload) -> AsyncIterator[Payload]:
        """Each is held back until it is known whether another follows, since a click may load none."""
        data = self.tab.data
        await self.first_state(document)
        if not data.has_answers:
            await self._actions.takes_effect(self._has_answers)
        if not (answers := data.take_answers()):
            error = StepError(f"the page loads no JSON from such an address. It loads: {listed(data.json_endpoints)}")
            error.key, error.depends_on_values = ("render", "capture"), True
            raise error
        texts: set[str] = set()
        given: set[bytes] = set()
        answers = self._unrepeated(answers, given)
        while answers:
            answer, *answers = answers
            answers = answers or self._unrepeated(await self._click_for_answers(texts), given)
            yield with_sequel(answer, Sequel.MORE if answers else Sequel.NOTHING)

    def _unrepeated(self, answers: list[Payload], given: set[bytes]) -> list[Payload]:
        """A page may ask twice for the same rows, with another counter or time in the request and the answer."""
        new = []
        for answer in answers:
            if (digest := _digest_of_rows(Reading(answer, self._block))) not in given:
                given.add(digest)
                new.append(answer)
        return new

    async def _click_for_answers(self, texts: set[str]) -> list[Payload]:
        """A pager may show one answer over several pages. `texts` holds those that it has shown."""
        tab = self.tab

        async def has_moved() -> bool:
            return tab.data.has_answers or (await tab.snapshot()).text not in texts

        for _ in range(MAX_CLICKS):
            texts.add((await tab.snapshot()).text)
            if not (self._button and await tab.click(self._button) and await self._actions.takes_effect(has_moved)):
                return []
            await self._actions.whole_page()
            if tab.data.has_answers:
                return tab.data.take_answers()
            tab.data.raise_refusal()
        raise FetchError(f"`next` has loaded no JSON to capture in {MAX_CLICKS:,} clicks, the limit")

    async def _has_answers(self) -> bool:
        return self.tab.data.has_answers


def _gist(snapshot: Snapshot) -> tuple[str, ...]:
    """What changes when the page is turned."""
    return (snapshot.text,) if snapshot.reading.row_nodes is None else View(snapshot).contents


def _digest_of_rows(answer: Reading) -> bytes:
    """An answer without rows is taken whole, so that the crawl can judge whether it is an error."""
    items = answer.items if answer.rules.rows else answer.documents
    return hashlib.blake2b(ascii(items).encode() if items else answer.payload.body).digest()


def _has_values(snapshot: Snapshot) -> bool:
    if snapshot.reading.rules.takes_a_data_file:  # the page is only being looked at
        return True
    rows = snapshot.reading.rows()
    return any(any(rows.values(name)) for name in rows.columns)
