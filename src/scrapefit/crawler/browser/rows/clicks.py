"""What a click did to a list: added to it, turned its page, or nothing.

The rows alone cannot always tell, since a page may equal the last in most rows or in all, and rows may change by
themselves. So the pager's number counts too, and what the other clicks do. If those cannot tell either, the page fails.
"""

from scrapefit.crawler.browser.rows import overlap
from scrapefit.crawler.browser.rows.seen_rows import SeenRows
from scrapefit.crawler.browser.rows.view import View
from scrapefit.crawler.browser.snapshot import Snapshot
from scrapefit.crawler.errors import FetchError

_REPEATS_AT_THE_END = 3  # of a pager without numbers, which stays at its last page or comes round
_MOST_UNDECIDED = 20  # clicks in a row


class Clicks:
    def __init__(self, seen: SeenRows, selector: str) -> None:
        self._seen, self._selector = seen, selector
        self._pages = {seen.view.contents}
        self._states = {seen.view.state}
        self._latest: View | None = None  # since the last click, while it has had no plain effect
        self._repeats: list[View] = []  # of earlier pages; they are pages themselves if the list goes on
        self._lookalikes = 0  # pages in a row that were taken for new, with no number to confirm it
        self._keeps_its_rows = self._turns = self._is_numbered = False  # as earlier clicks have shown

    def has_effect(self, snapshot: Snapshot) -> bool:
        """Whether the last click has plainly brought rows. If not, more may yet come of it."""
        has_grown, view = self._seen.look_at(snapshot), View(snapshot)
        self._latest = None
        if not view.nodes:
            return has_grown
        if (pairing := self._as_the_same_list(view)) is not None:
            has_new_rows = self._seen.add(view, pairing)
            if has_new_rows and self._lookalikes:
                raise self._undecided()
            self._repeats.clear()
            self._pages.add(view.contents)
            self._keeps_its_rows |= has_new_rows and bool(pairing)
            return has_new_rows
        is_plain = not overlap.resembles(self._last.sightings, view.sightings) or view.is_numbered_after(self._last)
        if is_plain and view.contents not in self._pages:
            self._go_on_to(view)
            self._turns, self._lookalikes = True, 0
            return True
        self._latest = view
        return False

    def is_worth_another(self) -> bool:
        """After a click that has had its time, and no plain effect."""
        view, last = self._latest, self._last
        if view is None:
            return False
        if view.contents not in self._pages:
            self._go_on_to(view)
            self._lookalikes += 1
        elif view.is_numbered_after(last) and view.state not in self._states:
            self._repeats.append(view)
            self._states.add(view.state)
            self._is_numbered = True
        elif self._is_numbered or len(self._repeats) + 1 >= _REPEATS_AT_THE_END:
            return False
        else:
            self._repeats.append(view)
        if len(self._repeats) + self._lookalikes > _MOST_UNDECIDED:
            raise self._undecided()
        return True

    def finish(self, *, is_button_gone: bool) -> None:
        """A button that stays may lead back to any page. One that goes has led to the last."""
        is_a_pager = self._turns or self._lookalikes > 1
        if self._lookalikes and not (is_a_pager and is_button_gone):
            raise self._undecided()
        if is_button_gone or self._is_numbered or self._latest is None:
            self._add_repeats(is_followed=False)

    @property
    def _last(self) -> View:
        return self._repeats[-1] if self._repeats else self._seen.view

    def _as_the_same_list(self, view: View) -> overlap.Pairing | None:
        """Which of its rows were there before. None if it may be another page."""
        before = self._seen.view
        old, new = before.sightings, view.sightings
        if not old:
            return {}
        may_grow = self._keeps_its_rows or not self._turns
        if may_grow and (pairing := overlap.as_grown(old, new)):
            if not self._keeps_its_rows and overlap.has_replaced_a_row(pairing, old, new):
                raise self._undecided()
            return pairing
        if pairing := overlap.moved_elements(old, new):
            return pairing
        shows_other_rows = [bool(row.box) for row in old] != [bool(row.box) for row in new]
        if shows_other_rows and view.contents == before.contents:  # it has them all, and hides some
            return overlap.in_place(old, new)
        is_no_pager = self._keeps_its_rows or (not self._turns and before.holds(self._selector))
        if is_no_pager and overlap.resembles(old, new) and not (self._turns and view.is_numbered_after(before)):
            return overlap.in_place(old, new)
        return None

    def _go_on_to(self, view: View) -> None:
        self._add_repeats(is_followed=True)
        self._is_numbered |= view.is_numbered_after(self._seen.view)
        self._pages.add(view.contents)
        self._states.add(view.state)
        self._seen.add(view, {})

    def _add_repeats(self, *, is_followed: bool) -> None:
        for view in self._repeats:
            before = self._seen.view
            if view.contents != before.contents or view.is_numbered_after(before):
                self._seen.add(view, {})
            elif is_followed or overlap.is_drawn_anew(before.sightings, view.sightings):
                raise self._undecided()
        self._repeats.clear()

    def _undecided(self) -> FetchError:
        return FetchError(
            f"after a click on `{self._selector}` the rows are much the same, and nothing shows whether they are "
            "another page or the same one again. For a pager, write `next` in place of `render.click`; or read its "
            "JSON, with `render.capture`"
        )


def without_rows_of(earlier: Snapshot, snapshot: Snapshot) -> Snapshot:
    """Where `next` adds to a list in place of turning it, a page is only the rows that are new."""
    after = View(snapshot)
    old, new = View(earlier).sightings, after.sightings
    pairing = overlap.as_grown(old, new) or overlap.moved_elements(old, new)
    is_another_page = overlap.is_drawn_anew(old, new) and overlap.has_replaced_a_row(pairing, old, new)
    if is_another_page or len(pairing) in (0, len(new)):
        return snapshot
    return snapshot.edited((snapshot.span_of(after.nodes[position]), "") for position in pairing)
