"""Text with its white space as a browser shows it."""

import re
from collections.abc import Iterable, Sequence

import turbohtml

from scrapefit.page.query.engine import Node
from scrapefit.values.hinted import Hinted

_ZERO_WIDTH = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")


def tidy(text: str) -> str:
    return " ".join((text if text.isascii() else _ZERO_WIDTH.sub("", text)).split())


def tidy_all(texts: Iterable[str]) -> list[str]:
    """A parsed page holds no NUL, so one or more texts can be tidied as one string, which is much quicker."""
    return tidy("\0".join(texts)).replace(" \0", "\0").replace("\0 ", "\0").split("\0")


def restore_hints(tidied: list[str], raw: Sequence[str], start: int = 0) -> None:
    """Put the hinted texts of `raw`, which are tidy already, back among those from `tidy_all`."""
    for at, text in enumerate(raw, start):
        if type(text) is Hinted:
            tidied[at] = text


def own_text(node: Node) -> str:
    return tidy(" ".join(child.text for child in node.children if isinstance(child, turbohtml.Text)))
