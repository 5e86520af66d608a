"""Members that are ridge regressions on some basis: the columns themselves, splines of them, or a kernel.

One Gram matrix serves every fold and penalty, which is many times cheaper than fitting each afresh.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.base import BaseEstimator
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.preprocessing import SplineTransformer
from sklearn.utils import gen_batches

from scrapefit.model.arrays import Array
from scrapefit.model.auto.member import Problem
from scrapefit.model.auto.views import Views

BATCH = 10_000
LANDMARKS = 1500


@dataclass(frozen=True)
class Solution:
    error: float
    alpha: float
    weights: Array
    out_of_fold: Array


def solve(basis: Array, penalty: Array, alphas: Any, outputs: Array, held_out: list[Array]) -> Solution:
    """The ridge regression whose strength, of `alphas`, predicts the held-out rows best."""
    gram, moment = basis.T @ basis, basis.T @ outputs
    parts = [basis[held] for held in held_out]
    folds = [(gram - x.T @ x, moment - x.T @ outputs[held], x) for x, held in zip(parts, held_out, strict=True)]
    penalty = penalty + np.eye(len(gram)) * 1e-6
    jitter = np.eye(len(gram)) * 1e-12 * np.trace(gram)

    def weights(gram: Array, moment: Array, alpha: float) -> Array:
        factor = cho_factor(gram + alpha * penalty + jitter, overwrite_a=True, check_finite=False)
        return cho_solve(factor, moment, check_finite=False)

    truth = outputs[np.concatenate(held_out)]
    tried = [np.vstack([x @ weights(gram, moment, alpha) for gram, moment, x in folds]) for alpha in alphas]
    errors = [((predicted - truth) ** 2).mean() for predicted in tried]
    best = int(np.argmin(errors))
    return Solution(errors[best], alphas[best], weights(gram, moment, alphas[best]), tried[best])


class Ridge(BaseEstimator):
    """A linear model of the design matrix. For classes, it fits their flags and learns to turn them into shares."""

    def fit_predict(self, problem: Problem) -> Array:
        self.mean_ = problem.outputs.mean(axis=0)
        solution = self._solve(problem, problem.outputs - self.mean_)
        self.weights_ = solution.weights
        self.link_ = _fit_link(solution.out_of_fold, problem.outputs[problem.validated]) if problem.classes else None
        return self._finish(solution.out_of_fold)

    def predict(self, views: Views) -> Array:
        rows = self._rows(views)
        batches = gen_batches(len(rows), BATCH)
        return self._finish(np.vstack([self._basis(rows[batch]) @ self.weights_ for batch in batches]))

    def _rows(self, views: Views) -> Array:
        return views.plain

    def _basis(self, rows: Array) -> Array:
        return np.hstack([rows, np.ones((len(rows), 1))])

    def _solve(self, problem: Problem, outputs: Array) -> Solution:
        basis = self._basis(self._rows(problem.views))
        penalty = np.diag([*np.ones(basis.shape[1] - 1), 0])
        alphas = [1e-3, 0.1, 0.3, 1, 3, 10, 30, 100, 1000]
        return solve(basis, penalty, alphas, outputs, [held for _, held in problem.pairs])

    def _finish(self, scores: Array) -> Array:
        if self.link_ is None:
            return scores + self.mean_
        return softmax(scores * self.link_[0] + self.link_[1:], axis=1)


class SplineRidge(Ridge):
    """An additive model: a smooth curve for each number."""

    def _rows(self, views: Views) -> Array:
        return views.smooth

    def _solve(self, problem: Problem, outputs: Array) -> Solution:
        numbers = problem.views.smooth[:, : problem.views.numbers]
        self.curved_ = np.flatnonzero([len(np.unique(column)) > 3 for column in numbers.T])[:100]
        self.ends_ = np.quantile(numbers[:, self.curved_], [0, 1], axis=0)
        return super()._solve(problem, outputs)

    def _basis(self, rows: Array) -> Array:
        if not self.curved_.size:
            return super()._basis(rows)
        straight = rows.copy()
        straight[:, self.curved_] *= 0.5
        splines = SplineTransformer(n_knots=5).fit(self.ends_)
        return super()._basis(np.hstack([straight, splines.transform(rows[:, self.curved_])]))


class KernelRidge(Ridge):
    """A Matérn kernel against landmark rows. `focus` is how far the columns that matter are stretched."""

    def __init__(self, focus: float = 0.5) -> None:
        self.focus = focus

    def _rows(self, views: Views) -> Array:
        return views.smooth

    def _basis(self, rows: Array) -> Array:
        return _matern(euclidean_distances(rows * self.stretch_, self.landmarks_) / self.length_)

    def _solve(self, problem: Problem, outputs: Array) -> Solution:
        rows = problem.views.smooth
        order = np.random.default_rng(problem.seed).permutation(len(rows))
        self.stretch_ = self._stretch(problem, order[:2000])
        sample = order[:1500]
        self.length_, alpha = _tune(rows[sample] * self.stretch_, outputs[sample], problem.folds[sample])
        self.landmarks_ = rows[order[: LANDMARKS if len(rows) < 10_000 else LANDMARKS // 2]] * self.stretch_
        penalty = _matern(euclidean_distances(self.landmarks_.astype(float)) / self.length_)
        alphas = [alpha] if len(rows) > 1000 else [alpha / 3, alpha, alpha * 3]
        return solve(self._basis(rows), penalty, alphas, outputs, [held for _, held in problem.pairs])

    def _stretch(self, problem: Problem, sample: Array) -> Array:
        rows, text = problem.views.smooth[sample], problem.views.text
        forest = ExtraTreesRegressor(20, max_features=0.3, min_samples_leaf=3, random_state=problem.seed)
        importance = forest.fit(rows, problem.outputs[sample].squeeze()).feature_importances_ + 1e-6
        spread = rows.var(axis=0, dtype=float)
        if text:  # The axes of a text are one space, whose distances mean something only if they stretch together.
            importance[-text:], spread[-text:] = importance[-text:].sum(), spread[-text:].sum()
        stretch = (importance / spread.clip(0.1)) ** self.focus
        return stretch / np.sqrt((rows * stretch).var(axis=0).sum() + 1e-12)


def _matern(distances: Array) -> Array:
    return (1 + distances) * np.exp(-distances)


def _tune(rows: Array, outputs: Array, folds: Array) -> tuple[float, float]:
    """The kernel's length and the penalty, chosen on a small copy of the problem."""
    distances = euclidean_distances(rows, rows[:300])
    held_out = [np.flatnonzero(folds == fold) for fold in np.unique(folds)]
    solutions = {}
    for length in (0.4, 1.2, 3.6):
        basis = _matern(distances / length)
        alphas = np.array([0.003, 0.03, 0.2, 1.5]) / length**2
        solutions[length] = solve(basis, basis[:300], alphas, outputs, held_out)
    best = min(solutions, key=lambda length: solutions[length].error)
    return best, float(solutions[best].alpha)


def _fit_link(scores: Array, flags: Array) -> Array:
    """The sharpness, then each class's offset, that turn scores into the most likely shares."""
    start = np.array([4.0, *np.log(flags.mean(axis=0) + 1 / len(flags))])

    def loss(link: Array) -> tuple[float, Array]:
        shares = softmax(scores * link[0] + link[1:], axis=1)
        pull, wrong = 0.02 * (link - start), shares - flags
        value = -np.log((shares * flags).sum(axis=1) + 1e-300).sum() + pull @ (link - start) / 2
        return value, np.array([(wrong * scores).sum(), *wrong.sum(axis=0)]) + pull

    return minimize(loss, start, jac=True, method="L-BFGS-B", bounds=[(0, None)] + [(None, None)] * len(start[1:])).x
