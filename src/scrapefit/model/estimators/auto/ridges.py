"""Members that are ridge regressions on the columns, or on splines of them.

One Gram matrix serves every fold and penalty, which is many times cheaper than fitting each afresh.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.base import BaseEstimator
from sklearn.preprocessing import SplineTransformer
from sklearn.utils import gen_batches

from scrapefit.model.arrays import Array
from scrapefit.model.estimators.auto.cores import on_all_cores
from scrapefit.model.estimators.auto.member import Problem
from scrapefit.model.features.views import Views
from scrapefit.model.stored_names import stored_as

BATCH = 10_000
ALPHAS = (0.001, 0.1, 0.3, 1, 3, 10, 30, 100, 1000)
MOST_CURVES = 100


@dataclass(frozen=True)
class Solution:
    weights: Array
    out_of_fold: Array


def solve(basis: Array, penalty: Array, alphas: Any, outputs: Array, held_out: list[Array]) -> Solution:
    """The ridge regression whose strength, of `alphas`, predicts the held-out rows best."""

    def sums(rows: Array) -> tuple[Array, Array]:
        part = basis[rows]
        return part.T @ part, part.T @ outputs[rows]

    by_fold = on_all_cores(sums, held_out)
    if sum(map(len, held_out)) == len(basis):
        gram, moment = (np.sum(parts, axis=0) for parts in zip(*by_fold, strict=True))
    else:
        gram, moment = basis.T @ basis, basis.T @ outputs
    jitter = 1e-12 * np.trace(gram)

    def weights(gram: Array, moment: Array, alpha: float) -> Array:
        system = gram + alpha * penalty
        system[np.diag_indices_from(system)] += jitter + 1e-6 * alpha
        return cho_solve(cho_factor(system.T, overwrite_a=True, check_finite=False), moment, check_finite=False)

    @cache
    def out_of_fold(at: int) -> Array:
        fits = [weights(gram - own_gram, moment - own_moment, alphas[at]) for own_gram, own_moment in by_fold]
        scores = np.split(basis @ np.hstack(fits), len(fits), axis=1)
        return np.vstack([by_fit[held] for by_fit, held in zip(scores, held_out, strict=True)])

    truth = outputs[np.concatenate(held_out)]

    def error(at: int) -> float:
        return float(((out_of_fold(at) - truth) ** 2).mean())

    # The error has one valley, so walk down into it from the middle.
    best = len(alphas) // 2
    for step in (-1, 1):
        while 0 <= best + step < len(alphas) and error(best + step) < error(best):
            best += step
    return Solution(weights=weights(gram, moment, alphas[best]), out_of_fold=out_of_fold(best))


class LeastSquares(BaseEstimator):
    """A member that fits by squared error. For classes, it fits their flags and learns to turn them into shares."""

    def fit_predict(self, problem: Problem) -> Array:
        self.mean_ = problem.outputs.mean(axis=0)
        scores = self._fit(problem, problem.outputs - self.mean_)
        self.link_ = _fit_link(scores, problem.outputs[problem.validated]) if problem.classes else None
        return self._finish(scores)

    def predict(self, views: Views) -> Array:
        return self._finish(self._scores(views))

    def _fit(self, problem: Problem, outputs: Array) -> Array:
        """Fit the centred outputs, and return out-of-fold scores."""
        raise NotImplementedError

    def _scores(self, views: Views) -> Array:
        raise NotImplementedError

    def _finish(self, scores: Array) -> Array:
        if self.link_ is None:
            return scores + self.mean_
        return softmax(scores * self.link_[0] + self.link_[1:], axis=1)


@stored_as("ridge")
class Ridge(LeastSquares):
    """A linear model of the design matrix."""

    def _fit(self, problem: Problem, outputs: Array) -> Array:
        basis = self._basis(problem.views, slice(None))
        solution = solve(basis, np.diag([*np.ones(basis.shape[1] - 1), 0]), ALPHAS, outputs, problem.held_out)
        self.weights_ = solution.weights
        return solution.out_of_fold

    def _scores(self, views: Views) -> Array:
        return np.vstack([self._basis(views, rows) @ self.weights_ for rows in gen_batches(len(views.plain), BATCH)])

    def _basis(self, views: Views, rows: slice) -> Array:
        return _with_intercept(views.plain[rows])


@stored_as("spline_ridge")
class SplineRidge(Ridge):
    """An additive model: a smooth curve for each number."""

    def _fit(self, problem: Problem, outputs: Array) -> Array:
        self.curved_, self.ends_ = curved_columns(problem.views)
        return super()._fit(problem, outputs)

    def _basis(self, views: Views, rows: slice) -> Array:
        straight = views.smooth[rows].copy()
        if not self.curved_.size:
            return _with_intercept(straight)
        curves = SplineTransformer(n_knots=5).fit(self.ends_).transform(straight[:, self.curved_])
        straight[:, self.curved_] *= 0.5
        return _with_intercept(straight, curves)


def curved_columns(views: Views) -> tuple[Array, Array]:
    """The numbers in the smooth view that have values enough for a curve, and the least and most of each."""
    numbers = views.smooth[:, : views.numbers]
    curved = np.flatnonzero([len(np.unique(column)) > 3 for column in numbers.T])[:MOST_CURVES]
    return curved, np.stack([numbers.min(axis=0), numbers.max(axis=0)])[:, curved]


def _with_intercept(*blocks: Array) -> Array:
    return np.hstack([*blocks, np.ones((len(blocks[0]), 1))])


def _fit_link(scores: Array, flags: Array) -> Array:
    """The sharpness, then each class's offset, that turn scores into the most likely shares."""
    start = np.array([4.0, *np.log(flags.mean(axis=0) + 1 / len(flags))])

    def loss(link: Array) -> tuple[float, Array]:
        shares = softmax(scores * link[0] + link[1:], axis=1)
        pull, wrong = 0.02 * (link - start), shares - flags
        value = -np.log((shares * flags).sum(axis=1) + 1e-300).sum() + pull @ (link - start) / 2
        return value, np.array([(wrong * scores).sum(), *wrong.sum(axis=0)]) + pull

    bounds = [(0, None), *((None, None) for _ in start[1:])]
    return minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
