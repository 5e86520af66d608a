"""What a text says about the target, as one number that a tree can cut on."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from scrapefit.model.arrays import Array
from scrapefit.model.stored_names import stored_as

PENALTY = 2.0


@stored_as("text_score")
@dataclass
class TextScore:
    """A ridge regression on a text's axes."""

    centre: Array
    weights: Array

    @classmethod
    def cross_fit(cls, axes: Array, outputs: Array, folds: Array) -> tuple[Self, Array]:
        """The fit to all rows, and for each row the score that the other folds give it."""
        centre = axes.mean(axis=0, dtype=float)
        centred, outputs = axes - centre, (outputs - outputs.mean(axis=0)) / (outputs.std() or 1)
        gram, moment = centred.T @ centred + PENALTY * np.eye(len(centre)), centred.T @ outputs
        scores = np.empty(outputs.shape)
        for fold in np.unique(folds):
            held = folds == fold
            part = centred[held]
            scores[held] = part @ np.linalg.solve(gram - part.T @ part, moment - part.T @ outputs[held])
        return cls(centre, np.linalg.solve(gram, moment)), scores

    def predict(self, axes: Array) -> Array:
        return (axes - self.centre) @ self.weights
