"""A page, with all that bears on its verdict."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlsplit

from scrapefit.crawler.verdict.evidence import FEWEST_LANDMARKS, Evidence
from scrapefit.crawler.verdict.likeness import Example, Likeness
from scrapefit.crawler.verdict.subject import clues_in_address, is_link_text, is_named_after, quotes, wording
from scrapefit.page.look import Name

_FRONT_PAGE = re.compile(r"/?(?:[a-z]{2}(?:[-_][a-z]{2})?(?:/|$))?(?:(?:index|main|home|default)(?:\.\w+)?/?)?", re.I)


@dataclass(kw_only=True, eq=False, repr=False)
class Case:
    evidence: Evidence
    asked_url: str
    asked_values: Sequence[str] = ()  # of `each`, and the cells of the row that led to it
    block: Sequence[Example] = ()  # the good pages of its block, on its site
    site: Sequence[Example] = ()  # those of all blocks
    previous: Name | None = None  # of the page before it, in a chain or an open range
    empty_texts: Sequence[str] = ()  # the job's `expect.empty`
    values_wanted: int = 0  # the rules of a block whose pages are one row each; else 0
    wanted_marks: frozenset[str] = frozenset()  # the classes and ids that its block's fields ask for
    is_promised: bool = False  # a `next` link led to it
    may_be_past_the_end: bool = False  # of an open range
    is_first: bool = False  # the job's first address
    is_listed: bool = False  # one of several addresses that the job or a sitemap gives, which need not be alike
    has_next: bool = False
    has_twin: bool = False  # another address gave the very same
    has_company: bool = False  # a page of the same make came with it, says other things, and names nothing either
    others_have_rows: bool = False  # pages of its block on other sites

    @cached_property
    def likeness(self) -> Likeness:
        return Likeness(self.evidence.look, self.block, self.site, self.previous)

    @property
    def would_end_a_list(self) -> bool:
        return self.is_promised or self.may_be_past_the_end

    @cached_property
    def was_moved(self) -> bool:
        """A redirect that only adds to the address, such as a slash, a language or a slug, is no move."""
        asked, found = urlsplit(self.asked_url).path, urlsplit(self.evidence.payload.url).path
        return asked.rstrip("/").rpartition("/")[2] not in found

    @property
    def is_oddly_moved(self) -> bool:
        return self.was_moved and not any(good.was_moved for good in self.block)

    @property
    def went_to_front_page(self) -> bool:
        if not self.was_moved:
            return False
        asked, found = urlsplit(self.asked_url), urlsplit(self.evidence.payload.url)
        is_front = asked.netloc == found.netloc and not found.query and _FRONT_PAGE.fullmatch(found.path)
        return bool(is_front) and not _FRONT_PAGE.fullmatch(asked.path)

    @property
    def has_fewer_values(self) -> bool:
        return bool(self.block) and self.evidence.filled < min(good.evidence.filled for good in self.block)

    @property
    def lacks_most_values(self) -> bool:
        filled, most = self.evidence.filled, max((good.evidence.filled for good in self.block), default=0)
        return 2 * filled <= most or filled <= 1 < self.values_wanted

    @property
    def has_wanted_part(self) -> bool:
        """It has a class or id that a field asks for, and that is no part of the site's layout."""
        layout = (example.look.marks for example in self.site if example not in self.block)
        return bool((self.wanted_marks & self.evidence.look.marks).difference(*layout))

    @cached_property
    def is_titled(self) -> bool:
        """Its title or its heading names what was asked for."""
        return not self.previous and is_named_after(self._clues, self._own_names)

    @cached_property
    def is_named(self) -> bool:
        """It names what was asked for somewhere. To quote the address, as many a block page does, is not that."""
        if self.is_titled or self.previous:
            return self.is_titled
        path = urlsplit(self.asked_url).path
        if quotes(self._clues, (line for line in self.likeness.message if path not in line)):
            return True
        return any(is_link_text(self._own_names, self.asked_url, good.evidence.payload) for good in self.site)

    @property
    def lacks_the_usual_name(self) -> bool:
        return not self.is_named and all(good.is_titled for good in self.block)

    @property
    def is_a_listing(self) -> bool:
        """Though it has no rows, it has a name that the site gives to a list, or else the place for them."""
        likeness = self.likeness
        if self.is_named or likeness.has_same_name or likeness.has_familiar_heading:
            return True
        return likeness.has_place_for_rows and not self.lacks_the_usual_name

    @property
    def has_own_content(self) -> bool:
        """It has more to say of its subject than a notice could."""
        return self.is_named and (self.likeness.parts_kept >= FEWEST_LANDMARKS or not self.likeness.is_brief)

    @cached_property
    def wording(self) -> frozenset[str]:
        """What it would say of any other subject too."""
        lines = [*(self.likeness.remark or self.likeness.message), *self.likeness.new_statuses]
        return wording(lines, leaving_out=self._clues) or wording(lines, leaving_out=())

    @property
    def is_declared_empty(self) -> bool:
        look = self.evidence.look
        return any(text in line for text in self.empty_texts for line in (*look.lines, *look.name, *look.statuses))

    @property
    def _clues(self) -> list[str]:
        return [*clues_in_address(self.asked_url), *self.asked_values]

    @property
    def _own_names(self) -> set[str]:
        """The parts of its title, and its heading, but for those that every good page has."""
        names = [self.evidence.look.name, *(good.look.name for good in self.site)]
        mine, *others = ({*name.title_parts, name.heading} for name in names)
        return mine - set.intersection(*others) if others else mine
