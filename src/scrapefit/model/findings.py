"""What the reader should know about the data or the scores, in plain words."""

from collections.abc import Sequence
from typing import TypedDict


class Finding(TypedDict):
    kind: str
    columns: list[str]
    message: str


def finding(kind: str, message: str, *columns: str) -> Finding:
    return {"kind": kind, "columns": list(columns), "message": message}


def quoted(names: Sequence[object], most: int = 6) -> str:
    """'a', 'b' and 'c'."""
    return listed([f"'{name}'" for name in names], most)


def listed(words: list[str], most: int = 6) -> str:
    """a, b and c."""
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most} more"]
    if len(words) == 1:
        return words[0]
    return f"{', '.join(words[:-1])} and {words[-1]}"
