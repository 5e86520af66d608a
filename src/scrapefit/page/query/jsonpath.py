"""JSONPath, the selector for JSON."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from scrapefit.errors import SelectorError
from scrapefit.page.query.interface import Query, Scope

_NAMES_ONLY = re.compile(r"\$(\.[^\s.\[\]*?()'\"]+)*")
_AWKWARD_NAME = re.compile(r"""("[^"]*"|'[^']*')|(\.\.?)(@\w+|\w*[^\W\x00-\x7f]\w*)""")


def is_json_path(selector: str | None) -> bool:
    return selector is not None and selector.lstrip().startswith("$")


class JsonPath(Query):
    def __init__(self, source: str) -> None:
        self.source = source
        self.find = parse_json_path(source)

    def values(self, scope: Scope) -> list[list[Any]]:
        return [[match for document in row for match in self.find(document)] for row in scope.row_json]


@lru_cache(maxsize=1024)
def parse_json_path(source: str) -> Callable[[Any], list[Any]]:
    """A function from a JSON value to the path's matches in it."""
    source = source.strip()
    if _NAMES_ONLY.fullmatch(source):
        # Nearly every field is like this, and a plain walk is many times faster than the general engine.
        keys = source.split(".")[1:]
        return lambda value: _descend(value, keys)
    import jsonpath

    bracketed = _AWKWARD_NAME.sub(_bracketed, source)
    try:
        path = jsonpath.compile(bracketed, strict=True)
    except jsonpath.JSONPathError:
        try:  # a path in RFC 9535 means what that says; others may use the library's additions, such as `=~`
            path = jsonpath.compile(bracketed)
        except jsonpath.JSONPathError as error:
            raise SelectorError(f"{source!r} is not a valid JSONPath: {str(error).splitlines()[0]}.") from None

    def find(value: Any) -> list[Any]:
        matches = path.finditer(value) if isinstance(value, dict | list) else ()
        # The library slices a string as if it were an array.
        return [match.obj for match in matches if match.parent is None or not isinstance(match.parent.obj, str)]

    return find


def _bracketed(found: re.Match[str]) -> str:
    """The library takes Korean names, and JSON-LD's `@type`, only in brackets."""
    return found[1] or f"{'..' if found[2] == '..' else ''}['{found[3]}']"


def _descend(value: Any, keys: list[str]) -> list[Any]:
    for key in keys:
        if not isinstance(value, dict) or key not in value:
            return []
        value = value[key]
    return [value]
