"""Whole numbers that name a thing, as a postcode does, and do not measure it."""

import numpy as np
import pandas as pd
from scipy import stats

from scrapefit.model.arrays import Array
from scrapefit.model.column_kinds import as_floats
from scrapefit.model.guards.identifiers import KEY_WORDS, words_of

CODE_WORDS = KEY_WORDS | {
    *("code", "zip", "zipcode", "postcode", "postal", "pincode", "fips"),
    *("plz", "postleitzahl", "codigo", "código", "codice", "코드", "郵便番号"),
}
LEAST_REPEATS = 3
SIGNIFICANT = 0.01


def is_code(column: pd.Series, y: Array | None) -> bool:
    """By its name; or by its look, if the target differs from value to value with no trend."""
    values = as_floats(column)
    known = ~np.isnan(values)
    if (values[known] % 1).any():
        return False
    distinct, level = np.unique(values[known], return_inverse=True)
    if not 2 < len(distinct) <= known.sum() / LEAST_REPEATS or distinct[0] < 0:
        return False
    if words_of(column.name) & CODE_WORDS:
        return True
    return y is not None and _look_like_codes(distinct) and _matter_without_order(level, y[known])


def _look_like_codes(distinct: Array) -> bool:
    """Four digits or more, all about as long, and neither years nor round figures."""
    are_years = distinct[0] >= 1500 and distinct[-1] <= 2200
    are_round = (distinct % 50 == 0).mean() > 0.5
    return bool(distinct[0] >= 1000 and distinct[-1] < 100 * distinct[0] and not are_years and not are_round)


def _matter_without_order(level: Array, y: Array) -> bool:
    ranks = pd.Series(stats.rankdata(y)).groupby(level)
    means = ranks.mean()
    if means.nunique() < 2:
        return False
    matter = stats.kruskal(*(group for _, group in ranks)).pvalue < SIGNIFICANT
    return bool(matter and stats.spearmanr(means.index, means).pvalue > SIGNIFICANT)
