"""A text column as its distinct cells, so that each is read once however often it recurs."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from scrapefit.model.arrays import Array, sampled
from scrapefit.model.column_kinds import as_text
from scrapefit.values.in_text import find_numbers, read_number

SAMPLE = 1500


@dataclass(frozen=True)
class Cells:
    texts: list[str]
    positions: Array
    """For each row, which of the texts it holds."""

    @classmethod
    def of(cls, column: pd.Series) -> Self:
        positions, distinct = column.factorize(use_na_sentinel=False)
        merged, texts = as_text(pd.Series(distinct)).factorize()
        return cls(texts.tolist(), merged[positions])

    @property
    def counts(self) -> Array:
        return np.bincount(self.positions, minlength=len(self.texts))

    def sample(self, seed: int) -> list[str]:
        """The texts of some rows that are not blank, repeats included: enough to decide how to read them all."""
        filled = self.positions[np.array([bool(text) for text in self.texts])[self.positions]]
        return [self.texts[position] for position in sampled(filled, SAMPLE, seed=seed)]


def decimal_mark(texts: list[str]) -> str:
    """The mark under which more of the figures within the texts are numbers."""
    marked = [text for text in dict.fromkeys(texts) if "," in text or "." in text][:100]
    figures = [text[number.start : number.end] for text in marked for number in find_numbers(text[:200], ",")]
    lead = sum(bool(read_number(figure, ",")) - bool(read_number(figure, ".")) for figure in figures)
    return "," if lead > 0 else "."
