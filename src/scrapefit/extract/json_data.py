"""JSON text to values, and values to cells."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from scrapefit.page.payload import Unreadable

_DECODER = json.JSONDecoder(strict=False)
_VALUE_START = re.compile(r"""(?:^|[=(>/]\s*)(?=\{\s*["}]|\[\s*[\[{"\d-])""")
_LITERAL_START = re.compile(r"""(?:^|[=(]\s*)(?=[\[{])|JSON\.parse\(\s*(?=["'`])""")
_MOST_TRIES = 20
_GUARD = re.compile(r"\s*(?:\)\]\}'?,?|(?:while\s*\(\s*(?:1|true)\s*\)|for\s*\(\s*;\s*;\s*\))\s*;|\{\}\s*&&)")
_CALLBACK = re.compile(r"\s*(?:/\*\*/\s*)?(?:typeof [\w$.]+ ===? .function. && )?[\w$.]+\s*\((.*)\)[\s;]*", re.DOTALL)
# The library reads these as text, and in minified code even `true` unless a space follows it.
_CONSTANTS = {"true": "true ", "!0": "true ", "false": "false ", "!1": "false "}
_CONSTANTS |= dict.fromkeys(("null", "undefined", "void 0"), "null ")
# It also gives code, such as a variable's name, as text. So what is really a string is marked before it is read.
_IS_A_STRING = "\ue000"
_SIGNED_NUMBER = re.compile(r"\+[\d.]+")
# A constant, a string, a comment or a regular expression.
_TOKEN = re.compile(
    r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|`[^`]*`|//[^\n]*|/\*.*?(?:\*/|\Z)"""
    r"|(?<=[:,(=\[])\s?/(?![/*])(?:[^/\\\n]|\\.)++/[a-z]*"
    r"|(?:(?<![\w$.])(?:true|false|null|undefined|void 0)|![01])(?![\w$])",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|.)")


def parse_json(text: str) -> Any:
    """Also after a guard such as `)]}'`, or inside a JSONP callback."""
    if guard := _GUARD.match(text):
        text = text[guard.end() :]
    callback = _CALLBACK.fullmatch(text)
    try:
        return _DECODER.decode(callback[1] if callback else text)
    except ValueError as error:
        if callback and (literal := _literal(callback[1])) is not None:
            return literal
        cause = "it is HTML; if the JSON is inside it, add `json_in`" if text.lstrip().startswith("<") else error
        raise Unreadable(f"this is not JSON ({cause})") from None
    except RecursionError:
        raise Unreadable("the JSON is nested too deeply") from None


def embedded_json(script: str) -> list[Any]:
    """The value in a script such as `window.DATA = {...};`, in a list; an empty list if there is none.

    It is the first that is JSON, unless a JavaScript literal holds more.
    """
    script = script.strip()
    found, size = _first_json(script)
    if 2 * size > len(script):
        return found
    for start in islice(_LITERAL_START.finditer(script), _MOST_TRIES):
        rest = script[start.end() :]
        value = _parsed_string(rest) if start[0].startswith("JSON") else _literal(rest)
        if value and (not found or _size(value) > _size(found[0])):
            found = [value]
    return found


def _first_json(script: str) -> tuple[list[Any], int]:
    """The value in a list, and the length of its text."""
    for start in islice(_VALUE_START.finditer(script), _MOST_TRIES):
        try:
            value, end = _DECODER.raw_decode(script, start.end())
        except (ValueError, RecursionError):
            continue
        return [value], end - start.end()
    return [], 0


def _literal(code: str) -> Any:
    """The object or array that the code starts with, or None. Nothing is run, so code within it is null."""
    import chompjs

    if not code.lstrip().startswith(("{", "[")):
        return None
    try:
        return _without_code(chompjs.parse_js_object(_TOKEN.sub(_nearer_json, code), loader=_DECODER.decode))
    except (ValueError, RecursionError):
        return None


def _nearer_json(token: re.Match[str]) -> str:
    text = token[0]
    if text[0] not in "\"'`":
        is_a_regex = text.lstrip()[0] == "/" and not text.startswith(("//", "/*"))
        return "null " if is_a_regex else _CONSTANTS.get(text, text)
    if text[0] == "`" and "${" in text:
        return "null "
    if "\\x" in text:
        text = _ESCAPE.sub(lambda escape: f"\\u00{escape[1]}" if escape[1] else escape[0], text)
    return text[0] + _IS_A_STRING + text[1:]


def _without_code(value: Any) -> Any:
    if isinstance(value, dict):
        return {key.removeprefix(_IS_A_STRING): _without_code(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_code(item) for item in value]
    if not isinstance(value, str) or _SIGNED_NUMBER.fullmatch(value):
        return value
    return value.removeprefix(_IS_A_STRING) if value.startswith(_IS_A_STRING) else None


def _parsed_string(code: str) -> Any:
    """What `JSON.parse` makes of the string that the code starts with, or None."""
    string = _TOKEN.match(code)
    texts = _literal(f"[{string[0]}]") if string else None
    try:
        return _DECODER.decode(texts[0]) if texts and texts[0] else None
    except (ValueError, RecursionError):
        return None


def _size(value: Any) -> int:
    return len(json.dumps(value))


def as_cell(value: Any) -> Any:
    """Scalars and flat lists stay as they are; anything deeper is kept as JSON text."""
    items = value if isinstance(value, list) else ()
    if isinstance(value, dict) or any(isinstance(item, dict | list) for item in items):
        return json.dumps(value, ensure_ascii=False)
    return value


def flattened(item: Any) -> dict[str, Any]:
    """An item as one record, with dotted names for nested keys."""
    if isinstance(item, list):
        return {f"column_{position}": as_cell(value) for position, value in enumerate(item, 1)}
    return dict(_leaves(item, "")) if isinstance(item, dict) else {"value": item}


def _leaves(item: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in item.items():
        if isinstance(value, dict) and prefix.count(".") < 8:
            yield from _leaves(value, f"{prefix}{key}.")
        else:
            yield prefix + key, as_cell(value)
