"""What every member of the portfolio is given, and what it gives back."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from scrapefit.model.arrays import Array
from scrapefit.model.evaluation.folds import validation_pairs
from scrapefit.model.features.views import Views


@dataclass(frozen=True)
class Problem:
    views: Views
    y: Array
    """A standardised target, or class numbers."""
    classes: int
    """0 for regression."""
    folds: Array
    seed: int
    first_fold_only: bool = False

    @cached_property
    def pairs(self) -> list[tuple[Array, Array]]:
        return validation_pairs(self.folds)[: 1 if self.first_fold_only else None]

    @property
    def held_out(self) -> list[Array]:
        return [held for _, held in self.pairs]

    @cached_property
    def validated(self) -> Array:
        return np.concatenate(self.held_out)

    @cached_property
    def outputs(self) -> Array:
        """What a perfect model would give: the target as one column, or a column of flags for each class."""
        return np.eye(self.classes)[self.y] if self.classes else self.y[:, None]


class Member(Protocol):
    """Predictions have one column for regression, and a column of probabilities per class otherwise."""

    def fit_predict(self, problem: Problem) -> Array:
        """Fit, and return out-of-fold predictions for `problem.validated`."""

    def predict(self, views: Views) -> Array: ...


def class_shares(classifier: Any, rows: Any, classes: Array) -> Array:
    """`predict_proba` with a column for every class, even one that the classifier's fold did not hold."""
    shares = np.zeros((len(rows), len(classes)))
    shares[:, np.searchsorted(classes, classifier.classes_)] = classifier.predict_proba(rows)
    return shares
