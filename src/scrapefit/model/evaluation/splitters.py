"""The two ways to part rows. Each gives both the test rows and the validation folds, so that the two ask the same."""

from dataclasses import dataclass
from math import ceil
from typing import Protocol

import numpy as np
import pandas as pd

from scrapefit.errors import ModelError
from scrapefit.model.arrays import Array
from scrapefit.model.evaluation.folds import random_folds, time_folds


class Splitter(Protocol):
    def hold_out(self, share: float) -> tuple[Array, Array]:
        """Masks of the training rows and the test rows. A row may be in neither."""

    def folds(self, train: Array) -> Array:
        """A fold number for each row that the mask `train` marks."""


@dataclass(frozen=True)
class RandomSplitter:
    """Draws whole groups at random, evenly over the strata."""

    groups: Array
    strata: Array
    """Class numbers, or zeros."""
    seed: int

    def hold_out(self, share: float) -> tuple[Array, Array]:
        _, first_rows, sizes = np.unique(self.groups, return_index=True, return_counts=True)
        deck = pd.DataFrame({"stratum": self.strata[first_rows], "size": sizes}).sample(frac=1, random_state=self.seed)
        in_stratum = deck.groupby("stratum")["size"]
        deck["depth"] = (in_stratum.cumsum() - deck["size"] / 2) / in_stratum.transform("sum")
        # The last group of each stratum always trains, so every class can be learnt.
        deck = deck[deck.duplicated("stratum", keep="last")].sort_values("depth", kind="stable")
        drawn = deck["size"].cumsum() - deck["size"] / 2 < _row_count(share, len(self.groups))
        drawn.iloc[:1] = True
        test = np.isin(self.groups, deck.index[drawn])
        return ~test, test

    def folds(self, train: Array) -> Array:
        return random_folds(self.groups[train], self.strata[train], self.seed)


@dataclass(frozen=True)
class TimeSplitter:
    """Holds out the latest rows."""

    column: str
    times: Array
    inseparable: Array
    """A later row with the label of a training row cannot test the model."""

    def hold_out(self, share: float) -> tuple[Array, Array]:
        train = self.times <= self._last_training_moment(share)
        test = ~train & ~np.isin(self.inseparable, self.inseparable[train])
        if not test.any():
            raise ModelError(
                f"Each of the latest rows by {self.column!r} belongs with an earlier one, so none can test "
                "the model. Use only one of `split_by` and `split_time`, or gather newer rows."
            )
        return train, test

    def folds(self, train: Array) -> Array:
        return time_folds(self.inseparable[train], self.times[train])

    def _last_training_moment(self, share: float) -> float:
        """The cut falls between two moments, as near to `share` as can be."""
        moments, counts = np.unique(self.times, return_counts=True)
        if len(moments) < 2:
            raise ModelError("`split_time` has the same value in every row, so no rows are the latest. Remove the key.")
        rows_after = len(self.times) - np.cumsum(counts)[:-1]
        return moments[np.abs(rows_after - _row_count(share, len(self.times))).argmin()]


def _row_count(share: float, total: int) -> int:
    return ceil(round(share * total, 6))
