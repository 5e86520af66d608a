"""How far a score may be off."""

import numpy as np

from scrapefit.model.arrays import Array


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
