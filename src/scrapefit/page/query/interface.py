"""What every query can do, whichever language it is written in."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from scrapefit.page.query.engine import Node

if TYPE_CHECKING:
    from scrapefit.page.page import Page

RowNodes = Sequence[Node] | None  # None: the whole page is the one row


class Scope(Protocol):
    """The rows that a query is asked of. Each language looks at them in its own way."""

    @property
    def row_page(self) -> "Page": ...

    @property
    def row_nodes(self) -> RowNodes: ...

    @property
    def row_json(self) -> list[list[Any]]:
        """For each row, the JSON values that `$` stands for."""


class Query(ABC):
    source: str

    @abstractmethod
    def values(self, scope: Scope) -> list[list[Any]]:
        """For each row, the value of every match, in document order."""

    def first_values(self, scope: Scope) -> list[Any]:
        """For each row, the value of its first match, or None."""
        return [values[0] if values else None for values in self.values(scope)]


class Match(NamedTuple):
    node: Node  # for an attribute or a piece of text, the element that holds it
    value: str | None


class Selector(Query):
    """A query over a page's elements."""

    attribute: str  # the one that it takes from them, or "" if it takes what they say

    @property
    @abstractmethod
    def takes_text(self) -> bool:
        """Whether each value is all that a matched element says."""

    @abstractmethod
    def elements(self, page: "Page", rows: RowNodes) -> list[list[Node]]:
        """For each row, the elements matched, in document order."""

    @abstractmethod
    def matches(self, page: "Page", rows: RowNodes) -> list[list[Match]]: ...

    def values(self, scope: Scope) -> list[list[Any]]:
        return [[match.value for match in matches] for matches in self.matches(scope.row_page, scope.row_nodes)]
