"""What is left of the target once the other columns have had their say, by a fit that takes milliseconds."""

import numpy as np
import pandas as pd
from scipy.stats import rankdata
from sklearn.linear_model import ridge_regression

from scrapefit.model.arrays import Array
from scrapefit.model.column_kinds import FEW_LEVELS, as_floats, kind_of
from scrapefit.model.guards.duplicates import codes_of
from scrapefit.model.target import Target

MOST_CLASSES = 3
MOST_TERMS = 300


def outcomes(y: Array, target: Target) -> Array:
    """The target as columns that no outlier sways: its ranks, or a flag for each of its commonest classes."""
    if not target.labels:
        return rankdata(y)[:, None] / len(y)
    commonest = np.argsort(-np.bincount(y), kind="stable")[: min(MOST_CLASSES, len(target.labels) - 1)]
    return (y[:, None] == commonest).astype(float)


def residuals(values: Array, columns: pd.DataFrame) -> Array:
    """Each column of `values`, less a ridge regression on the numbers and the categories of few levels."""
    centred = values - values.mean(axis=0)
    terms = [term for _, column in columns.items() for term in _terms(column)][: min(MOST_TERMS, len(values) // 3)]
    if not terms:
        return centred
    design = np.column_stack(terms)
    design -= design.mean(axis=0)
    weights = ridge_regression(design, centred, alpha=0.01).reshape(centred.shape[1], -1)
    return centred - design @ weights.T


def group_means(values: Array, groups: Array) -> Array:
    """For each row, the mean of each column over the rows of its group."""
    return pd.DataFrame(values).groupby(groups).transform("mean").to_numpy()


def _terms(column: pd.Series) -> list[Array]:
    if kind_of(column) in ("number", "date"):
        return [pd.Series(as_floats(column)).rank(pct=True).fillna(0.5).to_numpy()]
    codes = codes_of(column)
    return [(codes == level).astype(float) for level in range(codes.max() + 1)] if codes.max() < FEW_LEVELS else []
