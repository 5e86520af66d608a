"""Members that predict from a row's likeness to landmark rows: ridge regressions on a Matérn kernel."""

from typing import Any

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from sklearn.metrics.pairwise import euclidean_distances

from scrapefit.model.arrays import Array
from scrapefit.model.estimators.auto.member import Problem
from scrapefit.model.estimators.auto.ridges import Ridge, solve
from scrapefit.model.features.views import Views
from scrapefit.model.stored_names import stored_as

LENGTHS = (0.4, 1.2, 3.6)
TUNING_ROWS, TUNING_LANDMARKS = 1500, 300
FOCUS_ROWS = 600


@stored_as("kernel_ridge")
class KernelRidge(Ridge):
    """Every column counts alike. `machines_` holds, for each model, its columns' stretch, landmarks and weights."""

    def __init__(self, landmarks: int = 1000) -> None:
        self.landmarks = landmarks

    def _plans(self, problem: Problem, outputs: Array) -> list[tuple[Array, list[Array]]]:
        """For each model to fit, the stretch of its columns, and the folds that it may be validated on."""
        rows = problem.views.smooth
        return [(_normalised(np.ones(rows.shape[1]), rows), problem.held_out)]

    def _fit(self, problem: Problem, outputs: Array) -> Array:
        rows, random = problem.views.smooth, np.random.default_rng(problem.seed)
        plans, sample = self._plans(problem, outputs), random.permutation(len(rows))[:TUNING_ROWS]
        length, alpha = _tune(rows[sample] * plans[0][0], outputs[sample], problem.folds[sample])
        # The penalty is refined where that is cheap, and where all the folds together can judge it.
        alphas = [alpha / 3, alpha, alpha * 3] if len(plans) == 1 and len(rows) <= 1000 else [alpha]
        self.machines_: list[tuple[Array, Array, Array]] = []
        out_of_fold = []
        for stretch, held_out in plans:
            points = rows * (stretch / length)
            chosen = random.permutation(len(rows))[: self.landmarks]
            basis = _matern(euclidean_distances(points, points[chosen]))
            solution = solve(basis, basis[chosen], alphas, outputs, held_out)
            self.machines_.append((stretch / length, points[chosen], solution.weights))
            out_of_fold.append(solution.out_of_fold)
        return np.vstack(out_of_fold)

    def _rows(self, views: Views) -> Array:
        return views.smooth

    def _scores(self, rows: Array) -> Any:
        scores = [_matern(euclidean_distances(rows * stretch, at)) @ weights for stretch, at, weights in self.machines_]
        return np.mean(scores, axis=0)


@stored_as("focused_kernel_ridge")
class FocusedKernelRidge(KernelRidge):
    """The columns that matter are stretched. Each fold learns its own stretch, so its validation stays honest."""

    def _plans(self, problem: Problem, outputs: Array) -> list[tuple[Array, list[Array]]]:
        random, views = np.random.default_rng(problem.seed), problem.views
        samples = [(random.permutation(fit)[:FOCUS_ROWS], held) for fit, held in problem.pairs]
        return [(_focus(views.smooth[fit], outputs[fit], views.text), [held]) for fit, held in samples]


def _matern(distances: Array) -> Array:
    return (1 + distances) * np.exp(-distances)


def _normalised(stretch: Array, rows: Array) -> Array:
    """The stretch that gives the rows a total variance of 1."""
    return stretch / (np.sqrt(stretch**2 @ rows.var(axis=0)) or 1)


def _focus(rows: Array, outputs: Array, text: int) -> Array:
    """Stretch each column by how steeply a kernel fit moves along it, and repeat: a recursive feature machine."""
    stretch = _normalised(np.ones(rows.shape[1]), rows)
    for _ in range(2):
        points = rows * stretch / LENGTHS[1]
        distances = euclidean_distances(points)
        weights = cho_solve(cho_factor(_matern(distances) + 0.05 * np.eye(len(rows))), outputs)
        decay, steepness = np.exp(-distances), np.full(len(stretch), 1e-18)
        for column in weights.T[:10]:
            gradients = ((decay @ column)[:, None] * points - decay @ (column[:, None] * points)) * stretch
            steepness += (gradients**2).mean(axis=0)
        if text:  # The axes of a text are one space, whose distances mean something only if they stretch together.
            steepness[-text:] = steepness[-text:].max()
        stretch = _normalised(np.sqrt(steepness / steepness.max()), rows)
    return stretch


def _tune(points: Array, outputs: Array, folds: Array) -> tuple[float, float]:
    """The kernel's length and the penalty, chosen on a small copy of the problem."""
    distances = euclidean_distances(points, points[:TUNING_LANDMARKS])
    held_out = [np.flatnonzero(folds == fold) for fold in np.unique(folds)]
    solutions = {}
    for length in LENGTHS:
        basis, alphas = _matern(distances / length), np.array([0.003, 0.03, 0.2, 1.5]) / length**2
        solutions[length] = solve(basis, basis[:TUNING_LANDMARKS], alphas, outputs, held_out)
    best = min(solutions, key=lambda length: solutions[length].error)
    return best, float(solutions[best].alpha)
