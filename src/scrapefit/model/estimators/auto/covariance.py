"""How alike two rows' targets should be, and how that is learnt: the kernel of a Gaussian process."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.linalg import lapack
from scipy.optimize import minimize
from sklearn.utils import gen_batches

from scrapefit.model.arrays import Array
from scrapefit.model.estimators.auto.cores import on_all_cores
from scrapefit.model.features.text.embedding import Wording

BATCH = 256  # rows, whose likenesses then stay in the processor's cache
LEAST_NOISE = 1e-3  # of the target's variance; 32-bit floats can tell no finer
PRIOR_SPREAD, FURTHEST = 2.2, 6.0  # of the logarithm of a variance, from where it starts


@dataclass(frozen=True)
class Points:
    """Rows as the kernel sees them. Columns that come from one source, as a category's flags do, share a variance."""

    near: Array
    """The columns in which nearness counts."""
    near_sources: Array
    additive: Array
    """The columns that each add an effect of their own."""
    additive_sources: Array
    texts: list[Wording]

    def __len__(self) -> int:
        return len(self.near)

    def take(self, rows: Any) -> "Points":
        texts = [text.take(rows) for text in self.texts]
        return Points(self.near[rows], self.near_sources, self.additive[rows], self.additive_sources, texts)


@dataclass(frozen=True)
class Covariance:
    """A Matérn kernel, plus a linear one, plus the overlap of each text's n-grams, plus noise."""

    stretch: Array
    slopes: Array
    texts: Array
    matern: np.float32
    noise: np.float32

    @classmethod
    def of(cls, log_variances: Array, points: Points) -> Self:
        ends = np.cumsum([_count(points.near_sources), _count(points.additive_sources), len(points.texts)])
        near, additive, texts, (matern, noise) = np.split(np.exp(log_variances).astype(np.float32), ends)
        stretch, slopes = np.sqrt(near)[points.near_sources], np.sqrt(additive)[points.additive_sources]
        return cls(stretch=stretch, slopes=slopes, texts=texts, matern=matern, noise=noise + LEAST_NOISE)

    def between(self, rows: Points, others: Points) -> Array:
        """Without the noise."""
        near, other_near = rows.near * self.stretch, others.near * self.stretch
        additive, covariance = rows.additive * self.slopes**2, np.empty((len(rows), len(others)), np.float32)

        def fill(batch: slice) -> None:
            covariance[batch] = self.matern * matern(near[batch], other_near)[0] + additive[batch] @ others.additive.T

        on_all_cores(fill, gen_batches(len(rows), BATCH))
        for variance, text, other in zip(self.texts, rows.texts, others.texts, strict=True):
            covariance += text.overlaps(other, variance)
        return covariance


def matern(rows: Array, others: Array) -> tuple[Array, Array]:
    """The kernel (1 + d) exp(-d) at each distance d, and its second factor."""
    distances = (-2 * rows) @ others.T
    distances += (rows**2).sum(axis=1)[:, None]
    distances += np.einsum("ij,ij->i", others, others)
    np.sqrt(np.maximum(distances, 0, out=distances), out=distances)
    decay = np.negative(distances)
    np.exp(decay, out=decay)
    distances += 1
    distances *= decay
    return distances, decay


def invert(covariance: Array, noise: float) -> tuple[Array, float]:
    """The inverse with noise added, and the logarithm of the determinant. Noise is raised until rounding allows it."""
    noisy = covariance.copy()
    noisy[np.diag_indices_from(noisy)] += noise
    factor, failed = lapack.spotrf(noisy.T, lower=True, overwrite_a=True)
    if failed:
        return invert(covariance, 10 * noise)
    log_determinant = 2 * float(np.log(np.diag(factor)).sum())
    lower, _ = lapack.spotri(factor, lower=True, overwrite_c=True)
    inverse = np.add(lower, lower.T, order="C")
    inverse[np.diag_indices_from(inverse)] /= 2
    return inverse, log_determinant


def likeliest_variances(points: Points, outputs: Array, steps: int) -> Array:
    """The logarithms of the variances that make the outputs most likely, held near a start where all count alike."""
    near, additive = _count(points.near_sources), _count(points.additive_sources)
    shares = [*[0.7 / near] * near, *[0.2 / near] * additive, *[0.03] * len(points.texts)]
    start = np.log([*shares, 0.7, 0.25])
    # Every row speaks to the last two, so equal steps in them would matter far more.
    stride = np.array([*[2.0] * len(shares), 1.0, 0.3])
    overlaps = [text.overlaps(text) for text in points.texts]

    def objective(position: Array) -> tuple[float, Array]:
        moved = position * stride
        loss, gradient = _evidence(Covariance.of(start + moved, points), points, overlaps, outputs)
        return loss + moved @ moved / (2 * PRIOR_SPREAD**2), (gradient + moved / PRIOR_SPREAD**2) * stride

    bounds = [(-FURTHEST / step, FURTHEST / step) for step in stride]
    found = minimize(objective, 0 * start, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxfun": steps})
    return start + found.x * stride


def _evidence(kernel: Covariance, points: Points, overlaps: list[Array], outputs: Array) -> tuple[float, Array]:
    """The negative log likelihood, and its gradient by the logarithm of each variance (Rasmussen and Williams, 5.9)."""
    near, additive = points.near * kernel.stretch, points.additive * kernel.slopes
    likeness, decay = matern(near, near)
    covariance = kernel.matern * likeness + additive @ additive.T
    for variance, overlap in zip(kernel.texts, overlaps, strict=True):
        covariance += variance * overlap
    inverse, log_determinant = invert(covariance, float(kernel.noise))
    weights = inverse @ outputs
    by_cell = outputs.shape[1] * inverse - weights @ weights.T
    decay *= by_cell
    by_stretch = kernel.matern * ((near * (decay @ near)).sum(axis=0) - decay.sum(axis=1) @ near**2)
    gradient = [
        *np.bincount(points.near_sources, by_stretch),
        *np.bincount(points.additive_sources, (additive * (by_cell @ additive)).sum(axis=0)),
        *(variance * np.vdot(by_cell, overlap) for variance, overlap in zip(kernel.texts, overlaps, strict=True)),
        kernel.matern * np.vdot(by_cell, likeness),
        (kernel.noise - LEAST_NOISE) * np.trace(by_cell),
    ]
    return (float(np.vdot(weights, outputs)) + outputs.shape[1] * log_determinant) / 2, np.array(gradient) / 2


def _count(sources: Array) -> int:
    return int(sources.max(initial=-1)) + 1
