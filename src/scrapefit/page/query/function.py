"""A Python function as a field: the one query that is not written as text."""

import hashlib
import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from numbers import Number
from typing import Any, Self

from scrapefit.errors import JobError
from scrapefit.page.element import Element, selected_in_each
from scrapefit.page.page import Page
from scrapefit.page.query.interface import Query, RowNodes, Scope
from scrapefit.page.query.languages import parse_selector


class RowFunction(Query):
    """It is called with each row's element, or with its value where the rows are JSON."""

    def __init__(self, name: str, function: Callable[[Any], Any], *, takes_json: bool, source: str = "") -> None:
        self._name, self._function, self._takes_json = name, function, takes_json
        self.source = source or _source_of(function)

    def values(self, scope: Scope) -> list[list[Any]]:
        if self._takes_json:
            rows = [items[0] for items in scope.row_json]
        else:
            rows = _row_elements(scope.row_page, scope.row_nodes)
        return [[self._value(row, number)] for number, row in enumerate(rows, 1)]

    def _value(self, row: Any, number: int) -> Any:
        try:
            return _as_data(self._function(row))
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise JobError(f"fields.{self._name}: its function failed on row {number}, {row!r:.80}: {cause}") from error

    def __repr__(self) -> str:
        """Part of a job's fingerprint, so it is the same in every process, and changes with the code."""
        return f"<function {hashlib.sha256(self.source.encode()).hexdigest()[:16]}>"

    def __reduce__(self) -> tuple[Callable[..., Self], tuple[Any, ...]]:
        import cloudpickle  # pickle itself cannot send a lambda to a worker

        try:
            pickled = cloudpickle.dumps(self._function)
        except Exception as error:
            raise JobError(
                f"fields.{self._name}: its function cannot be sent to a worker ({error}). "
                "Let it use only plain data, or crawl with one worker."
            ) from error
        return self._unpickled, (self._name, pickled, self._takes_json, self.source)

    @classmethod
    def _unpickled(cls, name: str, pickled: bytes, takes_json: bool, source: str) -> Self:
        import cloudpickle

        return cls(name, cloudpickle.loads(pickled), takes_json=takes_json, source=source)


@dataclass(frozen=True, repr=False, kw_only=True)
class _Row(Element):
    """Each row is asked for the same selectors, and some of them search the whole page, so all rows share a search."""

    position: int
    matches_by_row: Callable[[str], list[list[Element]]] = field(compare=False)

    def select(self, selector: str) -> list[Element]:
        return self.matches_by_row(selector)[self.position].copy()


def _row_elements(page: Page, nodes: RowNodes) -> list[Element]:
    @lru_cache(maxsize=32)
    def matches_by_row(selector: str) -> list[list[Element]]:
        return selected_in_each(page, parse_selector(selector), nodes)

    rows = enumerate([page.root] if nodes is None else nodes)
    return [_Row(page, node, position=at, matches_by_row=matches_by_row) for at, node in rows]


def _source_of(function: Callable[[Any], Any]) -> str:
    try:
        return inspect.getsource(function)
    except (OSError, TypeError):  # typed at a prompt, or no plain function
        return getattr(function, "__qualname__", type(function).__qualname__)


def _as_data(value: Any) -> Any:
    """A function's result as text or JSON, like any other query's."""
    if value is None or isinstance(value, str | bool | int):
        return value
    if isinstance(value, Element):
        return value.text
    if isinstance(value, date):
        return value.isoformat()
    if hasattr(value, "tolist"):  # from NumPy or pandas
        return _as_data(value.tolist())
    if isinstance(value, Number):
        return float(value) if value == value else None  # type: ignore[arg-type]
    if isinstance(value, list | tuple):
        return list(map(_as_data, value))
    if isinstance(value, dict):
        return {str(key): _as_data(item) for key, item in value.items()}
    raise TypeError(f"it must give text, a number, a date, an element, a list or None, not a {type(value).__name__}")
