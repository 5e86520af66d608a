"""Which of the dataset's columns each column of a query's result comes from, read off DuckDB's syntax tree.

Whatever is not understood here has no lineage, and so no unit: that is better than a wrong one.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from scrapefit.dataset.sql.sandbox import TABLE, syntax_tree

# Each gives a value in the unit of its first argument.
_KEEP_THE_UNIT = frozenset(
    {"min", "max", "median", "avg", "mean", "mode", "sum", "quantile_cont", "quantile_disc", "stddev", "stddev_samp"}
    | {"any_value", "first", "last", "arg_min", "arg_max", "min_by", "max_by", "first_value", "last_value"}
    | {"lag", "lead", "round", "abs", "floor", "ceil", "nullif"}
)


class Lineage(NamedTuple):
    columns: tuple[str, ...] = ()  # the dataset's; several where UNPIVOT or UNION has stacked them
    is_unchanged: bool = False  # its values are those of that one column
    inputs: frozenset[str] = frozenset()  # others that it is worked out from, in a way that is not understood


Columns = dict[str, Lineage]  # by the name in lower case, since SQL ignores case


def trace(query: str, names: Iterable[str]) -> Columns | None:
    """None if DuckDB gives no tree."""
    tree = syntax_tree(query)
    return tree and _of_query(tree, {TABLE: {name.lower(): Lineage((name,), is_unchanged=True) for name in names}})


def _of_query(node: Any, tables: dict[str, Columns]) -> Columns:
    for entry in node.get("cte_map", {}).get("map", ()):
        common = entry["value"]
        columns = _of_query(common.get("query_node") or common["query"]["node"], tables)
        tables = tables | {entry["key"].lower(): {} if common["aliases"] else columns}
    if node["type"] == "SET_OPERATION_NODE":
        return _of_union([_of_query(child, tables) for child in node["children"]])
    if node["type"] != "SELECT_NODE":
        return {}
    available = _of_table(node["from_table"], tables)
    selected: Columns = {}
    for item in node["select_list"]:
        if item["class"] == "STAR":
            selected |= _of_star(item, available)
        elif name := item["alias"] or item.get("column_names", [""])[-1]:
            selected[name.lower()] = _of_expression(item, available)
    return selected


def _of_union(branches: list[Columns]) -> Columns:
    """Only where every branch has the name, as in UNION BY NAME."""
    shared = [name for name in branches[0] if all(name in branch for branch in branches)]
    return {name: _together([branch[name] for branch in branches]) for name in shared}


def _of_table(table: Any, tables: dict[str, Columns]) -> Columns:
    if table.get("column_name_alias"):
        return {}
    match table["type"]:
        case "BASE_TABLE":
            return tables.get(table["table_name"].lower(), {})
        case "SUBQUERY":
            return _of_query(table["subquery"]["node"], tables)
        case "JOIN":
            left, right = _of_table(table["left"], tables), _of_table(table["right"], tables)
            return left | right | {name: _together([left[name], right[name]]) for name in left.keys() & right.keys()}
        case "PIVOT":
            return _of_pivot(table, _of_table(table["source"], tables))
    return {}


def _of_pivot(table: Any, source: Columns) -> Columns:
    if len(table["unpivot_names"]) != 1:
        return source
    melted = [name for entry in table["pivots"][0]["entries"] for name in _named_by(entry, source)]
    kept = {name: lineage for name, lineage in source.items() if name not in melted}
    return kept | {table["unpivot_names"][0].lower(): _together([source.get(name, Lineage()) for name in melted])}


def _named_by(entry: Any, source: Columns) -> Iterator[str]:
    """The columns that one entry of an UNPIVOT's list stands for."""
    yield from (str(value["value"]).lower() for value in entry["values"])
    if expression := entry["star_expr"]:
        if expression["class"] == "STAR":
            yield from _of_star(expression, source)
        else:
            yield expression.get("column_names", [""])[-1].lower()


def _of_star(star: Any, available: Columns) -> Columns:
    left_out = {name.lower() for name in star["exclude_list"]}
    columns = {name: lineage for name, lineage in available.items() if name not in left_out}
    if chooser := star["expr"]:  # as in COLUMNS('^20')
        try:
            pattern = re.compile(chooser["literal"]["text"], re.IGNORECASE)
        except (KeyError, re.error):
            return {}
        columns = {name: lineage for name, lineage in columns.items() if pattern.search(name)}
    replaced = {entry["key"].lower(): _of_expression(entry["value"], available) for entry in star["replace_list"]}
    renamed = {entry["key"]["column"].lower(): entry["value"].lower() for entry in star["rename_list"]}
    return {renamed.get(name, name): lineage for name, lineage in (columns | replaced).items()}


def _of_expression(expression: Any, available: Columns) -> Lineage:
    if expression["class"] == "COLUMN_REF":
        return available.get(expression["column_names"][-1].lower(), Lineage())
    if expression["class"] == "CAST":
        operands = [expression["child"]]
    elif expression["type"] == "OPERATOR_COALESCE":
        operands = [child for child in expression["children"] if child["class"] != "CONSTANT"]
    elif expression.get("function_name", "").lower() in _KEEP_THE_UNIT:
        operands = [argument["expression"] for argument in expression["arguments"][:1]]
    else:
        return Lineage(inputs=_all_read(available.get(name, Lineage()) for name in _names_in(expression)))
    return _together([_of_expression(operand, available) for operand in operands])._replace(is_unchanged=False)


def _names_in(node: Any) -> Iterator[str]:
    if isinstance(node, dict) and node.get("class") == "COLUMN_REF":
        yield node["column_names"][-1].lower()
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _names_in(child)


def _all_read(lineages: Iterable[Lineage]) -> frozenset[str]:
    return frozenset(name for lineage in lineages for name in (*lineage.columns, *lineage.inputs))


def _together(lineages: list[Lineage]) -> Lineage:
    if len(set(lineages)) == 1:
        return lineages[0]
    if not all(lineage.columns for lineage in lineages):
        return Lineage(inputs=_all_read(lineages))
    return Lineage(tuple(dict.fromkeys(name for lineage in lineages for name in lineage.columns)))
