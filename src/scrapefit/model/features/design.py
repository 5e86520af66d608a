"""Blocks become the complete, standardised matrix that most estimators need."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from scrapefit.model.arrays import Array
from scrapefit.model.features.encoding import Blocks, Encoder
from scrapefit.model.stored_names import stored_as

MOST_CELLS = 40_000_000


@stored_as("design")
class Design(TransformerMixin, BaseEstimator):
    """Scaled numbers with medians in their gaps, flags for those gaps, one column per level, and then text.

    With `reference`, the commonest level of each category has no column, so that coefficients are unique.
    """

    def __init__(self, reference: bool = False, flag_gaps: bool = True) -> None:
        self.reference = reference
        self.flag_gaps = flag_gaps

    def fit(self, blocks: Blocks, y: Any = None) -> Self:
        scaling = make_pipeline(SimpleImputer(strategy="median", keep_empty_features=True), StandardScaler())
        self.scaling_ = scaling.fit(blocks.numbers[:: 1 + len(blocks) // 100_000]) if blocks.numbers.size else None
        self.gappy_ = np.flatnonzero(np.isnan(blocks.numbers).any(axis=0)) if self.flag_gaps else np.empty(0, int)
        room = np.clip(MOST_CELLS // max(blocks.codes.size, 1), 8, 100)
        first = 1 if self.reference else 0
        self.levels_ = [np.arange(first, min(codes.max() + 1, room)) for codes in blocks.codes.T]
        return self

    def transform(self, blocks: Blocks) -> Array:
        numbers = self.scaling_.transform(blocks.numbers) if self.scaling_ else blocks.numbers
        flags = [codes[:, None] == levels for codes, levels in zip(blocks.codes.T, self.levels_, strict=True)]
        return np.hstack([numbers, np.isnan(blocks.numbers[:, self.gappy_]), *flags, *blocks.texts])

    def names(self, encoder: Encoder) -> list[str]:
        """What each column of the matrix stands for."""
        names = [f"{name} ({part})" if part else name for name, part in encoder.numbers_]
        names += [f"{names[position]} (missing)" for position in self.gappy_]
        for (name, levels), shown in zip(encoder.levels_.items(), self.levels_, strict=True):
            names += [f"{name}={level}" if level else f"{name} (missing)" for level in levels[shown]]
        for name, embedding in encoder.embeddings_.items():
            names += [f"{name} (text {axis + 1})" for axis in range(embedding.axes_.shape[1])]
        return names

    def unscale(self, weights: Array, intercept: float) -> tuple[Array, float]:
        """A linear model of the matrix, restated in the data's own units."""
        if not self.scaling_:
            return weights, intercept
        scaler = self.scaling_[-1]
        scaled = weights[: len(scaler.scale_)] / scaler.scale_
        return np.concatenate([scaled, weights[len(scaled) :]]), intercept - scaled @ scaler.mean_
