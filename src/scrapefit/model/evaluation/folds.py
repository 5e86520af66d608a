"""Validation folds: a fold number for each training row."""

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from scrapefit.model.arrays import Array

FOLDS = 5
ONE_FOLD_ABOVE = 60_000


def random_folds(groups: Array, strata: Array, seed: int) -> Array:
    """Deal whole groups into folds, evenly within each stratum."""
    _, first_rows, group_of_row = np.unique(groups, return_index=True, return_inverse=True)
    shuffled = np.random.default_rng(seed).random(len(first_rows))
    by_stratum = np.lexsort((shuffled, strata[first_rows]))
    fold_of_group = np.empty(len(first_rows), dtype=int)
    fold_of_group[by_stratum] = np.arange(len(first_rows)) % _fold_count(len(groups), len(first_rows))
    return fold_of_group[group_of_row]


def time_folds(groups: Array, times: Array) -> Array:
    """Cut rows into stretches of time, between two moments. Fold 0 is the latest. A group goes by its first time."""
    starts = pd.Series(times).groupby(groups).transform("min").to_numpy()
    rows_later = rankdata(-starts, "min") - 1
    stretches = rows_later * _fold_count(len(groups), len(np.unique(groups))) // len(groups)
    if not stretches.any():  # The earliest moment alone is too small to be a stretch.
        stretches = starts < starts.max()
    return np.unique(stretches, return_inverse=True)[1]


def _fold_count(rows: int, groups: int) -> int:
    return min(FOLDS if rows <= ONE_FOLD_ABOVE else 2 * FOLDS, groups)


def fold_pairs(folds: Array) -> list[tuple[Array, Array]]:
    """For each fold, the rows to fit on and the rows to predict."""
    return [(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in np.unique(folds)]


def validation_pairs(folds: Array) -> list[tuple[Array, Array]]:
    """The folds worth fitting: with many rows, one of them is validation enough."""
    pairs = fold_pairs(folds)
    return pairs[:1] if len(folds) > ONE_FOLD_ABOVE else pairs


def validated_rows(folds: Array) -> Array:
    """The rows that get an out-of-fold prediction, fold by fold."""
    return np.concatenate([held for _, held in validation_pairs(folds)])
