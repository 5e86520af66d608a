"""The expressions of `derive` and `where`. They are parsed and checked here, and never handed to `eval`."""

import ast
import math
import re
from collections.abc import Callable, Mapping
from typing import Annotated, NamedTuple

from pydantic import AfterValidator

from scrapefit.phrases import did_you_mean

MAX_LENGTH = 1000


class Signature(NamedTuple):
    example: str
    fewest: int = 1
    most: float = 1


SIGNATURES = {
    "abs": Signature("abs(change)"),
    "round": Signature("round(price) or round(price, 2)", most=2),
    "log": Signature("log(price)"),
    "sqrt": Signature("sqrt(area)"),
    "min": Signature("min(price, offer)", fewest=2, most=math.inf),
    "max": Signature("max(price, offer)", fewest=2, most=math.inf),
    "coalesce": Signature("coalesce(offer, price)", fewest=2, most=math.inf),
    "contains": Signature('contains(title, "new")', fewest=2, most=2),
    "length": Signature("length(title)"),
    "lower": Signature("lower(title)"),
    "year": Signature("year(listed)"),
    "month": Signature("month(listed)"),
    "weekday": Signature("weekday(listed)"),
}

_PLAIN_NODES = (
    *(ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow),
    *(ast.UnaryOp, ast.UAdd, ast.USub, ast.Not, ast.BoolOp, ast.And, ast.Or, ast.IfExp),
    *(ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn),
    *(ast.Name, ast.Load),
)
_TOKEN = re.compile(
    r"""(?P<text>"[^"]*"|'[^']*')|`(?P<quoted>[^`]+)`|(?<![\w.])(?P<word>[^\W\d]\w*)(?P<call>\s*\()?|.""",
    re.DOTALL,
)
_BOOLEANS = {"true": "True", "false": "False"}
_ADVICE = "Use arithmetic, comparisons (== for equals), and, or, not; put `backticks` around a name with spaces."


def parse_expression(source: str) -> ast.expr:
    """The tree, in which each `Name` is a column, or the function of a `Call`. Raises ValueError for anything else."""
    if len(source) > MAX_LENGTH:
        raise ValueError(f"an expression is at most {MAX_LENGTH} characters long.")
    columns: dict[str, str] = {}

    def stand_in(name: str) -> str:
        # Python would refuse a column named `class`, and respell one named `m²`.
        columns[alias := f"column{len(columns)}"] = name
        return alias

    try:
        tree = ast.parse(_respelled(" ".join(source.splitlines()).strip(), stand_in), mode="eval").body
        _check(tree)
    except (SyntaxError, RecursionError, MemoryError):
        raise ValueError(f"{source!r} is not an expression. {_ADVICE}") from None
    for node in _column_nodes(tree):
        node.id = columns[node.id]
    return tree


def _checked(source: str) -> str:
    parse_expression(source)
    return source


Expression = Annotated[str, AfterValidator(_checked)]


def columns_in(source: str) -> list[str]:
    return list(dict.fromkeys(node.id for node in _column_nodes(parse_expression(source))))


def with_columns_renamed(source: str, names: Mapping[str, str]) -> str:
    if not names.keys() & columns_in(source):
        return source
    return _respelled(source, lambda name: f"`{names.get(name, name)}`")


def _respelled(source: str, spell_column: Callable[[str], str]) -> str:
    follows_value = False

    def respell(token: re.Match[str]) -> str:
        nonlocal follows_value
        if token[0].isspace():
            return " "  # Python would refuse a no-break or a full-width space
        word = token["word"]
        # Where a value is due, `in`, `if` and `else` can only be columns.
        if word in ("and", "or", "not") or (follows_value and word in ("in", "if", "else")):
            follows_value = follows_value and word == "not"  # the first half of `not in`
            return f"{word} (" if token["call"] else word
        if token["call"]:
            follows_value = False
            return f"{word}("
        follows_value = bool(token["text"] or token["quoted"] or word) or token[0] in "0123456789.)]"
        if word and word.lower() in _BOOLEANS:
            return _BOOLEANS[word.lower()]
        name = token["quoted"] or word
        return spell_column(name) if name else token[0]

    return _TOKEN.sub(respell, source)


def _check(node: ast.AST) -> None:
    parts = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.Call):
        _check_call(node)
    elif isinstance(node, ast.Compare):
        if isinstance(node.ops[-1], ast.In | ast.NotIn) and isinstance(node.comparators[-1], ast.List | ast.Tuple):
            parts = [*parts[:-1], *node.comparators[-1].elts]
    elif isinstance(node, ast.List | ast.Tuple):
        raise ValueError('a list stands only after `in` or `not in`, as in: colour in ["red", "blue"].')
    elif isinstance(node, ast.Constant) and isinstance(node.value, str | int | float):
        pass
    elif not isinstance(node, _PLAIN_NODES):
        raise ValueError(f"an expression cannot reach attributes, index or run code. {_ADVICE}")
    for part in parts:
        _check(part)


def _check_call(call: ast.Call) -> None:
    if not isinstance(call.func, ast.Name) or re.fullmatch(r"column\d+", call.func.id):
        raise ValueError(f"only these functions can be called: {', '.join(SIGNATURES)}.")
    name = call.func.id
    if name not in SIGNATURES:
        raise ValueError(f"there is no function {name!r}. {did_you_mean(name, SIGNATURES)}")
    signature = SIGNATURES[name]
    if call.keywords or not signature.fewest <= len(call.args) <= signature.most:
        raise ValueError(f"write {name} as in: {signature.example}.")


def _column_nodes(tree: ast.expr) -> list[ast.Name]:
    functions = {node.func for node in ast.walk(tree) if isinstance(node, ast.Call)}
    return [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node not in functions]
