"""What a reader sees in an element, piece by piece."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Literal, NamedTuple

import turbohtml

from scrapefit.page.describe.meaning import HEADINGS
from scrapefit.page.describe.repeats import NO_CONTENT
from scrapefit.page.element import Element
from scrapefit.page.text import tidy

_BOLD = frozenset({"b", "strong", "th", *HEADINGS})
# Pages written by hand use these differently from one record to the next, so they are no part of a piece's place.
_FORMATTING = frozenset({"a", "b", "strong", "i", "em", "u", "font", "span", "small", "center", "nobr", "sup", "tbody"})


class Piece(NamedTuple):
    kind: Literal["text", "link", "image"]
    value: str
    place: str = ""  # the tags that lead to it, with a table cell's position
    is_linked: bool = False
    is_bold: bool = False


def pieces_of(element: Element) -> Iterator[Piece]:
    """In document order."""
    page = element.page
    pending: list[tuple[turbohtml.Node, Piece]] = [(element.node, Piece("text", ""))]
    while pending:
        node, around = pending.pop()
        if isinstance(node, turbohtml.Text):
            if any(map(str.isalnum, node.text)):
                yield around._replace(value=tidy(node.text))
            continue
        if not isinstance(node, turbohtml.Element):
            continue
        if node != element.node and not page.is_xml and (node.tag in NO_CONTENT or node in page.reader.hidden):
            continue
        if (href := node.attr("href")) and href != "#":
            yield Piece("link", href)
            around = around._replace(is_linked=True)
        if node.tag == "img":
            yield Piece("image", node.attr("data-src") or node.attr("src") or "")
        if node.tag in _BOLD:
            around = around._replace(is_bold=True)
        pending += reversed(list(_children(node, around)))


def text_after(element: Element, *, past_breaks: bool = False) -> str:
    """The bare text between an element and the next one."""
    return tidy(" ".join(_bare_texts(element.node.next_siblings, past_breaks)))


def text_before(element: Element, *, past_breaks: bool = False) -> str:
    return tidy(" ".join(_bare_texts(element.node.previous_siblings, past_breaks)[::-1]))


def _bare_texts(nodes: Iterable[turbohtml.Node], past_breaks: bool) -> list[str]:
    near = takewhile(lambda node: not isinstance(node, turbohtml.Element) or (past_breaks and node.tag == "br"), nodes)
    return [node.text for node in near if isinstance(node, turbohtml.Text)]


def _children(node: turbohtml.Element, around: Piece) -> Iterator[tuple[turbohtml.Node, Piece]]:
    cells = 0
    for child in node.children:
        if not isinstance(child, turbohtml.Element) or child.tag in _FORMATTING:
            yield child, around
        elif child.tag in ("td", "th"):
            cells += 1
            yield child, around._replace(place=f"{around.place}/cell{cells}")
        else:
            yield child, around._replace(place=f"{around.place}/{child.tag}")
