"""A field's rule, as it is tried and then written."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from scrapefit.author.drafting.draft import Entry
from scrapefit.extract.reading import Reading
from scrapefit.job.rules import FieldRule
from scrapefit.terminal_text import brief


@dataclass(frozen=True)
class Field:
    css: str
    regex: str | None = None
    is_list: bool = False

    @property
    def setting(self) -> str | dict[str, Any]:
        """As the job file has it."""
        long_form: dict[str, Any] = {"css": self.css}
        if self.regex:
            long_form["regex"] = self.regex
        if self.is_list:
            long_form["all"] = True
        return long_form if len(long_form) > 1 else self.css

    def entry(self, shown: str) -> Entry:
        return Entry(self.setting, brief(shown, 50))

    def values(self, reading: Reading) -> list[Any]:
        """For each row, what a crawl would take."""
        return reading.values(FieldRule(css=self.css, regex=self.regex, all=self.is_list))

    def holds_on(self, readings: Sequence[Reading]) -> bool:
        return all(any(value not in (None, "") for value in self.values(reading)) for reading in readings)
