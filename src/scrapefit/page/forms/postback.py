"""The calls by which ASP.NET's links and controls send the form around them. No script is run: they are read."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from scrapefit.page.query.engine import Node

_HANDLERS = ("href", "onclick", "onchange")
_DELAYED = re.compile(r"""setTimeout\(\s*(['"])(?P<script>(?:\\.|(?!\1)[^\\])*)\1""")
_CALL = re.compile(r"(?P<function>__doPostBack|WebForm_PostBackOptions|WebForm_DoPostback)\s*\(")
_ARGUMENT = re.compile(r"""\s*(?:(['"])(?P<text>(?:\\.|(?!\1)[^\\])*)\1|(?P<word>\w+))\s*,?""")
_ESCAPE = re.compile(r"\\(?:u(?P<code>[0-9A-Fa-f]{4})|(?P<character>.))")
_PLAIN_SUBMIT = re.compile(r"\s*(javascript:)?\s*this\.form\.submit\(\)[\s;]*")
_CANCELS_CLICK = re.compile(r"return false[\s;]*$")

# Where each function takes the address to post to, and whether it sends the form itself. The last one is Mono's.
_ACTION_AT = {"WebForm_PostBackOptions": 4, "WebForm_DoPostback": 2}
_SENDS_AT = 6


class Postback(NamedTuple):
    fields: dict[str, str]  # what the call writes into the form
    action: str = ""
    cancels_click: bool = False  # so a submit button that makes the call is not itself sent


def postback_of(node: Node) -> Postback | None:
    for handler in _HANDLERS:
        script = node.attr(handler) or ""
        if handler == "href":
            script = unquote(script) if script.lstrip().lower().startswith("javascript:") else ""
        if postback := _read(script):
            return postback
    return None


def _read(script: str) -> Postback | None:
    if _PLAIN_SUBMIT.fullmatch(script):
        return Postback({})
    cancels_click = bool(_CANCELS_CLICK.search(script))
    if delayed := _DELAYED.search(script):
        script = _unescaped(delayed["script"])
    if not (call := _CALL.search(script)):
        return None
    arguments = _arguments(script, call.end())
    if not arguments.get(0):
        return None
    action = arguments.get(_ACTION_AT.get(call["function"], -1), "")
    if arguments.get(_SENDS_AT) == "false":
        return Postback({}, action)
    return Postback({"__EVENTTARGET": arguments[0], "__EVENTARGUMENT": arguments.get(1, "")}, action, cancels_click)


def _arguments(script: str, start: int) -> dict[int, str]:
    """By position. A variable's value cannot be known, so it reads as empty."""
    arguments: dict[int, str] = {}
    while found := _ARGUMENT.match(script, start):
        word = found["word"] or ""
        is_literal = word in ("true", "false") or word.isdigit()
        arguments[len(arguments)] = word if is_literal else _unescaped(found["text"] or "")
        start = found.end()
    return arguments


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda escape: escape["character"] or chr(int(escape["code"], 16)), text)
