"""The values in a record: what a reader sees there, and where its links and pictures lead."""

import re
from collections.abc import Iterator

from scrapefit.author.suggest.spots import PageSpot
from scrapefit.page.describe.naming import is_label, names
from scrapefit.page.describe.repeats import NO_CONTENT
from scrapefit.page.element import Element

# The address in `window.open('/files/7.pdf')`.
ADDRESS_IN_A_SCRIPT = (
    r"""['"]((?:https?://|\.{0,2}/)[^'"\s]+|[^'"\s]+\.(?:pdf|html?|aspx?|php|jsp|do|mp3)\b[^'"]*)['"]"""
)

_IMAGE_SOURCES = ("data-src", "data-original", "src")  # where loading is lazy, `src` is a placeholder
_SHARES_A_LINK = re.compile(r"[?&](?:u|url|text|link|body|status|media)=[^&]*https?(?::|%3A)", re.IGNORECASE)


def content_of(element: Element, row: Element) -> Iterator[PageSpot]:
    page, attrs = element.page, element.attrs
    is_unseen = not page.is_xml and (element.tag in NO_CONTENT or element.node in page.reader.hidden)
    if element != row and (is_unseen or is_label(element)):
        return
    parts = [child for child in element.children if child.text and (names(child) or is_label(child))]
    is_whole = bool(element.own_text) and not parts
    if is_whole and is_cut_short(element):
        yield PageSpot(attrs["title"], element, row, "::attr(title)")
    elif is_whole and any(map(str.isalnum, element.text)):
        yield PageSpot(element.text, element, row)
    elif any(map(str.isalnum, element.own_text)):
        yield PageSpot(element.own_text, element, row, "::own-text")
    for name in _valued_attributes(element, is_row=element == row):
        yield PageSpot(page.attribute(element.node, name) or "", element, row, f"::attr({name})")
    for child in element.children:
        yield from (spot for spot in content_of(child, row) if not is_whole or spot.attribute)


def is_link(element: Element) -> bool:
    """It leads to a page or a file of its own."""
    href = element.attrs.get("href", "").strip()
    return bool(href) and not href.lower().startswith(("#", "javascript:")) and not _SHARES_A_LINK.search(href)


def scripted_link(element: Element) -> str | None:
    """The attribute whose script holds an address, if the element is no plain link."""
    attrs = {} if is_link(element) else element.attrs
    return next((name for name in ("onclick", "href") if re.search(ADDRESS_IN_A_SCRIPT, attrs.get(name, ""))), None)


def addresses_in_data(element: Element) -> list[str]:
    """The `data-` attributes in which a script keeps the link, where the element has none of its own."""
    attrs = {} if is_link(element) or element.tag == "img" else element.attrs
    named = (name for name in attrs if re.fullmatch(r"data-[a-z-]+", name) and not re.search("im|src|bg|back", name))
    return [name for name in named if re.match(r"https?://\S+$|/\w\S*$", attrs[name])]


def is_cut_short(element: Element) -> bool:
    """Its `title` says the same as its text, at full length."""
    title = element.attrs.get("title", "")
    return bool(title) and title.startswith(element.text.rstrip(".… "))


def _valued_attributes(element: Element, *, is_row: bool) -> list[str]:
    attrs = {name: value for name, value in element.attrs.items() if value}
    if element.page.is_xml:
        return [name for name in attrs if name.isidentifier()]
    if element.tag == "img":
        return [name for name in _IMAGE_SOURCES if not attrs.get(name, "data:").startswith("data:")][:1]
    wanted = ["datetime", "content", *addresses_in_data(element)]
    if is_link(element):
        wanted.insert(0, "href")
    if is_row:
        wanted += ["data-id", "data-sku"]
    if element.tag in ("audio", "video", "source"):
        wanted.append("src")
    return [name for name in wanted if name in attrs]
