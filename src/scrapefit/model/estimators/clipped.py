"""The job's `clip`."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin, clone

from scrapefit.model.arrays import Array
from scrapefit.model.stored_names import stored_as


@stored_as("clipped")
class Clipped(RegressorMixin, BaseEstimator):
    """A regressor whose predictions stay within bounds."""

    def __init__(self, estimator: Any, low: float | None = None, high: float | None = None) -> None:
        self.estimator = estimator
        self.low = low
        self.high = high

    def fit(self, rows: Any, y: Array, **fit_params: Any) -> Self:
        self.estimator_ = clone(self.estimator).fit(rows, y, **fit_params)
        return self

    def predict(self, rows: Any) -> Array:
        return np.clip(self.estimator_.predict(rows), self.low, self.high)
