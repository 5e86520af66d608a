"""Lists of tags, as in `pool, free parking` or `Drama|Crime`."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from scrapefit.model.arrays import Array
from scrapefit.model.stored_names import stored_as

SEPARATORS = (",", ";", "|", "\n", "·", "•", "、", "→", ">", "/", " + ")
MOST_TAGS = 60
LEAST_SHARE, LEAST_CELLS = 0.005, 4


@stored_as("tags")
@dataclass
class Tags:
    separator: str
    tags: list[str]
    """The commonest first."""

    @classmethod
    def fit(cls, sample: list[str]) -> Self | None:
        """Cells are lists if many have several parts, and the same parts recur in different company."""
        separator = max(SEPARATORS, key=lambda mark: sum(bool(_boundary(mark).search(text)) for text in sample[:200]))
        lists = [_split(text, separator) for text in sample]
        if sum(len(parts) > 1 for parts in lists) < 0.1 * len(lists):
            return None
        counts = Counter(part for parts in lists for part in parts)
        least = max(LEAST_SHARE * len(lists), LEAST_CELLS)
        tags = [tag for tag, count in counts.most_common(MOST_TAGS) if count >= least]
        combinations = {tuple(parts) for parts in lists}
        company = Counter(part for parts in combinations for part in parts)
        mingling = sum(counts[tag] for tag in tags if company[tag] > 1)
        return cls(separator, tags) if mingling > 0.4 * counts.total() else None

    def read(self, texts: list[str]) -> Array:
        """For each text, a flag for each tag."""
        position = {tag: at for at, tag in enumerate(self.tags)}
        flags = np.zeros((len(texts), len(self.tags)), bool)
        for row, text in enumerate(texts):
            flags[row, [position[tag] for tag in _split(text, self.separator) if tag in position]] = True
        return flags


@stored_as("tag_count")
@dataclass
class TagCount:
    separator: str

    @property
    def parts(self) -> list[str]:
        return ["count"]

    def read(self, texts: list[str]) -> Array:
        return np.array([len(_split(text, self.separator)) for text in texts], dtype=float).reshape(-1, 1)


def _split(text: str, separator: str) -> list[str]:
    """Brackets and quotes go too: a list that was saved by `str` has them."""
    parts = (part.strip(" \t\r\n[]{}'\"") for part in _boundary(separator).split(text.casefold()))
    return list(dict.fromkeys(filter(None, parts)))


@cache
def _boundary(separator: str) -> re.Pattern[str]:
    """Between two digits, as in `1,250`, a comma parts nothing."""
    return re.compile(r"(?<!\d),|,(?!\d)" if separator == "," else re.escape(separator))
