"""The member that predicts from a row's likeness to the training rows: a Gaussian process."""

import numpy as np
from scipy.linalg import solve as solve_system
from sklearn.utils import gen_batches

from scrapefit.model.arrays import Array, sampled
from scrapefit.model.estimators.auto.cores import on_all_cores
from scrapefit.model.estimators.auto.covariance import BATCH, Covariance, Points, invert, likeliest_variances, matern
from scrapefit.model.estimators.auto.member import Problem
from scrapefit.model.estimators.auto.ridges import LeastSquares, curved_columns, solve
from scrapefit.model.features.views import Views
from scrapefit.model.stored_names import stored_as

FEW_ROWS = 800  # up to here, variances that were learnt on a fold's own rows would flatter its score
MOST_EXACT, LANDMARKS = 3200, 1000
TUNING_ROWS, TUNING_STEPS = 700, 15
FOLD_TUNING_ROWS, FOLD_TUNING_STEPS = 400, 10
BUMPS = 5


@stored_as("gaussian_process")
class GaussianProcess(LeastSquares):
    """It learns which columns matter, alone and together. Past some thousands of rows, landmarks stand for the rest."""

    def _fit(self, problem: Problem, outputs: Array) -> Array:
        views = problem.views
        self.centre_ = views.smooth.mean(axis=0)
        self.curved_, self.ends_ = curved_columns(views)
        self.tailed_, self.tail_ends_ = _tailed_columns(views)
        self.spread_ = outputs.std() or 1.0
        # Of two classes, each one's flags mirror the other's.
        self.mirrored_ = problem.classes == 2
        outputs = (outputs[:, 1:] if self.mirrored_ else outputs).astype(np.float32) / np.float32(self.spread_)
        points = self._points(views)

        def tuned(rows: Array, most: int, steps: int) -> Array:
            sample = sampled(rows, most, seed=problem.seed)
            return likeliest_variances(points.take(sample), outputs[sample], steps)

        if len(points) > FEW_ROWS:
            kernel = Covariance.of(tuned(np.arange(len(points)), TUNING_ROWS, TUNING_STEPS), points)
            return self._restored(self._keep(kernel, points, outputs, problem.held_out, problem.seed))
        by_fold = on_all_cores(lambda pair: tuned(pair[0], FOLD_TUNING_ROWS, FOLD_TUNING_STEPS), problem.pairs)
        self._keep(Covariance.of(np.mean(by_fold, axis=0), points), points, outputs, problem.held_out[:1], problem.seed)
        out_of_fold = [
            _exact(Covariance.of(variances, points), points, outputs, [held])[1]
            for variances, held in zip(by_fold, problem.held_out, strict=True)
        ]
        return self._restored(np.vstack(out_of_fold))

    def _keep(self, kernel: Covariance, points: Points, outputs: Array, held_out: list[Array], seed: int) -> Array:
        """Fit, keep what predicting needs, and return out-of-fold scores."""
        if len(points) <= MOST_EXACT:
            landmarks = points
            weights, out_of_fold = _exact(kernel, points, outputs, held_out)
        else:
            chosen = sampled(len(points), LANDMARKS, seed=seed)
            landmarks = points.take(chosen)
            basis = kernel.between(points, landmarks).astype(float)
            penalty = basis[chosen] + 1e-5 * basis[chosen].diagonal().mean() * np.eye(len(chosen))
            solution = solve(basis, penalty, [float(kernel.noise)], outputs, held_out)
            weights, out_of_fold = solution.weights, solution.out_of_fold
        weights = weights.astype(float)
        self.stretch_, self.landmarks_ = kernel.stretch, landmarks.near * kernel.stretch
        self.weights_ = kernel.matern * weights
        # The linear parts need no landmarks: each comes down to a weight for each column.
        self.slopes_ = (landmarks.additive * kernel.slopes**2).T @ weights
        texts = zip(kernel.texts, landmarks.texts, strict=True)
        self.gram_weights_ = [variance * (text.grams[text.positions].T @ weights) for variance, text in texts]
        return out_of_fold

    def _scores(self, views: Views) -> Array:
        def by_likeness(rows: Array) -> Array:
            return matern(rows * self.stretch_, self.landmarks_)[0] @ self.weights_

        points = self._points(views)
        scores = np.vstack(on_all_cores(by_likeness, (points.near[rows] for rows in gen_batches(len(points), BATCH))))
        scores += points.additive @ self.slopes_
        for text, weights in zip(points.texts, self.gram_weights_, strict=True):
            scores += (text.grams @ weights)[text.positions]
        return self._restored(scores)

    def _points(self, views: Views) -> Points:
        """The additive columns are those that are not text, and the shapes that each number's effect may take."""
        near = views.smooth - self.centre_
        wordless = near.shape[1] - sum(text.axes.shape[1] for text in views.texts)
        shapes = self._shapes(views)
        shape_sources = views.sources[-1] + 1 + np.arange(len(shapes)).repeat([shape.shape[1] for shape in shapes])
        return Points(
            near=near,
            near_sources=views.sources,
            additive=np.hstack([near[:, :wordless], *shapes]),
            additive_sources=np.unique(np.r_[views.sources[:wordless], shape_sources], return_inverse=True)[1],
            texts=views.texts,
        )

    def _shapes(self, views: Views) -> list[Array]:
        """Bumps, which can sum to any curve; and where a tail was drawn in, the straight line that it was."""
        along = (views.smooth[:, self.curved_] - self.ends_[0]) / (self.ends_[1] - self.ends_[0]) * (BUMPS - 1)
        bumps = np.exp(-((along.T[:, :, None] - np.arange(BUMPS, dtype=np.float32)) ** 2))
        lines = views.plain[:, self.tailed_].clip(*self.tail_ends_).T[:, :, None] / 2
        return [*bumps, *lines]

    def _restored(self, scores: Array) -> Array:
        scores = scores.astype(float) * self.spread_
        return np.hstack([-scores, scores]) if self.mirrored_ else scores


def _tailed_columns(views: Views) -> tuple[Array, Array]:
    """The numbers whose tails the smooth view draws in, and the least and most of each in the plain view."""
    plain, smooth = views.plain[:, : views.numbers], views.smooth[:, : views.numbers]
    tailed = np.flatnonzero((plain != smooth).any(axis=0))
    return tailed, np.stack([plain.min(axis=0), plain.max(axis=0)])[:, tailed]


def _exact(kernel: Covariance, points: Points, outputs: Array, held_out: list[Array]) -> tuple[Array, Array]:
    """Each row's weight, and each fold's scores as if it had been left out, which the one inverse gives too."""
    inverse, _ = invert(kernel.between(points, points), float(kernel.noise))
    weights = inverse @ outputs
    errors = [solve_system(inverse[np.ix_(held, held)].astype(float), weights[held]) for held in held_out]
    return weights, outputs[np.concatenate(held_out)] - np.vstack(errors)
