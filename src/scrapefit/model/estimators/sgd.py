"""`algorithm: sgd`: a linear model fitted by stochastic gradient descent, one epoch at a time."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, clone
from sklearn.utils.metaestimators import available_if

from scrapefit.model.arrays import Array
from scrapefit.model.stored_names import stored_as


class Descent(BaseEstimator):
    """`losses_` holds the training loss after each epoch."""

    def __init__(self, estimator: Any, epochs: int | None = None) -> None:
        self.estimator = estimator
        self.epochs = epochs

    def _descend(self, rows: Array, y: Array, **classes: Array) -> Self:
        self.estimator_ = clone(self.estimator)
        shuffler = np.random.default_rng(self.estimator.random_state)
        self.losses_ = []
        for _ in range(self.epochs or int(np.clip(100_000 // len(rows), 10, 100))):
            order = shuffler.permutation(len(rows))
            self.estimator_.partial_fit(rows[order], y[order], **classes)
            self.losses_.append(self._loss(rows, y))
        return self

    def _loss(self, rows: Array, y: Array) -> float:
        raise NotImplementedError


@stored_as("sgd_regressor")
class DescentRegressor(RegressorMixin, Descent):
    """Descends on a standardised target, so one step size suits any unit. The loss is the mean squared error."""

    def fit(self, rows: Array, y: Array) -> Self:
        centre, self.scale_ = y.mean(), y.std() or 1.0
        self._descend(rows, (y - centre) / self.scale_)
        self.coef_ = self.estimator_.coef_ * self.scale_
        self.intercept_ = self.estimator_.intercept_[0] * self.scale_ + centre
        return self

    def predict(self, rows: Array) -> Array:
        return rows @ self.coef_ + self.intercept_

    def _loss(self, rows: Array, y: Array) -> float:
        return float(np.mean((self.estimator_.predict(rows) - y) ** 2) * self.scale_**2)


@stored_as("sgd_classifier")
class DescentClassifier(ClassifierMixin, Descent):
    """The loss is the log loss, or the share of errors if the estimator gives no probabilities."""

    def fit(self, rows: Array, y: Array) -> Self:
        self.classes_ = np.unique(y)
        self._descend(rows, np.searchsorted(self.classes_, y), classes=np.arange(len(self.classes_)))
        self.coef_, self.intercept_ = self.estimator_.coef_, self.estimator_.intercept_
        return self

    def predict(self, rows: Array) -> Array:
        return self.classes_[self.estimator_.predict(rows)]

    @available_if(lambda self: hasattr(self.estimator, "predict_proba"))  # type: ignore[untyped-decorator]
    def predict_proba(self, rows: Array) -> Array:
        return self.estimator_.predict_proba(rows)

    def _loss(self, rows: Array, y: Array) -> float:
        if hasattr(self, "predict_proba"):
            return float(-np.log(self.predict_proba(rows)[np.arange(len(y)), y].clip(1e-15)).mean())
        return 1 - self.estimator_.score(rows, y)
