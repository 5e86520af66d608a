"""A fitted model, with the rows and the scores that it came with."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline
from sklearn.utils import gen_batches

from scrapefit.dataset.dataset import Dataset
from scrapefit.errors import ModelError
from scrapefit.job.model import ModelSettings
from scrapefit.model.arrays import Array
from scrapefit.model.column_kinds import simplified
from scrapefit.model.estimators.auto.member import class_shares
from scrapefit.model.evaluation.intervals import Margins
from scrapefit.model.evaluation.scores import Predictions
from scrapefit.model.target import Target

BATCH = 50_000


def apply(pipeline: Pipeline, rows: pd.DataFrame, target: Target | None) -> Predictions:
    """What a fitted pipeline predicts for typed rows."""
    if rows.empty:
        return Predictions(np.empty(0, int), np.empty((0, len(target.labels))) if target and target.labels else None)
    batches = [rows.iloc[batch] for batch in gen_batches(len(rows), BATCH)]
    if target and target.labels and hasattr(pipeline, "predict_proba"):
        return Predictions.from_shares(np.vstack([class_shares(pipeline, batch, target.keys) for batch in batches]))
    values = np.concatenate([np.ravel(pipeline.predict(batch)) for batch in batches])
    if pd.isna(values).any():
        raise ModelError("The estimator has no prediction for some rows. Change `params` or `algorithm`.")
    return Predictions(np.searchsorted(target.keys, values) if target and target.labels else values)


@dataclass
class Model:
    settings: ModelSettings
    dataset: Dataset
    given_test: int
    """How many rows at the end of the dataset are a test frame that the caller brought."""
    train: Array
    test: Array
    """Positions in the dataset."""
    target: Target | None
    features: list[str]
    pipeline: Pipeline
    margins: Margins | None = None
    metrics: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def frame(self) -> pd.DataFrame:
        return simplified(self.dataset.frame)

    def rows(self, positions: Array) -> pd.DataFrame:
        return self.frame.iloc[positions]

    @property
    def shown(self) -> Array:
        """The rows whose predictions are listed: the test rows if there are any, and for clusters every row."""
        if self.target and self.test.size:
            return self.test
        return np.union1d(self.train, self.test)

    @cached_property
    def shown_predictions(self) -> Predictions:
        return self.predict(self.rows(self.shown))

    def predict(self, typed: pd.DataFrame) -> Predictions:
        return apply(self.pipeline, typed[self.features], self.target)

    def labelled(self, values: Array) -> Array:
        """Predicted values as the user knows them: class labels in place of their positions."""
        return pd.Index(self.target.labels)[values].to_numpy() if self.target and self.target.labels else values

    def interval(self, predicted: Array, level: float) -> tuple[Array, Array]:
        assert self.margins, "only a regression has margins"
        margin, clip = self.margins.around(predicted, level), self.settings.clip
        bounds = (clip.min, clip.max) if clip else (None, None)
        return np.clip(predicted - margin, *bounds), np.clip(predicted + margin, *bounds)
