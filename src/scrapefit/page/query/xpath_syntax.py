"""XPath text in tokens, and the two ways in which we rewrite it before the engine sees it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_TOKEN = re.compile(
    r"""\s+|"[^"]*"|'[^']*'|\d+(?:\.\d*)?|\.\d+|//|::|\.\.|[!<>]=|(?P<name>[^\W\d][\w.-]*(?::[^\W\d][\w.-]*)?)|.""",
    re.DOTALL,
)
# After one of these a value begins, so `div` is a tag, `*` is any tag and `//` starts a path.
_BEFORE_A_VALUE = {"@", "::", "(", "[", ",", "/", "//", "|", "+", "-", "=", "!=", "<", "<=", ">", ">="}


class Token(NamedTuple):
    text: str
    start: int
    in_predicate: bool
    begins_value: bool
    is_node_name: bool


def tokens_of(source: str) -> list[Token]:
    """Without the white space."""
    tokens: list[Token] = []
    depth, begins_value = 0, True
    for found in _TOKEN.finditer(source):
        text = found[0]
        if text.isspace():
            continue
        is_function_or_axis = source[found.end() :].lstrip().startswith(("(", "::"))
        is_node_name = bool(found["name"]) and begins_value and not is_function_or_axis
        if text == "[":
            depth += 1
        tokens.append(Token(text, found.start(), depth > 0, begins_value, is_node_name))
        if text == "]":
            depth -= 1
        is_operator = bool(found["name"] or text == "*") and not begins_value
        begins_value = is_operator or text in _BEFORE_A_VALUE
    return tokens


def from_the_row(source: str) -> str:
    """A path that begins with `//` starts at the row. Inside a predicate it still searches the page."""
    starts = [token for token in tokens_of(source) if token.text == "//" and token.begins_value]
    return _replaced(source, {token: ".//" for token in starts if not token.in_predicate})


def with_names_as_written(source: str, *, only_prefixed: bool) -> str:
    """`dc:title` and an Atom feed's `entry` match as they are spelled, with no namespace to declare."""
    names = [token for token in tokens_of(source) if token.is_node_name]
    if only_prefixed:
        names = [token for token in names if ":" in token.text]
    return _replaced(source, {token: f"*[name()='{token.text}']" for token in names})


def outer(tokens: Sequence[Token]) -> list[str]:
    """The text of the tokens that stand in no predicate."""
    return [token.text for token in tokens if not token.in_predicate]


def _replaced(source: str, changes: dict[Token, str]) -> str:
    for token, text in reversed(changes.items()):
        source = source[: token.start] + text + source[token.start + len(token.text) :]
    return source
