"""Members made of trees. Each keeps one model per fold, and averages them."""

from typing import Any

import lightgbm
import numpy as np
from sklearn.base import BaseEstimator
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor

from scrapefit.model.arrays import Array
from scrapefit.model.estimators.auto.member import Problem, class_shares
from scrapefit.model.features.views import Views
from scrapefit.model.stored_names import stored_as

# Cells visited over all rounds. It bounds the time, and unlike a clock it gives the same model on every machine.
BOOSTING_WORK = 1e10


@stored_as("boosting")
class Boosting(BaseEstimator):
    """LightGBM, stopped at the round that is best over all folds together."""

    def __init__(self, params: dict[str, Any]) -> None:
        self.params = params

    def fit_predict(self, problem: Problem) -> Array:
        views = problem.views
        rows, width = views.trees.shape
        trees_per_round = problem.classes if problem.classes > 2 else 1
        rounds = int(np.clip(BOOSTING_WORK / (rows * max(width, 20) * trees_per_round * len(problem.pairs)), 30, 600))
        params = {
            **_objective(problem.classes),
            "min_data_in_leaf": int(np.clip(rows // 40, 2, 10)),
            "min_data_in_bin": 1,
            "max_bin": 255 if rows > 10_000 else 63,
            "num_threads": _threads(rows),
            "seed": problem.seed,
            "deterministic": True,
            "force_col_wise": True,
            "feature_pre_filter": False,
            "verbosity": -1,
            **self.params,
        }
        params["learning_rate"] = max(params["learning_rate"], min(0.3, 25 / rounds))
        data = lightgbm.Dataset(views.trees, problem.y, params=params)
        stop = lightgbm.early_stopping(int(1.3 / params["learning_rate"]), verbose=False, min_delta=1e-5)
        fitted: Any = lightgbm.cv(params, data, rounds, problem.pairs, callbacks=[stop], return_cvbooster=True)
        folded = fitted["cvbooster"]
        self.classes_ = problem.classes
        self.boosters_ = [
            lightgbm.Booster(model_str=booster.model_to_string(folded.best_iteration)) for booster in folded.boosters
        ]
        held_out = zip(self.boosters_, problem.held_out, strict=True)
        return np.vstack([self._predict(booster, views.trees[held]) for booster, held in held_out])

    def predict(self, views: Views) -> Array:
        return np.mean([self._predict(booster, views.trees) for booster in self.boosters_], axis=0)

    def _predict(self, booster: Any, rows: Array) -> Array:
        predicted = booster.predict(rows, num_threads=0 if len(rows) > 500 else 1).reshape(len(rows), -1)
        return np.hstack([1 - predicted, predicted]) if self.classes_ == 2 else predicted


@stored_as("extra_trees")
class ExtraTrees(BaseEstimator):
    def fit_predict(self, problem: Problem) -> Array:
        rows = _without_gaps(problem.views)
        forest = ExtraTreesClassifier if problem.classes else ExtraTreesRegressor
        params = {"n_estimators": 20, "max_features": 0.5, "min_samples_leaf": 1 + len(rows) // 2500}
        self.classes_ = problem.classes
        self.forests_ = [
            forest(**params, random_state=problem.seed + fold).fit(rows[fit], problem.y[fit])
            for fold, (fit, _) in enumerate(problem.pairs)
        ]
        held_out = zip(self.forests_, problem.held_out, strict=True)
        return np.vstack([self._predict(forest, rows[held]) for forest, held in held_out])

    def predict(self, views: Views) -> Array:
        rows = _without_gaps(views)
        return np.mean([self._predict(forest, rows) for forest in self.forests_], axis=0)

    def _predict(self, forest: Any, rows: Array) -> Array:
        return class_shares(forest, rows, np.arange(self.classes_)) if self.classes_ else forest.predict(rows)[:, None]


def _without_gaps(views: Views) -> Array:
    """Random cuts fall more usefully on numbers whose tails are drawn in."""
    return np.hstack([views.smooth[:, : views.numbers], views.trees[:, views.numbers :]])


def _objective(classes: int) -> dict[str, Any]:
    if classes > 2:
        return {"objective": "multiclass", "num_class": classes}
    return {"objective": "binary" if classes else "regression"}


def _threads(rows: int) -> int:
    """On small data, threads spend longer waiting for each other than working. 0 is every core."""
    return 0 if rows > 50_000 else 1
