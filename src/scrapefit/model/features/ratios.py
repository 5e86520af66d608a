"""Ratios of two numbers, such as reviews per install, that say more about the target than the two do apart."""

from itertools import combinations

import numpy as np
import pandas as pd

from scrapefit.model.arrays import Array

MOST_ROWS, MOST_CANDIDATES, MOST_RATIOS = 4000, 12, 3
BINS = 8
LEAST_GAIN = 0.01  # of the target's variance
LEAST_EVIDENCE = 20  # that gain, times the rows: chance alone seldom gives as much


def telling_ratios(numbers: Array, y: Array) -> list[tuple[int, int]]:
    """The positions of each ratio's numerator and denominator. Every score is on rows left out of the fit."""
    step = 1 + len(y) // MOST_ROWS
    numbers, ranks = numbers[::step], pd.Series(y[::step]).rank().to_numpy()
    if not np.ptp(ranks):
        return []
    amounts = [at for at, column in enumerate(numbers.T) if _is_amount(column)]
    alone = {at: _explained(numbers[:, at], ranks) for at in amounts}
    gains = {}
    for pair in combinations(sorted(amounts, key=lambda at: -alone[at])[:MOST_CANDIDATES], 2):
        # The one with fewer zeros divides, or else the larger.
        top, bottom = sorted(pair, key=lambda at: (-(numbers[:, at] == 0).sum(), np.nanmedian(numbers[:, at])))
        apart = max(alone[top], 0) + max(alone[bottom], 0)
        gains[top, bottom] = _explained(ratio(numbers[:, top], numbers[:, bottom]), ranks) - apart
    least = max(LEAST_GAIN, LEAST_EVIDENCE / len(ranks))
    return [pair for pair in sorted(gains, key=lambda pair: -gains[pair])[:MOST_RATIOS] if gains[pair] > least]


def ratio(top: Array, bottom: Array) -> Array:
    with np.errstate(over="ignore"):
        return top / np.where(bottom > 0, bottom, np.nan)


def _is_amount(column: Array) -> bool:
    known = column[~np.isnan(column)]
    return bool(len(known) > len(column) / 2 and known.min() >= 0 and len(np.unique(known)) > 4)


def _explained(values: Array, y: Array) -> float:
    """The share of the variance that is explained by the mean of the other rows with a like value."""
    missing = np.isnan(values)
    if missing.all():
        return 0.0
    edges = np.quantile(values[~missing], np.linspace(0, 1, BINS + 1)[1:-1])
    bins, centred = np.where(missing, BINS, np.searchsorted(edges, values)), y - y.mean()
    others = (np.bincount(bins, centred)[bins] - centred) / np.bincount(bins)[bins]
    return float(1 - ((centred - others) ** 2).mean() / centred.var())
