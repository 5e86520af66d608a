"""The member that is a forest. It also stands in for boosted trees on a machine that cannot load LightGBM."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from scrapefit.model.arrays import Array
from scrapefit.model.estimators.auto.cores import on_all_cores
from scrapefit.model.estimators.auto.member import Problem, class_shares
from scrapefit.model.features.views import Views
from scrapefit.model.stored_names import stored_as


@stored_as("extra_trees")
class ExtraTrees(BaseEstimator):
    """The average of one forest per fold."""

    def fit_predict(self, problem: Problem) -> Array:
        from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor

        rows = _without_gaps(problem.views)
        forest = ExtraTreesClassifier if problem.classes else ExtraTreesRegressor
        trees = 20 if problem.classes else 10  # A share is a count of votes, and needs more of them than a mean does.
        params = {"n_estimators": trees, "max_features": 0.5, "min_samples_leaf": 1 + len(rows) // 2500}

        def grow(fold: int) -> Any:
            fit, _ = problem.pairs[fold]
            return forest(**params, random_state=problem.seed + fold).fit(rows[fit], problem.y[fit])

        self.classes_ = problem.classes
        self.forests_ = on_all_cores(grow, range(len(problem.pairs)))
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
