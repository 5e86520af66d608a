"""A job in the making, and its text."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import yaml

from scrapefit.terminal_text import brief, printable

_COMMENT_COLUMN = 44


class Entry(NamedTuple):
    value: Any
    comment: str = ""
    is_offer: bool = False  # written as a comment, for the user to switch on


@dataclass
class Draft:
    """Each entry's value is text, a flat mapping, or a block of further entries."""

    entries: dict[str, Entry] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "Draft":
        """Blocks are written as blocks, but for the long form of a rule, which fits on its line."""
        is_a_block = {
            key for key, value in settings.items() if isinstance(value, dict) and value and "css" not in value
        }
        return cls({key: Entry(cls.of(value) if key in is_a_block else value) for key, value in settings.items()})

    def settings(self) -> dict[str, Any]:
        return {
            key: entry.value.settings() if isinstance(entry.value, Draft) else entry.value
            for key, entry in self.entries.items()
            if not entry.is_offer
        }

    def text(self) -> str:
        return "".join(f"{line}\n" for line in self.lines())

    def lines(self) -> list[str]:
        lines = [f"# {printable(note)}" for note in self.notes]
        for key, entry in self.entries.items():
            lines += _entry_lines(key, entry)
        return lines


def as_yaml(value: Any, *, in_flow: bool = False) -> str:
    """On one line, and in quotes wherever YAML would read it as something else."""
    options: dict[str, Any] = {"allow_unicode": True, "width": math.inf, "sort_keys": False}
    if isinstance(value, str):
        options["default_style"] = _quote_mark(value)
        if not in_flow:
            return yaml.safe_dump([value], default_flow_style=False, **options).removeprefix("- ").rstrip("\n")
    return yaml.safe_dump([value], default_flow_style=True, **options).rstrip("\n")[1:-1]


def _quote_mark(text: str) -> str | None:
    """None leaves the choice to YAML."""
    if not text.isprintable():
        return '"'
    return "'" if " #" in text else None


def _entry_lines(key: str, entry: Entry) -> list[str]:
    if isinstance(entry.value, Draft):
        lines = [f"{as_yaml(key)}:", *(f"  {line}" for line in entry.value.lines())]
    else:
        lines = [f"{as_yaml(key)}: {as_yaml(entry.value)}"]
    if entry.is_offer:
        lines = [f"# {line}" for line in lines]
    if entry.comment:
        lines[0] = f"{lines[0]:<{_COMMENT_COLUMN}}  # {brief(entry.comment, 100)}"
    return lines
