"""The parts of a page that are seldom what it is about: menus, footers, side bars, adverts and what is hidden."""

import re
from functools import lru_cache
from weakref import WeakKeyDictionary

from scrapefit.page.element import Element
from scrapefit.page.page import Page
from scrapefit.page.query.engine import Node
from scrapefit.page.text import tidy

_FURNITURE = re.compile(
    r"(?:^|[\s_-])(?:nav\w*|(?:sub|main|mega|top)?menu\w*|[gls]nb|header|masthead|footer|aside|sidebar|breadcrumbs?"
    r"|pagination|pager|toc|related|similar|recommend\w*|upsells?|facets?|filters?|dropdown|cookies?|calendar_wrap"
    r"|comments|commentlist|contentinfo|complementary|ticker|tagcloud|blogroll)(?:$|[\s_-])",
    re.IGNORECASE,
)
_ADVERT = re.compile(r"(?:^|[_-])(?:ads?|advert\w*|sponsored|werbung|anzeige)$", re.IGNORECASE)
_MOST_OF_THE_PAGE = 0.6

_page_lengths: WeakKeyDictionary[Page, int] = WeakKeyDictionary()


def is_advert(element: Element) -> bool:
    return any(map(_ADVERT.search, element.classes))


def furniture_around(element: Element) -> list[Element]:
    """The element and its ancestors that are named as furniture, or hidden. Nearest first."""
    found = []
    for outer in element.lineage:
        if outer.tag in ("main", "body", "html"):
            break
        is_marked = _is_called_furniture(words_for(outer)) or outer.node in element.page.reader.hidden
        if is_marked and (outer.tag == "nav" or not _holds_the_content(outer)):
            found.append(outer)
    return found


def words_for(element: Element) -> str:
    """Its tag, classes, id and role."""
    return " ".join([element.tag, *(element.node.attr(name) or "" for name in ("class", "id", "role"))])


@lru_cache(maxsize=4096)
def _is_called_furniture(words: str) -> bool:
    return bool(_FURNITURE.search(words))


def _holds_the_content(element: Element) -> bool:
    """A wrapper such as `with-sidebar` is named for what stands beside the content; an article has a header too."""
    if element.node.select_one("main, h1:not(:has(a, img))") is not None:  # a linked heading is the site's logo
        return True
    return share_of_the_page(element.page, _amount_of_text(element.node)) > _MOST_OF_THE_PAGE


def share_of_the_page(page: Page, characters: float) -> float:
    if page not in _page_lengths:
        _page_lengths[page] = _amount_of_text(page.root)
    return characters / max(_page_lengths[page], 1)


def _amount_of_text(node: Node) -> int:
    """Near enough to the length of its visible text, which is slow to work out for a whole page."""
    unseen = node.select("head, :is(script, style, noscript, svg, select, [hidden]):not(head *, svg *, [hidden] *)")
    return len(tidy(node.text)) - sum(len(tidy(inner.text)) for inner in unseen)
