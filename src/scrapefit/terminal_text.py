"""Scraped text, made fit for a terminal: a page must not move the cursor, clear the screen or end a comment."""

import re
from typing import Any

# The control characters, the line separators, and the marks that reverse the direction of what follows them.
_STEERING = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line, in which whatever could steer a terminal is spelled out, as in `\\x1b`."""
    return _STEERING.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def brief(value: Any, width: int = 60) -> str:
    """A cell as one printable line of about this width."""
    if value is None:
        return ""
    text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    text = " ".join(text[: 10 * width].split())
    return printable(text if len(text) <= width else f"{text[: width - 1]}…")
