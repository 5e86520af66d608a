"""The expressions of `derive` and `where`. They are parsed and checked here, and never handed to `eval`."""

import ast
import re

MAX_LENGTH = 1000

_ALLOWED = (
    *(ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow),
    *(ast.UnaryOp, ast.UAdd, ast.USub, ast.Not, ast.BoolOp, ast.And, ast.Or),
    *(ast.Compare, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE),
    *(ast.Name, ast.Load, ast.Constant),
)
_STRING_OR_NAME = re.compile(r"""("[^"]*"|'[^']*')|`([^`]+)`|(?<![\w.])(?!(?:and|or|not)\b)([^\W\d]\w*)""")
_WORDS = {"true": "True", "false": "False"}


def parse_expression(source: str) -> ast.expr:
    """The tree, in which each `Name` is a column's name. Raises ValueError for anything else."""
    if len(source) > MAX_LENGTH:
        raise ValueError(f"an expression is at most {MAX_LENGTH} characters long.")
    names: list[str] = []

    def stand_in(found: re.Match[str]) -> str:
        # Python would refuse a column named `class`, and respell one named `m²`.
        if found[1] or (found[3] or "").lower() in _WORDS:
            return found[1] or _WORDS[found[3].lower()]
        names.append(found[2] or found[3])
        return f"c{len(names) - 1}"

    advice = "Use arithmetic, comparisons (== for equals), and, or, not; put `backticks` around a name with spaces."
    try:
        tree = ast.parse(_STRING_OR_NAME.sub(stand_in, " ".join(source.splitlines()).strip()), mode="eval").body
    except (SyntaxError, RecursionError, MemoryError):
        raise ValueError(f"{source!r} is not an expression. {advice}") from None
    for node in ast.walk(tree):
        plain_constant = not isinstance(node, ast.Constant) or isinstance(node.value, str | int | float)
        if not isinstance(node, _ALLOWED) or not plain_constant:
            raise ValueError(f"an expression cannot call functions, reach attributes or index. {advice}")
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = names[int(node.id[1:])]
    return tree


def columns_in(source: str) -> list[str]:
    return list(dict.fromkeys(node.id for node in ast.walk(parse_expression(source)) if isinstance(node, ast.Name)))
