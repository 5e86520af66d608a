"""JSON text to values, and values to cells."""

import json
import re
from collections.abc import Iterator
from typing import Any

from scrapefit.page.payload import Unreadable

_DECODER = json.JSONDecoder(strict=False)
_VALUE_START = re.compile(r"""(?:^|[=(>/]\s*)(?=\{\s*["}]|\[\s*[\[{"\d-])""")
_MOST_TRIES = 20


def parse_json(text: str) -> Any:
    try:
        return _DECODER.decode(text)
    except ValueError as error:
        cause = "it is HTML; if the JSON is inside it, add `json_in`" if text.lstrip().startswith("<") else error
        raise Unreadable(f"this is not JSON ({cause})") from None
    except RecursionError:
        raise Unreadable("the JSON is nested too deeply") from None


def embedded_json(script: str) -> list[Any]:
    """The value in a script such as `window.DATA = {...};`, in a list; an empty list if there is none."""
    script = script.strip()
    for start, _ in zip(_VALUE_START.finditer(script), range(_MOST_TRIES), strict=False):
        try:
            return [_DECODER.raw_decode(script, start.end())[0]]
        except (ValueError, RecursionError):
            continue
    return []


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
