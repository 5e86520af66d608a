"""A table of text, ready to be shown."""

from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Title:
    """What a row of the data is called."""

    text: str
    link: str = ""

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: Sequence[Sequence[str | Title]]
    note: str = ""
    hints: dict[str, str] = field(default_factory=dict)
    """For a row's first cell, a line that explains it."""
    wordy: int = 1
    """How many leading columns hold words. The rest hold numbers."""
