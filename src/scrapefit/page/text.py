"""Text with its white space as a browser shows it."""

import re
from collections.abc import Iterable

import turbohtml

from scrapefit.page.query.engine import Node

_ZERO_WIDTH = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")


def tidy(text: str) -> str:
    return " ".join((text if text.isascii() else _ZERO_WIDTH.sub("", text)).split())


def tidy_all(texts: Iterable[str]) -> list[str]:
    """Most need only stripping. Of white space and what has no width, the plain space alone is printable."""
    stripped = list(map(str.strip, texts))
    together = "".join(stripped)
    if together.isprintable() and "  " not in together:
        return stripped
    return [text if text.isprintable() and "  " not in text else tidy(text) for text in stripped]


def own_text(node: Node) -> str:
    return tidy(" ".join(child.text for child in node.children if isinstance(child, turbohtml.Text)))
