"""An element as users see it."""

from collections.abc import Iterator
from dataclasses import dataclass

import turbohtml

from scrapefit.page.page import Page
from scrapefit.page.query.engine import Node
from scrapefit.page.query.interface import RowNodes, Selector
from scrapefit.page.query.languages import parse_selector
from scrapefit.page.text import own_text


@dataclass(frozen=True, repr=False)
class Element:
    page: Page
    node: Node
    taken: str | None = None  # what its selector asked for, if that was not its text

    @property
    def tag(self) -> str:
        return self.node.tag

    @property
    def text(self) -> str:
        """The visible text; after `::attr(name)`, `::own-text` or `::html`, what that asks for."""
        return self.page.text(self.node) if self.taken is None else self.taken

    @property
    def own_text(self) -> str:
        """The text that lies in none of its children."""
        return own_text(self.node)

    @property
    def classes(self) -> list[str]:
        return (self.node.attr("class") or "").split()

    @property
    def attrs(self) -> dict[str, str]:
        """The attributes as they are written."""
        return {name: self.node.attr(name) or "" for name in self.node.attrs}

    @property
    def html(self) -> str:
        return self.node.html

    @property
    def path(self) -> str:
        """A selector for this element alone."""
        return self.node.css_path()

    @property
    def line(self) -> int | None:
        """Where its tag starts in the source; None for an element that the parser implied."""
        return self.node.source_line

    @property
    def parent(self) -> "Element | None":
        parent = self.node.parent
        return Element(self.page, parent) if isinstance(parent, turbohtml.Element) else None

    @property
    def ancestors(self) -> Iterator["Element"]:
        """Nearest first."""
        return (Element(self.page, node) for node in self.node.ancestors if isinstance(node, turbohtml.Element))

    @property
    def lineage(self) -> list["Element"]:
        """This element, and then its ancestors."""
        return [self, *self.ancestors]

    @property
    def earlier_siblings(self) -> Iterator["Element"]:
        """Nearest first."""
        siblings = self.node.previous_siblings
        return (Element(self.page, node) for node in siblings if isinstance(node, turbohtml.Element))

    @property
    def later_siblings(self) -> Iterator["Element"]:
        """Nearest first."""
        return (Element(self.page, node) for node in self.node.next_siblings if isinstance(node, turbohtml.Element))

    @property
    def subtree(self) -> list["Element"]:
        """This element and all inside it, in document order."""
        return [Element(self.page, node) for node in (self.node, *self.node.select("*"))]

    @property
    def children(self) -> list["Element"]:
        return [Element(self.page, node) for node in self.node.children if isinstance(node, turbohtml.Element)]

    def select(self, selector: str) -> list["Element"]:
        """The matches inside this element, as a field finds them in its row."""
        return selected(self.page, parse_selector(selector), [self.node])

    def __repr__(self) -> str:
        return f"<{self.tag} {self.text[:60]!r}>"


def elements_at(page: Page, css: str) -> list[Element]:
    return [Element(page, node) for node in page.select(css)]


def selected(page: Page, selector: Selector, rows: RowNodes = None) -> list[Element]:
    """The selector's matches in the first row."""
    return selected_in_each(page, selector, rows)[0]


def selected_in_each(page: Page, selector: Selector, rows: RowNodes) -> list[list[Element]]:
    """An element's text is worked out only if somebody asks for it."""
    if selector.takes_text:
        return [[Element(page, node) for node in nodes] for nodes in selector.elements(page, rows)]
    return [[Element(page, node, value or "") for node, value in found] for found in selector.matches(page, rows)]
