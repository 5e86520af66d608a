"""Users' regular expressions. One that backtracks for ever is stopped, and Ctrl-C works meanwhile."""

from functools import lru_cache
from typing import TYPE_CHECKING

from scrapefit.errors import JobError

if TYPE_CHECKING:
    import regex

SECONDS_PER_TEXT = 2


@lru_cache(maxsize=1024)
def compiled(pattern: str) -> "regex.Pattern[str]":
    import regex

    try:
        return regex.compile(pattern)
    except regex.error as error:
        raise JobError(f"{pattern!r} is not a valid regular expression: {error}.") from None


def search(pattern: str, text: str) -> "regex.Match[str] | None":
    try:
        return compiled(pattern).search(text, timeout=SECONDS_PER_TEXT)
    except TimeoutError:
        raise _too_slow(pattern, text) from None


def search_all(pattern: str, text: str) -> "list[regex.Match[str]]":
    try:
        return list(compiled(pattern).finditer(text, timeout=SECONDS_PER_TEXT))
    except TimeoutError:
        raise _too_slow(pattern, text) from None


def _too_slow(pattern: str, text: str) -> JobError:
    return JobError(
        f"The regex {pattern!r} was stopped after {SECONDS_PER_TEXT} s on the text that begins {text[:40]!r}. "
        "It can match the same characters in too many ways; avoid a repeat inside a repeat, as in `(a+)+`."
    )
