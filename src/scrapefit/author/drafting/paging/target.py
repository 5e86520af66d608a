"""Which of a page's links leads to the next page."""

import logging
import re
from collections import defaultdict
from itertools import islice

from scrapefit.author.drafting.paging import words
from scrapefit.author.drafting.paging.pager import Pager, number_in, outer_links, own_number, pagers
from scrapefit.page.describe.furniture import words_for
from scrapefit.page.describe.meaning import words_in
from scrapefit.page.element import Element
from scrapefit.page.page import Page

logger = logging.getLogger(__name__)

# The evidence, in points.
_NEXT_NUMBER = 8  # where numbers are shown, "next" often leaps ten pages, as on most Korean boards
_DECLARED = 6
_SAID = 4
_CALLED = 3
_HINTED = 2  # by an arrow, or by words such as "more"
_ONE_PAGE_ON = 2
_IN_A_PAGER = 1
_ENOUGH = 3
_LONGEST_TEXT = 40


def next_target(page: Page) -> str | None:
    """The address as it is written in the page."""
    pager = next(iter(pagers(page)), None)
    current = pager.current if pager else own_number(page)
    points: dict[str, float] = defaultdict(float)
    for link in links_on(page):
        if earned := _points(link, current):
            points[href_of(link)] = max(points[href_of(link)], earned)
    if pager:
        for href in _pages_so_far(pager):
            points.pop(href, None)
        if pager.following and leads_somewhere(href_of(pager.following)):
            points[href_of(pager.following)] += _NEXT_NUMBER
    logger.info("candidates for the next page, with their points: %s", sorted(points.values(), reverse=True))
    best = max(points, key=points.__getitem__, default=None)
    return best if best and points[best] >= _ENOUGH else None


def links_on(page: Page) -> list[Element]:
    return [link for link in outer_links(page) if leads_somewhere(href_of(link))]


def href_of(link: Element) -> str:
    return link.attrs["href"].strip()


def leads_somewhere(href: str) -> bool:
    return bool(href) and (not href.startswith(("#", "javascript:")) or "__doPostBack" in href)


def marked_parts(link: Element) -> list[Element]:
    """The link, its icon, and a wrapper that holds nothing else."""
    wrappers = [outer for outer in islice(link.ancestors, 1) if len(outer.children) == 1]
    return [link, *link.subtree[1:3], *wrappers]


def bar_of(link: Element) -> Element:
    """What holds the link and its neighbours."""
    return next((outer for outer in islice(link.ancestors, 3) if len(outer.children) > 1), link)


def _pages_so_far(pager: Pager) -> list[str]:
    numbered = [inner for inner in pager.bar.subtree if "href" in inner.attrs and inner.text.isdecimal()]
    return [href_of(link) for link in numbered if int(link.text) <= pager.current]


def _points(link: Element, current: int | None) -> float:
    if len(link.text) > _LONGEST_TEXT or words.SHOWS_ALL.search(href_of(link)):
        return 0
    number = number_in(href_of(link))
    called = {word for part in marked_parts(link) for word in words_in(_class_and_source(part))}
    points = _points_for_its_face(link, called, is_numbered=number is not None)
    if "next" in link.attrs.get("rel", "").lower().split():
        points += _DECLARED
    if points <= 0 or (number and current and number < current):
        return 0
    around = called.union(*(words_in(words_for(outer)) for outer in islice(link.ancestors, 4)))
    if around & words.NOT_OF_PAGES and not number:
        return 0
    if any(word.startswith(("pagin", "pager", "pages", "pagen", "pageb")) for word in around) or _beside_numbers(link):
        points += _IN_A_PAGER
    if number == (current or 1) + 1:
        points += _ONE_PAGE_ON
    return points


def _points_for_its_face(link: Element, called: set[str], *, is_numbered: bool) -> float:
    """What a reader is told counts before what the classes say: blogs class their older posts as `prev`."""
    text = link.text
    labels = (part.attrs.get(key) for part in marked_parts(link) for key in ("aria-label", "title", "alt"))
    said = [each for each in (text, *labels) if each]
    if any(map(words.SAYS_NEXT.fullmatch, said)):
        return _SAID
    if is_numbered and words.SAYS_MORE.fullmatch(text):
        return _HINTED
    if any(map(words.SAYS_ELSEWHERE.search, said)):
        return -_DECLARED
    if any(word.startswith("next") or word == "older" for word in called):
        return 0 if "last" in called and text in words.LEAP_ARROWS else _CALLED
    if text in words.STEP_ARROWS:
        return _HINTED
    if called & {"last", "end", "prev", "previous", "double"} and not text:
        return 0
    if text in words.LEAP_ARROWS and not any(inner.text in words.STEP_ARROWS for inner in bar_of(link).subtree):
        return _HINTED
    return _HINTED if called & {"right", "forward"} and not text else 0


def _class_and_source(element: Element) -> str:
    return f"{words_for(element)} {element.attrs.get('src', '').rpartition('/')[2]}"


def _beside_numbers(link: Element) -> bool:
    text = bar_of(link).text
    return len(text) < 100 and len(re.findall(r"\d+", text)) > 1
