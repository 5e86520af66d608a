"""One field's rule to its value in each row."""

from typing import Any

from scrapefit.extract.json_data import as_cell
from scrapefit.job.rules import FieldRule
from scrapefit.page.query.interface import Query, Scope, Selector
from scrapefit.page.query.languages import parse_query


def field_values(rule: FieldRule, scope: Scope) -> list[Any]:
    query = rule.function or parse_query(rule.css)
    cells = _matched(query, scope) if rule.exists else _taken(rule, query, scope)
    return list(map(rule.cleaning.reshape, cells)) if rule.split or rule.map else cells


def _matched(query: Query, scope: Scope) -> list[bool]:
    if not isinstance(query, Selector):
        return [bool(values) for values in query.values(scope)]
    if query.attribute:
        return [any(value is not None for value in values) for values in query.values(scope)]
    return [bool(nodes) for nodes in query.elements(scope.row_page, scope.row_nodes)]


def _taken(rule: FieldRule, query: Query, scope: Scope) -> list[Any]:
    if isinstance(query, Selector) and not (rule.regex or rule.all):
        return [text or rule.default for text in query.first_values(scope)]
    by_row = _cells(query, scope, as_list=rule.all)
    if rule.regex:
        pick = rule.cleaning.pick
        by_row = [pick(cells, every=rule.all) for cells in by_row]
    if rule.all:
        fallback = None if rule.default is None else [rule.default]
        return [list(filter(_says_something, cells)) or fallback for cells in by_row]
    return [cells[0] if cells and _says_something(cells[0]) else rule.default for cells in by_row]


def _cells(query: Query, scope: Scope, *, as_list: bool) -> list[list[Any]]:
    by_row = query.values(scope)
    if isinstance(query, Selector):
        return by_row
    if as_list:
        by_row = [values[0] if _is_one_array(values) else values for values in by_row]
    return [[as_cell(value) for value in values] for values in by_row]


def _is_one_array(values: list[Any]) -> bool:
    return len(values) == 1 and isinstance(values[0], list)


def _says_something(cell: Any) -> bool:
    return cell not in (None, "")
