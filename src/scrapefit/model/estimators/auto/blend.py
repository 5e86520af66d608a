"""The portfolio as one scikit-learn estimator."""

import logging
from dataclasses import replace
from typing import Self

import numpy as np
from scipy.stats import skew
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from scrapefit.model.arrays import Array
from scrapefit.model.estimators.auto.member import Member, Problem
from scrapefit.model.estimators.auto.portfolio import portfolio
from scrapefit.model.evaluation.folds import random_folds, validated_rows
from scrapefit.model.features.encoding import Blocks
from scrapefit.model.features.views import Viewer, Views
from scrapefit.model.stored_names import stored_as

logger = logging.getLogger(__name__)

STEPS = 25


def greedy_weights(predictions: Array, outputs: Array, classify: bool) -> Array:
    """Caruana's ensemble selection: keep adding the member, repeats allowed, that most helps the average."""
    # All that the loss needs of a row: the chance given to its true class, or the error.
    by_member = (predictions * outputs if classify else predictions - outputs).sum(axis=-1)
    picks, total = np.zeros(len(by_member)), np.zeros_like(by_member[0])
    for step in range(1, STEPS + 1):
        tried = (total + by_member) / step
        losses = -np.log(tried.clip(1e-6)) if classify else tried**2
        best = losses.mean(axis=1).argmin()
        picks[best] += 1
        total += by_member[best]
    return picks / STEPS


@stored_as("rescaled")
class Rescaled(BaseEstimator):
    """A regression member that learns a standardised power of the target: 1, 0.5, or 0 for the logarithm."""

    def __init__(self, member: Member, power: float) -> None:
        self.member = member
        self.power = power

    def fit_predict(self, problem: Problem) -> Array:
        y = problem.y**self.power if self.power else np.log(problem.y)
        self.centre_, self.scale_, self.range_ = y.mean(), y.std() or 1.0, (y.min(), y.max())
        standard = replace(problem, y=(y - self.centre_) / self.scale_)
        predicted = self._restore(self.member.fit_predict(standard))
        # The mean of a logarithm or root falls short of the mean.
        self.lift_ = 1.0 if self.power == 1 else problem.y[problem.validated].sum() / (predicted.sum() or 1.0)
        return predicted * self.lift_

    def predict(self, views: Views) -> Array:
        return self._restore(self.member.predict(views)) * self.lift_

    def _restore(self, standard: Array) -> Array:
        y = standard * self.scale_ + self.centre_
        if self.power == 1:
            return y
        y = y.clip(None, self.range_[1] + self.scale_ / 2)
        return y.clip(0) ** (1 / self.power) if self.power else np.exp(y)


class Blend(BaseEstimator):
    """After fitting, `out_of_fold_` and `members_out_of_fold_` hold predictions for `validated_rows(folds)`."""

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def _fit(self, blocks: Blocks, y: Array, classes: int, folds: Array | None) -> Self:
        if folds is None:
            folds = random_folds(np.arange(len(y)), y if classes else np.zeros(len(y)), self.seed)
        self.viewer_ = Viewer()
        views = self.viewer_.fit_transform(blocks, y, folds, classes)
        problem = Problem(views=views, y=y, classes=classes, folds=folds, seed=self.seed)
        members = {
            entry.name: entry.member if classes else Rescaled(entry.member, _power(y) if entry.unskew else 1)
            for entry in portfolio(*problem.views.plain.shape)
        }
        self.members_out_of_fold_ = {name: member.fit_predict(problem) for name, member in members.items()}
        predictions, outputs = np.stack(list(self.members_out_of_fold_.values())), problem.outputs[problem.validated]
        self.weights_ = dict(zip(members, greedy_weights(predictions, outputs, bool(classes)).tolist(), strict=True))
        logger.info("Blended the members by the weights %s", self.weights_)
        self.members_ = {name: member for name, member in members.items() if self.weights_[name]}
        self.out_of_fold_ = _blend_out_of_fold(predictions, outputs, bool(classes), folds[validated_rows(folds)])
        return self

    def _predict(self, blocks: Blocks) -> Array:
        views = self.viewer_.transform(blocks)
        return np.sum([self.weights_[name] * member.predict(views) for name, member in self.members_.items()], axis=0)


@stored_as("blend_regressor")
class BlendRegressor(RegressorMixin, Blend):
    def fit(self, blocks: Blocks, y: Array, folds: Array | None = None) -> Self:
        return self._fit(blocks, np.asarray(y, dtype=float), classes=0, folds=folds)

    def predict(self, blocks: Blocks) -> Array:
        return self._predict(blocks)[:, 0]


@stored_as("blend_classifier")
class BlendClassifier(ClassifierMixin, Blend):
    def fit(self, blocks: Blocks, y: Array, folds: Array | None = None) -> Self:
        self.classes_, codes = np.unique(y, return_inverse=True)
        return self._fit(blocks, codes, classes=len(self.classes_), folds=folds)

    def predict_proba(self, blocks: Blocks) -> Array:
        return self._predict(blocks)

    def predict(self, blocks: Blocks) -> Array:
        return self.classes_[self._predict(blocks).argmax(axis=1)]


def _power(y: Array) -> float:
    """The power that leaves the target least skewed."""
    if y.min() < 0 or np.ptp(y) == 0 or skew(y) < 0.75:
        return 1
    return 0 if y.min() > 0 and abs(skew(np.log(y))) < abs(skew(np.sqrt(y))) else 0.5


def _blend_out_of_fold(predictions: Array, outputs: Array, classify: bool, folds: Array) -> Array:
    """Each fold is blended by weights that the others chose, lest the choice flatter the validation score."""
    blended = np.empty_like(predictions[0])
    for fold in np.unique(folds):
        held = folds == fold
        rest = held if held.all() else ~held
        weights = greedy_weights(predictions[:, rest], outputs[rest], classify)
        blended[held] = np.tensordot(weights, predictions[:, held], axes=1)
    return blended
