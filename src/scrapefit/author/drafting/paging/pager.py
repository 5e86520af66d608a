"""A row of page numbers, and which of them is the page that is open."""

import re
from collections import Counter, defaultdict
from itertools import islice
from typing import NamedTuple

from scrapefit.author.drafting.paging.words import PAGE_WORDS
from scrapefit.page.describe.pieces import pieces_of
from scrapefit.page.element import Element
from scrapefit.page.page import Page

_NUMBER = re.compile(rf"\W*(?:(?:{PAGE_WORDS}|p|第)\W*)?(\d{{1,5}})\W*(?:{PAGE_WORDS})?", re.IGNORECASE)
_IN_AN_ADDRESS = re.compile(
    r"(?:(?<![a-z])(?:p|pg)=|(?:page|paged|seite|pagina|strona|sayfa)(?:_?(?:no|nr|num|number|index))?[=/_-]?)(\d{1,4})(?!\d)",
    re.IGNORECASE,
)
_SAYS_CURRENT = re.compile(r"current|activ|select|(?<![a-z])(?:on|cur|curr|now|this|here|aktiv|actual)(?![a-z])", re.I)
_LINKS_AT_EACH_END = 1500
_YEARS = range(1900, 2100)
_MOST_WORDS = 120  # characters in a pager that are no digits


class Pager(NamedTuple):
    bar: Element
    current: int
    marker: Element | None  # what shows the current number, if that is no bare text
    following: Element | None  # the link to the next number; None on the last page that the bar shows


def pagers(page: Page) -> list[Pager]:
    """The likeliest first: those that lead to a next number."""
    found = [pager for bar, links in _bars(page).items() if (pager := _read(bar, links))]
    return sorted(found, key=lambda pager: pager.following is None)


def outer_links(page: Page) -> list[Element]:
    """A pager stands before or after its list, so the middle of a very long page is passed over."""
    nodes = page.select("a[href], link[rel~=next][href]")
    del nodes[_LINKS_AT_EACH_END:-_LINKS_AT_EACH_END]
    return [Element(page, node) for node in nodes]


def number_in(address: str) -> int | None:
    """The page number in `/page/3/` or `?p=3`."""
    found = _IN_AN_ADDRESS.findall(address)
    return int(found[-1]) if found else None


def own_number(page: Page) -> int | None:
    stated = [node.attr("href") or "" for node in page.select("link[rel~=canonical]")]
    addresses = [page.url, *stated] if page.url.startswith("http") else stated
    return next(filter(None, map(number_in, addresses)), None)


def _number(text: str) -> int | None:
    found = _NUMBER.fullmatch(text.replace("(current)", "")) if len(text) < 30 else None
    return int(found[1]) if found and int(found[1]) not in _YEARS else None


def _bars(page: Page) -> dict[Element, dict[int, Element]]:
    """Each numbered link belongs to the nearest element that says more than that number."""
    bars: dict[Element, dict[int, Element]] = defaultdict(dict)
    for link in outer_links(page):
        if (number := _number(link.text)) is not None:
            bar = next((outer for outer in islice(link.ancestors, 4) if outer.text != link.text), None)
            if bar:
                bars[bar].setdefault(number, link)
    return bars


def _read(bar: Element, links: dict[int, Element]) -> Pager | None:
    if len(re.sub(r"[\d\W]", "", bar.text)) > _MOST_WORDS or _is_in_a_grid(bar):
        return None
    items = {number: _item(link, bar) for number, link in links.items()}
    numbered = ((_number(child.text), child) for child in bar.children)
    unlinked = {number: child for number, child in numbered if number and number not in links}
    marked = [number for number, link in links.items() if _is_marked(link, items[number])]
    bare = " ".join(piece.value for piece in pieces_of(bar) if piece.kind == "text" and not piece.is_linked)
    guesses = [*unlinked, *marked[:1], *_odd_one_out(links, items), *map(int, re.findall(r"\b\d{1,5}\b", bare))]
    if (own := own_number(bar.page)) and own in links:
        guesses.append(own)
    for current in filter(None, guesses):
        is_the_last = current - 1 in links and current >= max(links)
        if current + 1 in links or is_the_last:
            marker = unlinked.get(current) or items.get(current)
            return Pager(bar=bar, current=current, marker=marker, following=links.get(current + 1))
    return None


def _is_in_a_grid(bar: Element) -> bool:
    """The days of a calendar and the cells of a table are numbers in a row too."""
    return bar.tag == "tr" and bar.parent is not None and len(bar.parent.children) > 3


def _item(link: Element, bar: Element) -> Element:
    return next(outer for outer in link.lineage if outer.parent == bar)


def _is_marked(link: Element, item: Element) -> bool:
    for element in item.subtree:
        if "aria-current" in element.attrs or _SAYS_CURRENT.search(" ".join(element.classes).replace("inactiv", "")):
            return True
    return link.attrs["href"].strip() in ("", "#")


def _odd_one_out(links: dict[int, Element], items: dict[int, Element]) -> list[int]:
    """The one number that is bold, or has classes of its own. `first` and `last` say nothing of the kind."""
    looks = {
        number: tuple(
            (inner.tag, *(name for name in inner.classes if not re.search(r"first|last|\d", name)))
            for inner in items[number].subtree
        )
        for number in links
    }
    counts = Counter(looks.values())
    odd = [number for number, look in looks.items() if counts[look] == 1]
    return odd if len(odd) == 1 and len(links) > 2 else []
