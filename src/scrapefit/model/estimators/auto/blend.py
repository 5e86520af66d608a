"""The portfolio as one scikit-learn estimator."""

import logging
from dataclasses import replace
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import gen_batches

from scrapefit.model.arrays import Array
from scrapefit.model.estimators.auto.cores import on_all_cores, one_blas_thread
from scrapefit.model.estimators.auto.member import Member, Problem
from scrapefit.model.estimators.auto.mixture import Average, Pool
from scrapefit.model.estimators.auto.portfolio import Entry, portfolio
from scrapefit.model.estimators.auto.scale import Rescaled, Scale
from scrapefit.model.evaluation.folds import random_folds
from scrapefit.model.features.encoding import Blocks
from scrapefit.model.features.views import Viewer
from scrapefit.model.stored_names import stored_as

logger = logging.getLogger(__name__)

OUTCLASSED = 1.05  # times the error of the best member
BATCH = 2000  # rows that one core predicts at a time, whose views then stay in its cache


class Blend(BaseEstimator):
    """After fitting, `out_of_fold_` and `members_out_of_fold_` hold predictions for `validated_rows(folds)`.

    `left_out_` names each member that this machine cannot run, with the reason.
    """

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def _fit(self, blocks: Blocks, y: Array, *, level_target: Array, classes: int, folds: Array | None) -> Self:
        """`level_target` is the target on the scale at which a category's levels are averaged."""
        if folds is None:
            folds = random_folds(np.arange(len(y)), y if classes else np.zeros(len(y)), self.seed)
        self.viewer_ = Viewer()
        views = self.viewer_.fit_transform(blocks, level_target, folds, classes)
        problem = Problem(views=views, y=y, classes=classes, folds=folds, seed=self.seed)
        entries = self._portfolio(*views.plain.shape)
        self.left_out_ = {entry.name: entry.obstacle for entry in entries if entry.obstacle}
        with one_blas_thread():
            members = self._fit_members([entry for entry in entries if not entry.obstacle], problem)

        predictions, truth = np.stack(list(self.members_out_of_fold_.values())), y[problem.validated]
        prior = np.array([entry.prior for entry in entries if entry.name in members])
        self.mixture_ = self._mixture(predictions, truth, prior)
        self.weights_ = dict(zip(members, self.mixture_.weights.tolist(), strict=True))
        logger.info("Blended the members by the weights %s", self.weights_)
        self.members_ = {name: member for name, member in members.items() if self.weights_[name]}
        self.out_of_fold_ = self._mix_out_of_fold(predictions, truth, prior, folds[problem.validated])
        return self

    def _fit_members(self, entries: list[Entry], problem: Problem) -> dict[str, Member]:
        """Side by side, unless some must first be measured against the others. Those are slow, and fill the cores."""
        members: dict[str, Member] = {}
        self.members_out_of_fold_: dict[str, Array] = {}
        turns = [[entry] for entry in entries] if any(entry.on_trial for entry in entries) else [entries]
        for turn in turns:
            fitting = {entry.name: self._member(entry) for entry in turn if not self._is_outclassed(entry, problem)}
            predicted = on_all_cores(lambda member: member.fit_predict(problem), fitting.values())
            self.members_out_of_fold_.update(zip(fitting, predicted, strict=True))
            members |= fitting
        return members

    def _is_outclassed(self, entry: Entry, problem: Problem) -> bool:
        """Whether a member on trial does far worse on the first fold than one that is already fitted."""
        if not entry.on_trial or len(problem.pairs) == 1 or not self.members_out_of_fold_:
            return False
        truth = problem.y[problem.held_out[0]]
        others = [self._errors(predicted[: len(truth)], truth) for predicted in self.members_out_of_fold_.values()]
        own = self._errors(self._member(entry).fit_predict(replace(problem, first_fold_only=True)), truth)
        best = np.min(others, axis=0)
        logger.info("On the first fold, %s errs by %s, and the best member so far by %s", entry.name, own, best)
        return bool((own > OUTCLASSED * best).all())

    def _predict(self, blocks: Blocks) -> Array:
        def predict(rows: slice) -> Array:
            views = self.viewer_.transform(blocks.take(rows))
            return self.mixture_.mix(np.stack([member.predict(views) for member in self.members_.values()]))

        with one_blas_thread():
            return np.vstack(on_all_cores(predict, gen_batches(len(blocks), BATCH)))

    def _mix_out_of_fold(self, predictions: Array, truth: Array, prior: Array, folds: Array) -> Array:
        """Each fold is blended by weights that the others chose, lest the choice flatter the validation score."""
        blended = np.empty_like(predictions[0])
        for fold in np.unique(folds):
            held = folds == fold
            mixture = self.mixture_ if held.all() else self._mixture(predictions[:, ~held], truth[~held], prior)
            blended[held] = mixture.mix(predictions[mixture.weights > 0][:, held])
        return blended

    def _portfolio(self, rows: int, width: int) -> list[Entry]:
        raise NotImplementedError

    def _member(self, entry: Entry) -> Member:
        raise NotImplementedError

    def _mixture(self, predictions: Array, truth: Array, prior: Array) -> Average | Pool:
        raise NotImplementedError

    def _errors(self, predicted: Array, truth: Array) -> Array:
        raise NotImplementedError


@stored_as("blend_regressor")
class BlendRegressor(RegressorMixin, Blend):
    def fit(self, blocks: Blocks, y: Array, folds: Array | None = None) -> Self:
        y = np.asarray(y, dtype=float)
        self.scale_ = Scale.of(y)
        logger.info("The target is learnt with %s", self.scale_)
        return self._fit(blocks, y, level_target=self.scale_.forward(y), classes=0, folds=folds)

    def predict(self, blocks: Blocks) -> Array:
        return self._predict(blocks)[:, 0]

    def _portfolio(self, rows: int, width: int) -> list[Entry]:
        return portfolio(rows, width, is_skewed=self.scale_.power == 0)

    def _member(self, entry: Entry) -> Member:
        return Rescaled(entry.member, replace(self.scale_, power=max(self.scale_.power, entry.least_power)))

    def _mixture(self, predictions: Array, truth: Array, prior: Array) -> Average:
        return Average.choose(predictions, truth, prior, self.scale_)

    def _errors(self, predicted: Array, truth: Array) -> Array:
        """In the target's units, and on its scale."""
        both = np.stack([predicted[:, 0] - truth, self.scale_.forward(predicted[:, 0]) - self.scale_.forward(truth)])
        return np.sqrt((both**2).mean(axis=1))


@stored_as("blend_classifier")
class BlendClassifier(ClassifierMixin, Blend):
    def fit(self, blocks: Blocks, y: Array, folds: Array | None = None) -> Self:
        self.classes_, codes = np.unique(y, return_inverse=True)
        return self._fit(blocks, codes, level_target=codes, classes=len(self.classes_), folds=folds)

    def predict_proba(self, blocks: Blocks) -> Array:
        return self._predict(blocks)

    def predict(self, blocks: Blocks) -> Array:
        return self.classes_[self._predict(blocks).argmax(axis=1)]

    def _portfolio(self, rows: int, width: int) -> list[Entry]:
        return portfolio(rows, width, has_classes=True)

    def _member(self, entry: Entry) -> Member:
        return entry.member

    def _mixture(self, predictions: Array, truth: Array, prior: Array) -> Pool:
        return Pool.choose(predictions, truth, prior)

    def _errors(self, predicted: Array, truth: Array) -> Array:
        return -np.log(predicted[np.arange(len(truth)), truth].clip(1e-6)).mean(keepdims=True)
