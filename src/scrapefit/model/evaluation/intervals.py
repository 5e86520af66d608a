"""How far a score, or one prediction, may be off."""

from dataclasses import dataclass
from math import ceil
from typing import Self

import numpy as np
from scipy import stats

from scrapefit.model.arrays import Array

MOST_KEPT = 5000


@dataclass(frozen=True)
class Margins:
    """Conformal intervals from out-of-fold errors, wider where the predictions err more."""

    slope: float
    intercept: float
    floor: float
    ratios: list[float]
    """The errors over their expected size, in order."""

    @classmethod
    def calibrate(cls, truth: Array, predicted: Array) -> Self:
        errors = np.abs(truth - predicted)
        typical = float(errors.mean()) or 1.0
        slope, intercept = 0.0, typical
        if len(errors) >= 50 and np.ptp(predicted) > 0 and (line := stats.linregress(predicted, errors)).pvalue < 0.01:
            slope, intercept = float(line.slope), float(line.intercept)
        ratios = np.sort(errors / np.maximum(slope * predicted + intercept, typical / 4))
        kept = np.linspace(0, len(ratios) - 1, min(len(ratios), MOST_KEPT)).round().astype(int)
        return cls(slope, intercept, typical / 4, ratios[kept].tolist())

    def around(self, predicted: Array, level: float) -> Array:
        """The half-width of each prediction's interval."""
        count = len(self.ratios)
        rank = ceil(round((count + 1) * level, 9))
        ratio = self.ratios[min(rank, count) - 1]
        if rank > count:  # Too few errors to have seen one so rare: take them to be normal.
            ratio = max(ratio, stats.t.ppf((1 + level) / 2, count) * np.sqrt(np.mean(np.square(self.ratios))))
        return ratio * np.maximum(self.slope * predicted + self.intercept, self.floor)


def r2_interval(truth: Array, predicted: Array, groups: Array, seed: int) -> tuple[float, float] | None:
    centred = truth - truth.mean()
    rows, sse, total, squares = _resampled_sums([(truth - predicted) ** 2, centred, centred**2], groups, seed)
    sst = squares - total**2 / rows
    varied = sst > 1e-9 * squares
    return _middle(1 - sse[varied] / sst[varied])


def mean_interval(values: Array, groups: Array, seed: int) -> tuple[float, float] | None:
    rows, total = _resampled_sums([values], groups, seed)
    return _middle(total / rows)


def accuracy_interval(right: Array, groups: Array, seed: int) -> tuple[float, float] | None:
    if right.all():  # Resampling cannot imagine an error that it never saw; the binomial bound can.
        return 0.025 ** (1 / len(np.unique(groups))), 1.0
    return mean_interval(right, groups, seed)


def _resampled_sums(columns: list[Array], groups: Array, seed: int) -> Array:
    """The row count and each column's sum, in bootstrap samples. Related rows are drawn together."""
    groups = np.unique(groups, return_inverse=True)[1]
    sums = np.stack([np.bincount(groups, weights) for weights in [np.ones(len(groups)), *columns]])
    count, random = sums.shape[1], np.random.default_rng(seed)
    draws = (
        np.bincount(random.integers(count, size=count), minlength=count) for _ in range(1000 if count < 20_000 else 200)
    )
    return np.stack([sums @ drawn for drawn in draws], axis=1)


def _middle(samples: Array) -> tuple[float, float] | None:
    """The middle 95%."""
    return (float(np.quantile(samples, 0.025)), float(np.quantile(samples, 0.975))) if len(samples) else None
