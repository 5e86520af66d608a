"""Blocks become the complete, standardised matrix that most estimators need."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

from scrapefit.model.arrays import Array
from scrapefit.model.features.encoding import UNSEEN, Blocks, Encoder
from scrapefit.model.stored_names import stored_as

MOST_CELLS = 40_000_000
MOST_DEVIATIONS = 1e15  # keeps an absurd number finite in an estimator of 32-bit floats


@stored_as("design")
class Design(TransformerMixin, BaseEstimator):
    """Scaled numbers with medians in their gaps, flags for those gaps, one column per level and tag, then text.

    With `reference`, the commonest level of each category has no column, so that coefficients are unique.
    A level that training never saw is a mix of the others, by their shares of the rows.
    """

    def __init__(self, reference: bool = False, flag_gaps: bool = True) -> None:
        self.reference = reference
        self.flag_gaps = flag_gaps

    def fit(self, blocks: Blocks, y: Any = None) -> Self:
        sample = blocks.numbers[:: 1 + len(blocks) // 100_000]
        self.medians_ = pd.DataFrame(sample).median().fillna(0).to_numpy(dtype=float)
        filled = self._filled(sample)
        self.means_, deviations = filled.mean(axis=0), filled.std(axis=0)
        self.deviations_ = np.where((np.ptp(filled, axis=0) > 0) & (deviations > 0), deviations, 1)
        self.gappy_ = np.flatnonzero(np.isnan(blocks.numbers).any(axis=0)) if self.flag_gaps else np.empty(0, int)
        room = np.clip(MOST_CELLS // max(blocks.codes.size, 1), 8, 100)
        first = 1 if self.reference else 0
        self.levels_ = [np.arange(first, min(codes.max() + 1, room)) for codes in blocks.codes.T]
        self.stand_ins_ = [_stand_in(*column) for column in zip(blocks.codes.T, self.levels_, strict=True)]
        return self

    def transform(self, blocks: Blocks, dtype: type = np.float64) -> Array:
        numbers = ((self._filled(blocks.numbers) - self.means_) / self.deviations_).clip(
            -MOST_DEVIATIONS, MOST_DEVIATIONS
        )
        levels = [_flags(*column) for column in zip(blocks.codes.T, self.levels_, self.stand_ins_, strict=True)]
        gaps = np.isnan(blocks.numbers[:, self.gappy_])
        return np.hstack([numbers, gaps, *levels, blocks.tags, *(text.axes for text in blocks.texts)], dtype=dtype)

    def sources(self, blocks: Blocks) -> Array:
        """A number for each column of the matrix, which a category's levels share, as do the tags and a text's axes."""
        singles = [1] * (len(self.means_) + len(self.gappy_))
        widths = [
            *singles,
            *map(len, self.levels_),
            blocks.tags.shape[1],
            *(text.axes.shape[1] for text in blocks.texts),
        ]
        return np.unique(np.repeat(np.arange(len(widths)), widths), return_inverse=True)[1]

    def names(self, encoder: Encoder) -> list[str]:
        """What each column of the matrix stands for."""
        names = encoder.number_names()
        names += [f"{names[position]} (missing)" for position in self.gappy_]
        for (name, levels), shown in zip(encoder.levels_.items(), self.levels_, strict=True):
            names += [f"{name}={level}" if level else f"{name} (missing)" for level in levels[shown]]
        names += [f"{name} has {tag}" for name, tags in encoder.tags_.items() for tag in tags.tags]
        for name, embedding in encoder.embeddings_.items():
            names += [f"{name} (text {axis + 1})" for axis in range(embedding.axes_.shape[1])]
        return names

    def unscale(self, weights: Array, intercept: float) -> tuple[Array, float]:
        """A linear model of the matrix, restated in the data's own units."""
        scaled = weights[: len(self.means_)] / self.deviations_
        return np.concatenate([scaled, weights[len(scaled) :]]), intercept - scaled @ self.means_

    def _filled(self, numbers: Array) -> Array:
        return np.where(np.isnan(numbers), self.medians_, numbers)


def _stand_in(codes: Array, levels: Array) -> Array:
    """The flags of an unseen level. If training had levels too rare to name, it is one more of those."""
    if (codes == UNSEEN).any():
        return np.zeros(len(levels))
    return np.bincount(codes)[levels] / len(codes)


def _flags(codes: Array, levels: Array, stand_in: Array) -> Array:
    flags, unseen = codes[:, None] == levels, codes == UNSEEN
    return np.where(unseen[:, None], stand_in, flags) if stand_in.any() and unseen.any() else flags
