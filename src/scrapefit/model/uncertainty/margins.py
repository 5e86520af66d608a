"""Conformal intervals: validation's errors, scaled to the size that is to be expected for the row at hand."""

from dataclasses import dataclass, replace
from math import ceil
from typing import Any, Self

import numpy as np
from scipy import stats
from scipy.optimize import minimize
from scipy.special import expit

from scrapefit.model.arrays import Array
from scrapefit.model.uncertainty.gaps import FAMILIAR_ROWS, Gap, Gaps

MOST_KEPT = 5000
# A large miss is one that this share of the misses stay under.
LARGE = 0.85
# Fewer errors than these show neither what their size depends on, nor which way they lean.
ROWS_FOR_SIZE, ROWS_FOR_SKEW = 30, 150


@dataclass(frozen=True)
class ErrorSize:
    """The logarithm of a large miss: a bent line in the logarithm of the prediction, plus a step for each gap."""

    unit: float
    centre: float
    spread: float
    ends: list[float]
    gaps: list[Gap]
    weights: list[float]

    @classmethod
    def fit(cls, predicted: Array, errors: Array, gaps: Gaps, *, by_prediction: bool) -> Self:
        sizes = np.abs(predicted[predicted != 0])
        unit = float(np.quantile(sizes, 0.02)) if sizes.size else 1.0
        logarithms = np.arcsinh(predicted / unit)
        centre, spread = float(logarithms.mean()), float(logarithms.std()) or 1.0
        # Beyond the predictions seen, the line goes on only a little.
        ends = [(logarithms.min() - centre) / spread - 0.5, (logarithms.max() - centre) / spread + 0.5]
        common = [gap for gap, rows in gaps.items() if FAMILIAR_ROWS <= rows.sum() < len(rows)]
        shape = cls(unit, centre, spread, ends if by_prediction else [0.0, 0.0], common, weights=[])
        terms = shape._terms(predicted, gaps)
        if len(errors) < ROWS_FOR_SIZE or not errors.any():
            return replace(shape, weights=[0.0] * terms.shape[1])
        sizes = np.log(np.abs(errors) / np.abs(errors).mean() + 1e-4)
        return replace(shape, weights=_quantile_regression(terms, sizes).tolist())

    def at(self, predicted: Array, gaps: Gaps) -> Array:
        return np.exp(self._terms(predicted, gaps) @ self.weights)

    def _terms(self, predicted: Array, gaps: Gaps) -> Array:
        lowest, highest = self.ends
        level = np.clip((np.arcsinh(predicted / self.unit) - self.centre) / self.spread, lowest, highest)
        flags = [gaps.get(gap, np.zeros(len(predicted))) for gap in self.gaps]
        # The bends are scaled down, so that the penalty asks more evidence of them.
        bends = [np.maximum(level - 0.5, 0) / 5, np.maximum(-level - 0.5, 0) / 5]
        return np.column_stack([level, *bends, *flags])


@dataclass(frozen=True)
class Margins:
    size: ErrorSize
    ratios: list[float]
    """The errors over their expected size, in order. They keep their signs unless the margins are symmetric."""
    symmetric: bool

    @classmethod
    def calibrate(
        cls, predicted: Array, errors: Array, gaps: Gaps, *, symmetric: bool = False, by_prediction: bool = True
    ) -> Self:
        """`errors` are the actual values less the predicted ones."""
        size = ErrorSize.fit(predicted, errors, gaps, by_prediction=by_prediction)
        symmetric = symmetric or len(errors) < ROWS_FOR_SKEW
        ratios = np.sort((np.abs(errors) if symmetric else errors) / size.at(predicted, gaps))
        kept = np.linspace(0, len(ratios) - 1, min(len(ratios), MOST_KEPT)).round().astype(int)
        return cls(size, ratios[kept].tolist(), symmetric)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        size = ErrorSize(**stored["size"] | {"gaps": [Gap(*gap) for gap in stored["size"]["gaps"]]})
        return cls(size, stored["ratios"], stored["symmetric"])

    def around(self, predicted: Array, gaps: Gaps, level: float) -> tuple[Array, Array]:
        """How far each interval reaches below and above its prediction."""
        ratios, size = np.array(self.ratios), self.size.at(predicted, gaps)
        tail = (1 + level) / 2
        if self.symmetric:
            below = above = _quantile(ratios, level, tail)
        else:
            below, above = _quantile(-ratios[::-1], tail, tail), _quantile(ratios, tail, tail)
        return size * max(below, 0), size * max(above, 0)


def _quantile_regression(terms: Array, values: Array) -> Array:
    """The weights of the line that `LARGE` of the values lie under. One wild value does not bend it.

    The loss is smoothed and lightly penalised, which is far quicker than scikit-learn's linear programme.
    """
    smoothing, penalty, step = 0.1, 0.6, 1 + len(values) // 20_000
    terms, values = terms[::step], values[::step]

    def loss(line: Array) -> tuple[float, Array]:
        weights = line[1:]
        excess = values - line[0] - terms @ weights
        pinball = LARGE * excess + smoothing * np.logaddexp(0, -excess / smoothing)
        pull = expit(-excess / smoothing) - LARGE
        gradient = np.array([pull.sum(), *(pull @ terms + penalty * weights)])
        return pinball.sum() + penalty * weights @ weights / 2, gradient

    return minimize(loss, np.zeros(1 + terms.shape[1]), jac=True, method="L-BFGS-B").x[1:]


def _quantile(ordered: Array, share: float, normal_share: float) -> float:
    """The value that one more would stay under with a chance of `share`."""
    count = len(ordered)
    rank = ceil(round((count + 1) * share, 9))
    if rank <= count:
        return float(ordered[rank - 1])
    # Too few errors to have seen one so rare: take them to be normal.
    return float(max(ordered[-1], stats.t.ppf(normal_share, count) * np.sqrt(np.mean(ordered**2))))
