"""Validation folds: a fold number for each training row."""

import numpy as np

from scrapefit.model.arrays import Array

FOLDS = 5
ONE_FOLD_ABOVE = 60_000


def make_folds(groups: Array, strata: Array, seed: int, times: Array | None = None) -> Array:
    """Deal whole groups into folds, evenly within each stratum, or as stretches of time with the latest first."""
    _, first, group_of_row = np.unique(groups, return_index=True, return_inverse=True)
    count = min(FOLDS if len(groups) <= ONE_FOLD_ABOVE else 2 * FOLDS, len(first))
    turns = np.arange(len(first))
    fold_of_group = np.empty(len(first), dtype=int)
    if times is None:
        fold_of_group[np.lexsort((np.random.default_rng(seed).random(len(first)), strata[first]))] = turns % count
    else:
        fold_of_group[np.argsort(-times[first], kind="stable")] = turns * count // len(first)
    return fold_of_group[group_of_row]


def fold_pairs(folds: Array) -> list[tuple[Array, Array]]:
    """For each fold, the rows to fit on and the rows to predict."""
    return [(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in np.unique(folds)]


def validation_pairs(folds: Array) -> list[tuple[Array, Array]]:
    """The folds worth fitting: with many rows, one of them is validation enough."""
    return fold_pairs(folds)[: 1 if len(folds) > ONE_FOLD_ABOVE else None]


def validated_rows(folds: Array) -> Array:
    """The rows that get an out-of-fold prediction, fold by fold."""
    return np.concatenate([held for _, held in validation_pairs(folds)])
