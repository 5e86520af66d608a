"""A fitted model, with the rows and the scores that it came with."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from scrapefit.dataset.dataset import Dataset
from scrapefit.job.model import ModelSettings
from scrapefit.model.arrays import Array
from scrapefit.model.column_kinds import simplified
from scrapefit.model.predictions import Predictions, predict_with
from scrapefit.model.target import Target
from scrapefit.model.uncertainty.calibration import Calibration
from scrapefit.model.uncertainty.gaps import GapFinder, Gaps
from scrapefit.model.uncertainty.trials import Trials


class OutOfFold(NamedTuple):
    """Predictions for training rows, each by a model that was fitted without the row's fold."""

    rows: Array
    predicted: Predictions


@dataclass
class Model:
    """Rows are named by their positions in the dataset. The fields with defaults are filled in by fitting."""

    settings: ModelSettings
    dataset: Dataset
    given_test: int
    """How many rows at the end of the dataset are a test frame that the caller brought."""
    train: Array
    test: Array
    folds: Array
    """For every row, the validation fold that holds it or a duplicate of it, or -1."""
    target: Target | None
    features: list[str]
    pipeline: Pipeline
    out_of_fold: OutOfFold | None = None
    calibration: Calibration = field(default_factory=lambda: Calibration(trial_rows=[]))
    mean_prediction: list[float] = field(default_factory=list)
    """Over the training rows: one number, or the share of each class or cluster."""
    metrics: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def frame(self) -> pd.DataFrame:
        return simplified(self.dataset.frame)

    def rows(self, positions: Array) -> pd.DataFrame:
        return self.frame.iloc[positions]

    @property
    def is_regression(self) -> bool:
        return self.target is not None and self.target.task == "regression"

    @property
    def shown(self) -> Array:
        """The rows whose predictions are listed: the test rows if there are any, and for clusters every row."""
        if self.target and self.test.size:
            return self.test
        return np.union1d(self.train, self.test)

    @cached_property
    def shown_predictions(self) -> Predictions:
        return self.predict(self.rows(self.shown))

    @cached_property
    def gap_finder(self) -> GapFinder:
        train = self.frame[self.features].iloc[self.train]
        return GapFinder(train, self.folds[self.train], codes=self.pipeline["encode"].levels_)

    def predict_plainly(self, typed: pd.DataFrame) -> Predictions:
        """The pipeline's own predictions, which make no allowance for gaps."""
        return predict_with(self.pipeline, typed, self.target)

    def predict(self, typed: pd.DataFrame) -> Predictions:
        """Where a row has an unfamiliar gap, its class shares are softened by as much as that gap takes away."""
        predicted = self.predict_plainly(typed)
        if predicted.shares is None:
            return predicted
        patterns = self.gap_finder.unfamiliar_patterns(self.gap_finder.find(typed[self.features]))
        shares = predicted.shares.copy()
        for rows, softening in zip(patterns.values(), self._trials.softenings(patterns), strict=True):
            shares[rows] = softening.apply(shares[rows])
        return Predictions(shares.argmax(axis=1), shares, softened_by=np.abs(shares - predicted.shares).max(axis=1))

    def labelled(self, values: Array) -> Array:
        """Predicted values as the user knows them: class labels in place of their positions."""
        return pd.Index(self.target.labels)[values].to_numpy() if self.target and self.target.labels else values

    def interval(self, typed: pd.DataFrame, predicted: Array, level: float) -> tuple[Array, Array]:
        """The bounds around the values that were predicted for these rows."""
        gaps = self.gap_finder.find(typed[self.features])
        below, above = self._reach(predicted, gaps, level)
        if horizon := self.calibration.horizon:
            growth = horizon.growth_for(typed)
            below, above = below * growth, above * growth
        patterns = self.gap_finder.unfamiliar_patterns(gaps)
        tried = self._trials.margins(patterns, np.array(self.calibration.trial_errors))
        for rows, margins in zip(patterns.values(), tried, strict=True):
            down, up = margins.around(predicted[rows], {gap: mask[rows] for gap, mask in gaps.items()}, level)
            below[rows], above[rows] = np.maximum(below[rows], down), np.maximum(above[rows], up)
        return self._bounds(predicted, below, above)

    def usual_width(self, predicted: Array, level: float) -> Array:
        """The width of the interval for a row with no gap and no distant date."""
        low, high = self._bounds(predicted, *self._reach(predicted, {}, level))
        return high - low

    def _reach(self, predicted: Array, gaps: Gaps, level: float) -> tuple[Array, Array]:
        assert self.calibration.margins, "only a regression has margins"
        return self.calibration.margins.around(predicted, gaps, level)

    def _bounds(self, predicted: Array, below: Array, above: Array) -> tuple[Array, Array]:
        low, high = predicted - below, predicted + above
        if self.calibration.never_negative:  # A textbook model may predict below zero, and its interval follows it.
            low = np.where(predicted >= 0, low.clip(0), low)
        if clip := self.settings.clip:
            return np.clip(low, clip.min, clip.max), np.clip(high, clip.min, clip.max)
        return low, high

    @cached_property
    def _trials(self) -> Trials:
        chosen = self.calibration.trial_rows
        gaps = {gap: rows[chosen] for gap, rows in self.gap_finder.in_training.items()}
        return Trials(self.predict_plainly, self.rows(self.train[chosen])[self.features], gaps)
