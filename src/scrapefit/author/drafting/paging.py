"""The link to the next page."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from scrapefit.author.suggest.spots import json_spots
from scrapefit.page.describe.naming import names, quoted, unique_selector, weak_names
from scrapefit.page.element import Element
from scrapefit.page.page import Page

_WORDS = (
    "next|older(?: posts| entries)?|weiter|vor|nächste|suivante?|siguiente|successiva|avanti|próxim[ao]|seguinte"
    "|volgende|nästa|neste|næste|seuraava|następna|další|következő|sonraki|далее|следующая|다음|次へ|次のページ|下一页"
)
_PAGE = "page|seite|página|pagina|strona|страница|페이지"
_SAYS_NEXT = re.compile(rf"\W*(?:go to )?(?:(?:{_PAGE}) )?(?:{_WORDS})(?: ?(?:{_PAGE}))?\W*", re.IGNORECASE)
_CALLED_NEXT = re.compile(r"(?<![a-z])next|Next")
_CURRENT = (".current", ".active", ".selected", ".on", "[aria-current]", "strong", "b", "em")
_ARROWS = ("›", ">", "→", "»", "▶")
_NEXT_KEY = re.compile(r"next", re.IGNORECASE)


def next_selector(page: Page) -> str | None:
    """One that also works on later pages, so never a page's number or a position."""
    return next((css for css in next_selectors(page) if len(link_targets(page, css)) == 1), None)


def link_targets(page: Page, css: str) -> set[str]:
    links = (page.link_at(node) for node in page.select(css))
    return {link for link in links if link and not link.startswith(("#", "javascript:"))}


def next_selectors(page: Page) -> Iterator[str]:
    yield from ("a[rel~=next]", "link[rel~=next]")
    links = [Element(page, node) for node in page.select("a[href]")]
    # Where numbers are shown, "next" often leaps ten pages, as on most Korean boards.
    yield from _after_current_page(links)
    for link in links:
        for marked in (link, *link.children[:1], *islice(link.ancestors, 1)):
            yield from filter(_CALLED_NEXT.search, [*names(marked), *weak_names(marked)])
            for key in ("aria-label", "title", "alt"):
                if _SAYS_NEXT.fullmatch(said := marked.attrs.get(key, "")):
                    yield f"{marked.tag}[{key}={quoted(said)}]"
        if _SAYS_NEXT.fullmatch(link.text):
            yield from (f"{name} a:contains({quoted(link.text)})" for name in _holders(link))
            yield f"a:contains({quoted(link.text)})"
    texts = {link.text for link in links}
    yield from (f"a:contains({quoted(arrow)})" for arrow in _ARROWS if arrow in texts)


def next_in_json(document: Any) -> str | dict[str, str] | None:
    """The path of a link, or a cursor with a guess at its parameter."""
    spots = [spot for spot in json_spots(document) if _NEXT_KEY.search(spot.path) and "[0]" not in spot.path]
    if links := [spot.path for spot in spots if spot.value.startswith(("http", "/", "?"))]:
        return links[0]
    cursors = [spot.path for spot in spots if spot.value not in ("True", "False")]
    return (
        {"param": "page" if cursors[0].lower().endswith("page") else "cursor", "from": cursors[0]} if cursors else None
    )


def _after_current_page(links: list[Element]) -> Iterator[str]:
    for link in (link for link in links if link.text.isdecimal() and len(link.text) < 6):
        item = link.parent if link.parent and link.parent.text == link.text else link
        before = next(item.earlier_siblings, None)
        if before is None or before.text != str(int(link.text) - 1) or item.parent is None:
            continue
        bar = unique_selector(item.parent)
        for mark in _CURRENT:
            if link.page.select(f"{bar} > {mark}") == [before.node]:
                yield f"{bar} > {mark} + {item.tag}"


def _holders(link: Element) -> list[str]:
    return [name for outer in islice(link.ancestors, 3) for name in names(outer)[:1]]
