"""Scraped text, made fit for one line of a terminal or a comment."""

from typing import Any


def printable(text: str) -> str:
    """Control characters are spelled out, so that a page cannot steer the terminal or end a comment."""
    if text.isprintable():
        return text
    return "".join(character if character.isprintable() else repr(character)[1:-1] for character in text)


def brief(value: Any, width: int = 60) -> str:
    text = ", ".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)
    text = " ".join(text[: 10 * width].split())
    return printable(text if len(text) <= width else f"{text[: width - 1]}…")
