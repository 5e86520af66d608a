"""What a pipeline predicts, in one shape for every task."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline
from sklearn.utils import gen_batches

from scrapefit.errors import ModelError
from scrapefit.model.arrays import Array
from scrapefit.model.estimators.auto.member import class_shares
from scrapefit.model.target import Target

BATCH = 50_000


@dataclass(frozen=True)
class Predictions:
    values: Array
    """Numbers, positions among the labels, or cluster numbers."""
    shares: Array | None = None
    """A column of probabilities for each class, if the estimator gives them."""
    softened_by: Array | None = None
    """Straight from `Model.predict`, the most that any of a row's shares was moved to allow for its gaps."""

    @classmethod
    def from_shares(cls, shares: Array) -> Self:
        return cls(shares.argmax(axis=1), shares)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        values = np.concatenate([part.values for part in parts])
        shares = [part.shares for part in parts if part.shares is not None]
        return cls(values, np.vstack(shares) if len(shares) == len(parts) else None)

    def take(self, rows: Array | slice) -> Self:
        return type(self)(self.values[rows], None if self.shares is None else self.shares[rows])

    def mean(self, classes: int) -> list[float]:
        """The mean value, or given a number of classes or clusters, the mean share of each."""
        if not classes:
            return [float(self.values.mean())]
        return [float(self.share_of(position).mean()) for position in range(classes)]

    def share_of(self, classes: Array | int) -> Array:
        """The share that each row gives to a class or cluster. Without probabilities it is all or nothing."""
        if self.shares is None:
            return (self.values == classes).astype(float)
        return self.shares[np.arange(len(self.values)), classes]


def predict_with(pipeline: Pipeline, rows: pd.DataFrame, target: Target | None) -> Predictions:
    """What a fitted pipeline predicts for rows that are typed and simplified, and so need none of its first step."""
    pipeline = pipeline[1:]
    if rows.empty:
        return Predictions(np.empty(0, int), np.empty((0, len(target.labels))) if target and target.labels else None)
    batches = [rows.iloc[batch] for batch in gen_batches(len(rows), BATCH)]
    if target and target.labels and hasattr(pipeline, "predict_proba"):
        return Predictions.from_shares(np.vstack([class_shares(pipeline, batch, target.keys) for batch in batches]))
    values = np.concatenate([np.ravel(pipeline.predict(batch)) for batch in batches])
    if pd.isna(values).any():
        raise ModelError("The estimator has no prediction for some rows. Change `params` or `algorithm`.")
    return Predictions(np.searchsorted(target.keys, values) if target and target.labels else values)
