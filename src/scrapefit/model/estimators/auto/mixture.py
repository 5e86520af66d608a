"""How much each member counts, chosen on out-of-fold predictions. Those come as members by rows by outputs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import rel_entr, softmax

from scrapefit.model.arrays import Array
from scrapefit.model.estimators.auto.scale import Scale
from scrapefit.model.stored_names import stored_as

STEPS = 25
LIFTS = np.linspace(0.95, 1.3, 71)
PRIOR_STRENGTH = 4  # the log likelihood that weights must gain for each nat by which they stray from the prior
SHARPNESSES, SHARPNESS_SPREAD = np.linspace(0.8, 1.5, 36), 0.1
LEAST_SHARE = 1e-3
MOST_CELLS = 40_000


@stored_as("average")
@dataclass
class Average:
    """A regression's weighted mean. `lift` makes up for part of what the mean of logarithms falls short by."""

    weights: Array
    lift: float = 1.0

    @classmethod
    def choose(cls, predictions: Array, y: Array, prior: Array, scale: Scale) -> Self:
        predictions, y = _sample(predictions, y)
        values = predictions[:, :, 0]
        weights = _greedy_weights(values, prior, lambda tried: scale.losses(tried, y))
        if not scale.in_proportion:
            return cls(weights)
        return cls(weights, float(LIFTS[scale.losses(np.outer(LIFTS, weights @ values), y).argmin()]))

    def mix(self, predictions: Array) -> Array:
        """`predictions` are those of the members that have weight."""
        return self.lift * np.tensordot(self.weights[self.weights > 0], predictions, axes=1)


@stored_as("pool")
@dataclass
class Pool:
    """The weighted geometric mean of class shares. Unlike their plain mean, it is as sure as the members are.

    `sharpness` makes it surer still, or less so. Members that err in different ways are together better than they say.
    """

    weights: Array
    sharpness: float = 1.0

    @classmethod
    def choose(cls, predictions: Array, y: Array, prior: Array) -> Self:
        predictions, y = _sample(predictions, y)
        logs = _logs(predictions)
        against_truth = logs - np.take_along_axis(logs, y[None, :, None], axis=2)
        by_class = np.ascontiguousarray(against_truth.transpose(0, 2, 1))

        def losses(tried: Array) -> Array:
            return np.log(np.exp(tried).sum(axis=1)).sum(axis=1)

        weights = _greedy_weights(by_class, prior, losses)
        by_sharpness = losses(np.multiply.outer(SHARPNESSES, np.tensordot(weights, by_class, axes=1)))
        by_sharpness += (np.log(SHARPNESSES) / SHARPNESS_SPREAD) ** 2 / 2
        return cls(weights, float(SHARPNESSES[by_sharpness.argmin()]))

    def mix(self, predictions: Array) -> Array:
        """`predictions` are those of the members that have weight."""
        logs = np.tensordot(self.weights[self.weights > 0], _logs(predictions), axes=1)
        return softmax(self.sharpness * logs, axis=1)


def _logs(shares: Array) -> Array:
    """A forest gives shares of 0, which would be a veto."""
    return np.log(shares.clip(LEAST_SHARE / max(shares.shape[-1] / 10, 1)))


def _sample(predictions: Array, y: Array) -> tuple[Array, Array]:
    step = 1 + predictions[0].size // MOST_CELLS
    return predictions[:, ::step], y[::step]


def _greedy_weights(by_member: Array, prior: Array, losses: Callable[[Array], Array]) -> Array:
    """Caruana's ensemble selection: keep adding the member, repeats allowed, that most helps the average.

    `losses` are negative log likelihoods, so the fewer the rows, the nearer the weights stay to `prior`.
    """
    picks, total = np.zeros(len(by_member)), np.zeros_like(by_member[0])
    for step in range(1, STEPS + 1):
        straying = rel_entr((picks + np.eye(len(picks))) / step, prior / prior.sum()).sum(axis=1)
        best = (losses((total + by_member) / step) + PRIOR_STRENGTH * straying).argmin()
        picks[best] += 1
        total += by_member[best]
    return picks / STEPS
