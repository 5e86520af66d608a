"""The second engine: soupsieve, on a BeautifulSoup twin of the page's tree."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import soupsieve
import tinycss2
import turbohtml
from bs4 import BeautifulSoup, Tag
from lxml import etree

from scrapefit.errors import SelectorError
from scrapefit.page.query.engine import Node
from scrapefit.page.xml import xml_root


class SoupEngine:
    def __init__(self, tree: turbohtml.Document, soup: BeautifulSoup | None = None) -> None:
        self._soup = _twin(tree) if soup is None else soup
        self._quirks = not self._soup.is_xml and _in_quirks_mode(tree)
        self._tags: dict[Node, Tag] = dict(zip(tree.select("*"), self._soup.find_all(True), strict=True))
        self._nodes = {id(tag): node for node, tag in self._tags.items()}

    def select(self, css: str, scope: Node | None = None) -> list[Node]:
        within = self._soup if scope is None else self._tags[scope]
        asked = _in_any_case(css) if self._quirks else css
        try:
            tags = within.css.select(asked)
        except (soupsieve.SelectorSyntaxError, NotImplementedError) as error:
            raise SelectorError(f"the soup engine cannot run {css!r}: {str(error).splitlines()[0]}") from error
        return [self._nodes[id(tag)] for tag in tags]

    def first_in_each(self, css: str, scopes: Iterable[Node]) -> list[Node | None]:
        return [next(iter(self.select(css, scope)), None) for scope in scopes]

    def mark(self, values: Mapping[Node, str], attribute: str) -> None:
        for node, value in values.items():
            self._tags[node][attribute] = value

    def unmark(self, nodes: Iterable[Node], attribute: str) -> None:
        for node in nodes:
            del self._tags[node][attribute]


def parse_xml(text: str) -> tuple[turbohtml.Document, SoupEngine]:
    clean = etree.tostring(xml_root(text), encoding="unicode")
    tree = turbohtml.parse_xml(clean)
    return tree, SoupEngine(tree, BeautifulSoup(clean, "lxml-xml"))


def _twin(tree: turbohtml.Document) -> BeautifulSoup:
    """Copy node by node: a second parser would repair sloppy markup in its own way."""
    soup = BeautifulSoup("", "html.parser", multi_valued_attributes=None)
    twins: dict[Any, Tag] = {tree: soup}
    for node in tree.descendants:
        if isinstance(node, turbohtml.Element):
            twins[node] = soup.new_tag(node.tag, attrs={name: node.attr(name) or "" for name in node.attrs})
            twins[node.parent].append(twins[node])
        elif isinstance(node, turbohtml.Text):
            twins[node.parent].append(node.text)
    return soup


def _in_quirks_mode(tree: turbohtml.Document) -> bool:
    doctype = "".join(node.html for node in tree.children if isinstance(node, turbohtml.Doctype))
    return bool(turbohtml.parse(f"{doctype}<p class=A>").select(".a"))


@lru_cache
def _in_any_case(css: str) -> str:
    """On a page with no modern doctype, browsers match classes and ids in any case."""
    return _caseless(tinycss2.parse_component_value_list(css))


def _caseless(tokens: list[Any]) -> str:
    parts: list[str] = []
    for token in tokens:
        if token.type == "hash":
            parts.append(f'[id="{tinycss2.serializer.serialize_string_value(token.value)}" i]')
        elif token.type == "ident" and parts[-1:] == ["."]:
            parts[-1] = f"[class~={token.serialize()} i]"
        elif token.type == "function":
            parts.append(f"{token.name}({_caseless(token.arguments)})")
        else:
            parts.append(token.serialize())
    return "".join(parts)
