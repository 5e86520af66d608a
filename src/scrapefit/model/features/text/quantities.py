"""Readers that take numbers out of text. Each is decided on the training cells, and replayed on new ones."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from scrapefit.model.arrays import Array
from scrapefit.model.features.text.cells import decimal_mark
from scrapefit.model.features.text.figures import Figures
from scrapefit.model.stored_names import stored_as
from scrapefit.values.dates.clock import find_clock
from scrapefit.values.in_text import find_numbers
from scrapefit.values.spans import Span, find_span

GLANCE = 60  # cells, which tell whether most of a column is of one form


class Reader(Protocol):
    @property
    def parts(self) -> list[str]:
        """A name for each number that it reads."""

    def read(self, texts: list[str]) -> Array:
        """A row for each text and a column for each part, with NaN where the text has none."""


def find_reader(sample: list[str]) -> Reader | None:
    if not any(character.isdigit() for text in sample[: 5 * GLANCE] for character in text[:300]):
        return None
    decimal = decimal_mark(sample)
    return ClockTimes.fit(sample) or Ranges.fit(sample, decimal) or Figures.fit(sample, decimal)


@stored_as("clock_times")
@dataclass
class ClockTimes:
    """`22:20`, or `6:30 PM`."""

    @property
    def parts(self) -> list[str]:
        return ["hour"]

    @classmethod
    def fit(cls, sample: list[str]) -> Self | None:
        return cls() if _share(sample, lambda text: len(text) < 40 and find_clock(text) is not None) > 0.9 else None

    def read(self, texts: list[str]) -> Array:
        return np.array([find_clock(text) for text in texts], dtype=float).reshape(-1, 1)


@stored_as("ranges")
@dataclass
class Ranges:
    """`51 to 200 employees`. A single figure among them is a range with no width."""

    decimal: str

    @property
    def parts(self) -> list[str]:
        return ["middle", "width"]

    @classmethod
    def fit(cls, sample: list[str], decimal: str) -> Self | None:
        spans = [span for text in sample[:GLANCE] if len(text) < 100 and (span := find_span(text, decimal))]
        # Ranges in several units are not comparable as they stand, which `Figures` knows how to mend.
        is_ranges = len(spans) > 0.3 * len(sample[:GLANCE]) and len({span.unit for span in spans} - {""}) < 2
        return cls(decimal) if is_ranges else None

    def read(self, texts: list[str]) -> Array:
        spans = map(self._span, texts)
        return np.array([(span.middle, span.high - span.low) for span in spans]).reshape(-1, 2)

    def _span(self, text: str) -> Span:
        if span := find_span(text, self.decimal):
            return span
        numbers = find_numbers(text, self.decimal)
        value = numbers[0].value if len(numbers) == 1 else np.nan
        return Span(value, value)


@stored_as("length")
@dataclass
class Length:
    """A long title or description is another kind of offer than a short one, whatever its words."""

    @property
    def parts(self) -> list[str]:
        return ["length"]

    def read(self, texts: list[str]) -> Array:
        return np.array(list(map(len, texts)), dtype=float).reshape(-1, 1)


def _share(sample: list[str], is_so: Callable[[str], bool]) -> float:
    return float(np.mean([is_so(text) for text in sample[:GLANCE]]))
