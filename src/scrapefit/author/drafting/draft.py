"""A job in the making, and its text."""

import math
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

    def settings(self) -> dict[str, Any]:
        return {
            key: entry.value.settings() if isinstance(entry.value, Draft) else entry.value
            for key, entry in self.entries.items()
            if not entry.is_offer
        }

    def lines(self) -> list[str]:
        lines = [f"# {printable(note)}" for note in self.notes]
        for key, (value, comment, is_offer) in self.entries.items():
            is_block = isinstance(value, Draft)
            head = f"{as_yaml(key)}:" + ("" if is_block else f" {as_yaml(value)}")
            block = [head, *(f"  {line}" for line in (value.lines() if is_block else ()))]
            block = [f"# {line}" for line in block] if is_offer else block
            if comment:
                block[0] = f"{block[0]:<{_COMMENT_COLUMN}}  # {brief(comment, 100)}"
            lines += block
        return lines


def as_yaml(value: Any, *, in_flow: bool = False) -> str:
    """On one line, and in quotes wherever YAML would read it as something else."""
    is_text = isinstance(value, str)
    style = None if not is_text else '"' if not value.isprintable() else "'" if " #" in value else None
    options: dict[str, Any] = {"allow_unicode": True, "width": math.inf, "sort_keys": False, "default_style": style}
    if is_text and not in_flow:
        return yaml.safe_dump([value], default_flow_style=False, **options).removeprefix("- ").rstrip("\n")
    return yaml.safe_dump([value], default_flow_style=True, **options).rstrip("\n")[1:-1]
