"""How much the model leans on each feature."""

import numpy as np
import pandas as pd

from scrapefit.model.arrays import Array
from scrapefit.model.evaluation.scores import Predictions
from scrapefit.model.model import Model

PREDICTIONS = 5000


def importances(model: Model) -> dict[str, float]:
    """Each feature's share of the harm done by shuffling one feature at a time, largest first.

    scikit-learn's `permutation_importance` calls the model once per feature and repeat. One call is many times faster.
    """
    random, count = np.random.default_rng(model.settings.seed), len(model.features)
    size = min(max(PREDICTIONS // (count + 1), 20), 5 * len(model.shown))
    rows = model.rows(np.resize(random.permutation(model.shown), size)).reset_index(drop=True)
    # The rows as they are, and then once more for each feature, with that feature shuffled.
    shuffled, columns = random.permutation(size), {}
    for turn, name in enumerate(model.features, start=1):
        positions = np.tile(np.arange(size), (count + 1, 1))
        positions[turn] = shuffled
        columns[name] = rows[name].array.take(positions.ravel())
    predicted = model.predict(pd.DataFrame(columns))
    truth = model.target.values(rows) if model.target else predicted.values[:size]
    loss = _losses(model, np.tile(truth, count + 1), predicted).reshape(count + 1, size).mean(axis=1)
    harm = (loss[1:] - loss[0]).clip(0)
    shares = dict(zip(model.features, (harm / (harm.sum() or 1)).tolist(), strict=True))
    return dict(sorted(shares.items(), key=lambda item: -item[1]))


def _losses(model: Model, truth: Array, predicted: Predictions) -> Array:
    if model.margins:
        return (predicted.values - truth) ** 2
    if predicted.shares is None:
        return predicted.values != truth
    return 1 - predicted.shares[np.arange(len(truth)), truth]
