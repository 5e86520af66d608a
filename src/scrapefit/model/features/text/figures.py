"""The figures inside titles and descriptions: `291HP 3.8L V6`, or `256GB SSD + 1TB HDD`."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from scrapefit.model.arrays import Array
from scrapefit.model.stored_names import stored_as
from scrapefit.values.in_text import find_numbers
from scrapefit.values.numbers.units import conversion

LONGEST = 300  # characters read of each cell
LEAST_SHARE, LEAST_CELLS = 0.05, 8
MOST_UNITS, MOST_PARTS = 40, 8
MOST_ALIKE = 0.9  # the share of a figure's cells that may have one value
PLACES = ("first figure", "second figure", "last figure")

_WORD_BEFORE = re.compile(r"([^\W\d_]+)[\s:.#-]{0,3}$")
_WORD_AFTER = re.compile(r" ([^\W\d_]+)")


class Mention(NamedTuple):
    value: float
    unit: str
    word_before: str
    word_after: str


@stored_as("figures")
@dataclass
class Figures:
    """A figure is known by its unit (`GB`, `GB SSD`, `total GB`), by the word before it, or else by its place."""

    decimal: str
    units: list[str]
    """The spellings that recur, the commonest first. Each figure is converted to the first that it can be."""
    parts: list[str]

    @classmethod
    def fit(cls, sample: list[str], decimal: str) -> Self | None:
        least = max(LEAST_SHARE * len(sample), LEAST_CELLS)
        written = Counter(mention.unit for text in sample for mention in _mentions(text, decimal) if mention.unit)
        units = [unit for unit, count in written.most_common(MOST_UNITS) if count >= least / 4]
        reader = cls(decimal, units, parts=[])
        by_text = {text: reader._named(text) for text in dict.fromkeys(sample)}
        counts = Counter(part for text in sample for part in by_text[text])
        # A place says less than a word does, and little unless most cells have a figure there.
        common = [part for part in counts if counts[part] >= (len(sample) / 2 if part in PLACES else least)]
        common.sort(key=lambda part: -counts[part] * (0.7 if part in PLACES else 1))
        parts = _distinct_parts(pd.DataFrame([by_text[text] for text in sample], columns=common, dtype=float))
        return replace(reader, parts=parts) if parts else None

    def read(self, texts: list[str]) -> Array:
        table = [[named.get(part, np.nan) for part in self.parts] for named in map(self._named, texts)]
        return np.array(table).reshape(len(texts), len(self.parts))

    def _named(self, text: str) -> dict[str, float]:
        """A text's figures, under every name that each could go by, the more telling names first."""
        named: dict[str, float] = {}
        in_order, by_unit, units = [], defaultdict(list), tuple(self.units)
        for mention in _mentions(text, self.decimal):
            unit, factor = _converted(mention.unit, units) or ("", 1)
            value = mention.value * factor
            in_order.append(value)
            if unit:
                by_unit[unit].append(value)
                named.setdefault(unit, value)
                if mention.word_after:
                    named.setdefault(f"{unit} {mention.word_after}", value)
            elif mention.word_before:
                named.setdefault(f"after {mention.word_before}", value)
        for unit, values in by_unit.items():
            named[f"total {unit}"] = sum(values)
        if in_order:
            named[PLACES[0]], named[PLACES[2]] = in_order[0], in_order[-1]
        if len(in_order) > 1:
            named[PLACES[1]] = in_order[1]
        return named


def _distinct_parts(table: pd.DataFrame) -> list[str]:
    """The columns that vary, less each that nearly always repeats an earlier one."""
    kept: dict[str, Array] = {}
    for part, column in table.items():
        values = column.to_numpy()
        there = ~np.isnan(values)
        repeats = np.zeros(len(values), bool)
        for earlier in kept.values():
            repeats |= values == earlier
        if column.value_counts(normalize=True).max() < MOST_ALIKE and repeats[there].mean() < 1 - LEAST_SHARE:
            kept[part] = values
    return list(kept)[:MOST_PARTS]


@lru_cache(maxsize=1 << 13)
def _mentions(text: str, decimal: str) -> tuple[Mention, ...]:
    text, mentions = text[:LONGEST], []
    for number in find_numbers(text, decimal):
        before = _WORD_BEFORE.search(text, max(number.start - 24, 0), number.start)
        after = _WORD_AFTER.match(text, number.end)
        unit = number.currency or number.unit
        mentions.append(Mention(number.value, unit, before[1] if before else "", after[1] if after else ""))
    return tuple(mentions)


@lru_cache(maxsize=1 << 12)
def _converted(unit: str, known: tuple[str, ...]) -> tuple[str, float] | None:
    """The first known unit that this one converts to, and by what factor."""
    if len(unit) < 2 and unit not in known:  # A stray letter, as in the model code `SP-1B`, is no unit.
        return None
    for wanted in known:
        if factor := conversion(unit, wanted):
            return wanted, float(factor)
        if len(unit) > 1 and unit.casefold() == wanted.casefold():
            return wanted, 1.0
    return None
