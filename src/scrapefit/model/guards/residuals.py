"""What is left of the target once the other columns have had their say, by a fit that takes milliseconds."""

from collections.abc import Iterable
from itertools import chain, islice

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from scrapefit.model.arrays import Array
from scrapefit.model.column_kinds import FEW_LEVELS, as_floats
from scrapefit.model.dtypes import is_worded
from scrapefit.model.guards.duplicates import codes_of
from scrapefit.model.target import Target

MOST_CLASSES = 3
MOST_TERMS = 300
PENALTY = 0.01


def outcomes(y: Array, target: Target) -> Array:
    """The target as columns that no outlier sways: its ranks, or a flag for each of its commonest classes."""
    if not target.labels:
        return rankdata(y)[:, None] / len(y)
    commonest = np.argsort(-np.bincount(y), kind="stable")[: min(MOST_CLASSES, len(target.labels) - 1)]
    return (y[:, None] == commonest).astype(float)


def terms_of(column: pd.Series) -> list[Array]:
    """A number's ranks, or a flag for each level of a category that has few."""
    if not is_worded(column):
        return [pd.Series(as_floats(column)).rank(pct=True).fillna(0.5).to_numpy()]
    codes = codes_of(column)
    return [codes == level for level in range(codes.max() + 1)] if codes.max() < FEW_LEVELS else []


def residuals(values: Array, columns: Iterable[list[Array]]) -> Array:
    """Each column of `values`, less a ridge regression on the terms of the other columns."""
    centred = values - values.mean(axis=0)
    terms = list(islice(chain.from_iterable(columns), min(MOST_TERMS, len(values) // 3)))
    if not terms:
        return centred
    design = np.array(terms, dtype=float).T
    design -= design.mean(axis=0)
    weights = np.linalg.solve(design.T @ design + PENALTY * np.eye(len(terms)), design.T @ centred)
    return centred - design @ weights


def group_means(values: Array, groups: Array) -> Array:
    """For each row, the mean of each column over the rows of its group."""
    return pd.DataFrame(values).groupby(groups).transform("mean").to_numpy()
