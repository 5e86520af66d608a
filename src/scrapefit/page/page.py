"""A parsed HTML or XML page."""

import re
from collections.abc import Iterator
from functools import cached_property

import turbohtml

from scrapefit.errors import UsageError
from scrapefit.page.aria import aria_grids, is_aria_grid
from scrapefit.page.links import absolute
from scrapefit.page.payload import Payload
from scrapefit.page.query.engine import Engine, EngineName, Node, TurboEngine
from scrapefit.page.query.interface import RowNodes, Selector
from scrapefit.page.query.languages import parse_selector
from scrapefit.page.visible.reader import TextReader
from scrapefit.page.visible.shadow import ShadowTrees

_LINK_ATTRIBUTES = ("href", "src")
_OTHER_LANGUAGE_MARKS = (
    "head/meta[@http-equiv='content-language' or @http-equiv='Content-Language']/@content|body/@lang"
)
_COMMENT = re.compile(r"<!--(.*?)-->", re.DOTALL)


class Page:
    """Code outside this package passes nodes back to the page and never looks inside them."""

    def __init__(self, payload: Payload, *, encoding: str | None = None, engine: EngineName = "auto") -> None:
        if engine not in ("auto", "soup"):
            raise UsageError(f"engine must be 'auto' or 'soup', not {engine!r}")
        self.url = payload.url
        self.encoding, self.source = payload.decode(encoding)
        self.is_xml = payload.is_xml(self.source)
        self._engine_name = engine
        shadows = ShadowTrees()
        self._tree, self.engine = _parsed(self.source, engine, shadows, xml=self.is_xml)
        self.reader = TextReader(self._tree, shadows, styled=not self.is_xml)

    @cached_property
    def root(self) -> Node:
        return next(node for node in self._tree.children if isinstance(node, turbohtml.Element))

    @property
    def lang(self) -> str | None:
        if declared := self.root.attr("lang") or self.root.attr("xml:lang"):
            return declared
        other = self.root.xpath_one(_OTHER_LANGUAGE_MARKS)
        return other if isinstance(other, str) and other else None

    @cached_property
    def base_url(self) -> str:
        base = self._tree.select_one("base[href]")
        return self.url if base is None else absolute(base.attr("href") or "", self.url)

    def select(self, selector: Selector | str) -> list[Node]:
        return self.select_each(None, selector)[0]

    def select_each(self, rows: RowNodes, selector: Selector | str) -> list[list[Node]]:
        """The elements matched in each row."""
        return (parse_selector(selector) if isinstance(selector, str) else selector).elements(self, rows)

    def text(self, node: Node) -> str:
        return self.reader.text(node)

    def raw_text(self, node: Node) -> str:
        return node.text

    def tag(self, node: Node) -> str:
        return node.tag

    def attribute(self, node: Node, name: str) -> str | None:
        value = node.attr(name)
        if value is not None and name in _LINK_ATTRIBUTES:
            return absolute(value, self.base_url, self.encoding)
        return value

    def link_at(self, node: Node) -> str | None:
        """Where clicking this node leads: its own link, one inside it, or one around it."""
        if self.is_xml and node.attr("href") is None:
            return self.text(node)
        holders = (node.closest("[href]"), node.select_one("a[href]"))
        return next((holder.attr("href") for holder in holders if holder is not None), None)

    def tables_at(self, node: Node) -> list[Node]:
        """The table that this node is, or is a row group of; else the outermost tables inside it."""
        if node.tag in ("table", "thead", "tbody", "tfoot"):
            table = node.closest("table")
            return [] if table is None else [table]
        if is_aria_grid(node):
            return [node]
        return node.select("table:not(:scope table table)") or aria_grids(node)

    def table_before(self, table: Node) -> Node | None:
        """The table that ends where this one starts, with no text between them."""
        return _table_beside(table, backwards=True)

    def table_after(self, table: Node) -> Node | None:
        return _table_beside(table, backwards=False)

    @cached_property
    def has_scripts(self) -> bool:
        return self._tree.select_one('script:not([type*="json" i]), [onclick]') is not None

    def comments(self) -> list[str]:
        return [node.data for node in self._tree.xpath_iter("//comment()") if isinstance(node, turbohtml.Comment)]

    def uncommented(self, having: str = "<") -> "Page | None":
        """This page with the markup in its comments brought to life, if any comment holds `having`."""
        opened = [comment for comment in self.comments() if having in comment.lower()]
        if not opened:
            return None
        wanted = set(opened)
        source = _COMMENT.sub(lambda found: found[1] if found[1] in wanted else found[0], self._tree.html)
        page = Page(Payload.from_text(source, self.url), engine=self._engine_name)
        page.encoding = self.encoding
        return page


def _parsed(source: str, engine: EngineName, shadows: ShadowTrees, *, xml: bool) -> tuple[turbohtml.Document, Engine]:
    if xml:
        from scrapefit.page.query.soup import parse_xml

        return parse_xml(source)
    tree = turbohtml.parse(source, allow_declarative_shadow_roots=False)
    shadows.open_all(tree)
    if engine == "soup":
        from scrapefit.page.query.soup import SoupEngine

        return tree, SoupEngine(tree)
    return tree, TurboEngine(tree)


def _table_beside(table: Node, *, backwards: bool) -> Node | None:
    for holder in (table, *table.ancestors):
        pending: list[Iterator[turbohtml.Node]] = [holder.previous_siblings if backwards else holder.next_siblings]
        while pending:
            node = next(pending[-1], None)
            if node is None:
                pending.pop()
            elif isinstance(node, turbohtml.Text) and node.text.strip():
                return None
            elif isinstance(node, Node) and node.tag == "table":
                return node
            elif isinstance(node, Node) and node.tag not in ("script", "style", "head"):
                pending.append(iter(node.children[::-1] if backwards else node.children))
    return None
