"""The scale on which a regression's target is learnt, and by which its errors are judged."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.stats import kurtosis, skew
from sklearn.base import BaseEstimator

from scrapefit.model.arrays import Array
from scrapefit.model.estimators.auto.member import Member, Problem
from scrapefit.model.features.views import Views
from scrapefit.model.stored_names import stored_as

SKEWED = 0.75
STEADY_KURTOSIS = 8
MOST_ZEROS = 0.1  # beyond this share, the target is no price that is now and then free, but often nothing at all


@stored_as("scale")
@dataclass
class Scale:
    power: float = 1
    """Of the target, as it is learnt: 1, 0.5, or 0 for the logarithm."""
    in_proportion: bool = False
    """Whether an error counts by its share of the truth, as well as by its size."""
    in_units: float = 1
    """How much its size then counts, from 0 to 1."""
    floor: float = -np.inf
    """The least that is ever predicted."""
    offset: float = 0
    """Added before a logarithm is taken, if the target can be 0."""

    @classmethod
    def of(cls, y: Array) -> Self:
        if y.min() < 0:
            return cls()
        if np.ptp(y) == 0 or skew(y) < SKEWED:
            return cls(floor=0)
        if (y == 0).mean() > MOST_ZEROS:
            return cls(power=0.5, floor=0)
        offset = float(y[y > 0].min()) if y.min() == 0 else 0.0
        # Where a few dear items make most of the squared error, it says little about the next sample.
        in_units = min(1.0, float(STEADY_KURTOSIS / kurtosis(y, fisher=False)))
        return cls(power=0, in_proportion=True, in_units=in_units, floor=float(y.min()) / 2, offset=offset)

    def forward(self, y: Array) -> Array:
        return y**self.power if self.power else np.log(y + self.offset)

    def back(self, values: Array) -> Array:
        if self.power == 0:
            values = np.exp(values) - self.offset
        elif self.power != 1:
            values = values.clip(0) ** (1 / self.power)
        return values.clip(self.floor)

    def losses(self, tried: Array, y: Array) -> Array:
        """For each row of predictions, the negative log likelihood of its errors, in units and in proportion."""
        losses = _normal_loss(tried - y)
        if not self.in_proportion:
            return losses
        in_proportion = _normal_loss(np.log((tried + self.offset) / (y + self.offset)))
        return (self.in_units * losses + in_proportion) / 2


def _normal_loss(errors: Array) -> Array:
    """The negative log likelihood of normal errors with the likeliest variance, but for a constant."""
    return errors.shape[-1] / 2 * np.log((errors**2).mean(axis=-1) + np.finfo(float).tiny)


@stored_as("rescaled")
class Rescaled(BaseEstimator):
    """A regression member that learns the target on a scale, standardised, and predicts in the target's own units."""

    def __init__(self, member: Member, scale: Scale) -> None:
        self.member = member
        self.scale = scale

    def fit_predict(self, problem: Problem) -> Array:
        y = self.scale.forward(problem.y)
        self.centre_, self.spread_ = y.mean(), y.std() or 1.0
        # Undoing a logarithm would blow a modest overshoot up.
        self.ceiling_ = np.inf if self.scale.power == 1 else y.max() + self.spread_ / 2
        predicted = self._restore(self.member.fit_predict(replace(problem, y=(y - self.centre_) / self.spread_)))
        # The mean of a root falls short of the mean. Where proportion counts, the blend strikes that balance.
        self.lift_ = 1.0
        if self.scale.power != 1 and not self.scale.in_proportion and predicted.any():
            self.lift_ = problem.y[problem.validated].sum() / predicted.sum()
        return predicted * self.lift_

    def predict(self, views: Views) -> Array:
        return self._restore(self.member.predict(views)) * self.lift_

    def _restore(self, standard: Array) -> Array:
        return self.scale.back((standard * self.spread_ + self.centre_).clip(None, self.ceiling_))
