"""A selector for the next link. None has a page's number in it, so each works on the later pages too."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from scrapefit.author.drafting.paging.pager import Pager, pagers
from scrapefit.author.drafting.paging.target import (
    bar_of,
    href_of,
    leads_somewhere,
    links_on,
    marked_parts,
    next_target,
)
from scrapefit.author.drafting.paging.words import SAYS_NEXT
from scrapefit.page.describe.naming import lasting_selectors, names, quoted, tag_of, weak_names
from scrapefit.page.element import Element, elements_at
from scrapefit.page.page import Page

_CALLED_NEXT = re.compile("next|older|right|forward", re.IGNORECASE)
_MOST_HOLDERS = 12


def next_selector(pages: Sequence[Page]) -> str | None:
    """One that leads to the next page on each of these that has one."""
    aims = [(page, target) for page in pages if (target := next_target(page))]
    candidates = (css for page, target in aims for css in selectors_to(page, target))
    return next((css for css in candidates if all(link_targets(page, css) == {aim} for page, aim in aims)), None)


def next_button(page: Page) -> str | None:
    """What a browser would click, on a page whose pager has no addresses."""
    for control in elements_at(page, "button, a, [role=button]"):
        said = [control.text, *(control.attrs.get(key, "") for key in ("aria-label", "title"))]
        if any(map(SAYS_NEXT.fullmatch, said)) and "disabled" not in control.attrs:
            for css in _by_its_marks(control):
                if page.select(css) == [control.node]:
                    return css
    return None


def link_targets(page: Page, css: str) -> set[str]:
    links = ((page.link_at(node) or "").strip() for node in page.select(css))
    return set(filter(leads_somewhere, links))


def selectors_to(page: Page, target: str) -> Iterator[str]:
    """Those that lead there alone, best first."""
    links = [link for link in links_on(page) if href_of(link) == target]
    after_current = [css for pager in pagers(page) for css in _after_the_current_page(pager)]
    candidates = chain(
        ("a[rel~=next]", "link[rel~=next]"),
        (css for css in after_current if ":nth-" not in css and not css.startswith("/")),
        (css for link in links for css in _by_its_marks(link)),
        after_current,
        (css for link in links if not re.search(r"\d", link.text) for css in _by_its_place(link)),
    )
    return (css for css in dict.fromkeys(candidates) if link_targets(page, css) == {target})


def _after_the_current_page(pager: Pager) -> Iterator[str]:
    bar, marker = pager.bar, pager.marker
    if marker is None:  # CSS cannot see bare text
        name = next((name for name in bar.classes if re.fullmatch(r"[\w-]+", name)), None)
        holder = f"//{bar.tag}[contains(@class, '{name}')]" if name else f"//{bar.tag}[count(a) > 1]"
        yield f"{holder}/text()[number(translate(., '[]|()', '')) > 0]/following-sibling::a[1]"
        return
    route = ""
    for sibling in marker.later_siblings:
        route += f" + {tag_of(sibling)}"
        if any(inner.tag == "a" for inner in sibling.subtree):
            break
    for holder in islice(lasting_selectors(bar), _MOST_HOLDERS) if route else ():
        for mark in _marks_of_the_current_page(marker):
            if all(bar.page.text(node) == marker.text for node in bar.page.select(f"{holder} > {mark}")):
                yield f"{holder} > {mark}{route}"


def _marks_of_the_current_page(marker: Element) -> Iterator[str]:
    tag = tag_of(marker)
    for inner in marker.subtree:
        marks = [f".{name}" for name in inner.classes if re.fullmatch(r"(?!first|last)[a-zA-Z][a-zA-Z_-]*", name)]
        marks += [f"[{key}]" for key in ("aria-current", "disabled") if key in inner.attrs]
        if inner.attrs.get("href") == "#":
            marks.append('a[href="#"]')
        if inner.tag not in ("a", "li", "td"):
            marks.append(tag_of(inner))
        yield from marks if inner == marker else (f"{tag}:has({mark})" for mark in marks)
    yield "a:not([href])" if tag == "a" else f"{tag}:not(:has(a[href]))"
    yield f"{tag}:not([class])"


def _by_its_marks(link: Element) -> Iterator[str]:
    own: list[str] = []
    for part in marked_parts(link):
        own += filter(_CALLED_NEXT.search, [*names(part), *weak_names(part)])
        for key in ("aria-label", "title", "alt"):
            if SAYS_NEXT.fullmatch(said := part.attrs.get(key, "")) and not re.search(r"\d", said):
                own.append(f"{part.tag}[{key}={quoted(said)}]")
        if part.tag == "img" and (source := part.attrs.get("src", "").rpartition("/")[2]):
            own.append(f"img[src$={quoted(source)}]")
    holders = [name for outer in islice(link.ancestors, 3) for name in names(outer)[:1]]
    yield from own
    if words := _lasting_words(link):
        says = f"{tag_of(link)}:contains({quoted(words)})"
        for css in (says, f'{says}:not(:contains({quoted(words * 2)}), :contains("|"))'):  # > but neither >> nor >|
            yield from (f"{holder} {css}" for holder in holders)
            yield css
    yield from (f"{holder} {css}" for holder in holders for css in own)


def _lasting_words(link: Element) -> str:
    """`Next` of `Next 20`, and nothing of `Page 2`."""
    if re.search(r"\d", link.text) and not SAYS_NEXT.fullmatch(link.text):
        return ""
    return re.split(r"\d", link.text)[0].strip()


def _by_its_place(link: Element) -> Iterator[str]:
    """Counted from the bar's end, since its start changes as the pages go by."""
    bar = bar_of(link)
    if bar == link:
        return
    item = next(outer for outer in link.lineage if outer.parent == bar)
    place = f":nth-last-child({len(list(item.later_siblings)) + 1})"
    says = f":contains({quoted(link.text)})" if link.text else ""
    for holder in islice(lasting_selectors(bar), _MOST_HOLDERS):
        yield f"{holder} > {tag_of(item)}{says or place}"
        yield f"{holder} > {tag_of(item)}{says}{place}"
