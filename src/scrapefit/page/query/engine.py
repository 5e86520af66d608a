"""The adapter between a page and whatever matches its selectors."""

from collections.abc import Iterable, Mapping
from typing import Literal, Protocol

import turbohtml

Node = turbohtml.Element
EngineName = Literal["auto", "soup"]


class Engine(Protocol):
    def select(self, css: str, scope: Node | None = None) -> list[Node]:
        """The matches under `scope`, or in the whole document, in document order."""

    def first_in_each(self, css: str, scopes: Iterable[Node]) -> list[Node | None]: ...

    def mark(self, values: Mapping[Node, str], attribute: str) -> None: ...

    def unmark(self, nodes: Iterable[Node], attribute: str) -> None: ...


class TurboEngine:
    def __init__(self, tree: turbohtml.Document) -> None:
        self._tree = tree

    def select(self, css: str, scope: Node | None = None) -> list[Node]:
        return (self._tree if scope is None else scope).select(css)

    def first_in_each(self, css: str, scopes: Iterable[Node]) -> list[Node | None]:
        return [scope.select_one(css) for scope in scopes]

    def mark(self, values: Mapping[Node, str], attribute: str) -> None:
        for node, value in values.items():
            node.attrs[attribute] = value

    def unmark(self, nodes: Iterable[Node], attribute: str) -> None:
        for node in nodes:
            del node.attrs[attribute]
