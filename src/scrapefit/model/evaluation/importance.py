"""How much the model leans on each feature."""

import numpy as np
import pandas as pd
from sklearn.utils import gen_batches

from scrapefit.model.arrays import Array
from scrapefit.model.model import Model
from scrapefit.model.predictions import Predictions

PREDICTIONS = 3000
CELLS_AT_ONCE = 1_000_000


def permutation_importance(model: Model) -> dict[str, float]:
    """What shuffling each feature takes from R², or from the share given to the right class or cluster. Largest first.

    scikit-learn's `permutation_importance` calls the model once per feature and repeat. One call is many times faster.
    """
    random, count = np.random.default_rng(model.settings.seed), len(model.features)
    size = min(max(PREDICTIONS // (count + 1), 20), 2 * len(model.shown))
    rows = model.rows(np.resize(random.permutation(model.shown), size)).reset_index(drop=True)
    features, shuffled = rows[model.features], random.permutation(size)
    whole = model.predict_plainly(features)
    truth = model.target.values(rows) if model.target else whole.values
    variance = truth.var() or 1.0

    def losses(predicted: Predictions) -> Array:
        """The mean loss of each copy of the rows."""
        repeated = np.resize(truth, len(predicted.values))
        loss = (predicted.values - repeated) ** 2 / variance if model.is_regression else -predicted.share_of(repeated)
        return loss.reshape(-1, size).mean(axis=1)

    batches = gen_batches(count, max(1, CELLS_AT_ONCE // features.size))
    copies = (_shuffled_in_turn(features, model.features[batch], shuffled) for batch in batches)
    harm = np.concatenate([losses(model.predict_plainly(copy)) for copy in copies]) - losses(whole)
    return dict(sorted(zip(model.features, harm.clip(0).tolist(), strict=True), key=lambda item: -item[1]))


def _shuffled_in_turn(rows: pd.DataFrame, names: list[str], shuffled: Array) -> pd.DataFrame:
    """A copy of the rows for each name, with that column shuffled."""
    positions = np.tile(np.arange(len(rows)), (len(names), 1))
    copies = rows.iloc[positions.ravel()].reset_index(drop=True)
    for turn, name in enumerate(names):
        order = positions.copy()
        order[turn] = shuffled
        copies[name] = rows[name].array.take(order.ravel())
    return copies
