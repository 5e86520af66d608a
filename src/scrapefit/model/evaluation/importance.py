"""How much the model leans on each feature."""

import numpy as np
import pandas as pd
from sklearn.utils import gen_batches

from scrapefit.model.arrays import Array
from scrapefit.model.column_kinds import as_floats, kind_of
from scrapefit.model.guards.leaks import correlation
from scrapefit.model.model import Model
from scrapefit.model.predictions import Predictions

PREDICTIONS = 2000
CELLS_AT_ONCE = 4_000_000
MOST_FEATURES = 200


def permutation_importance(model: Model) -> dict[str, float]:
    """What shuffling each feature takes from R², or from the share given to the right class or cluster. Largest first.

    scikit-learn's `permutation_importance` calls the model once per feature and repeat. One call is many times faster.
    """
    random, count = np.random.default_rng(model.settings.seed), min(len(model.features), MOST_FEATURES)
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

    names = _likeliest(features, whole.values)
    batches = gen_batches(count, max(1, CELLS_AT_ONCE // features.size))
    copies = (_shuffled_in_turn(features, names[batch], shuffled) for batch in batches)
    harm = np.concatenate([losses(model.predict_plainly(copy)) for copy in copies]) - losses(whole)
    return dict(sorted(zip(names, harm.clip(0).tolist(), strict=True), key=lambda item: -item[1]))


def _likeliest(features: pd.DataFrame, predicted: Array) -> list[str]:
    """Every feature, or if they are very many, all but the numbers that move least with the predictions."""
    if features.shape[1] <= MOST_FEATURES:
        return list(features)
    strength = {
        name: abs(correlation(as_floats(column), predicted.astype(float))) if kind_of(column) == "number" else 1
        for name, column in features.items()
    }
    return pd.Series(strength).fillna(0).nlargest(MOST_FEATURES).index.tolist()


def _shuffled_in_turn(rows: pd.DataFrame, names: list[str], shuffled: Array) -> pd.DataFrame:
    """A copy of the rows for each name, with that column shuffled."""
    positions = np.tile(np.arange(len(rows)), (len(names), 1))
    copies = rows.iloc[positions.ravel()].reset_index(drop=True)
    for turn, name in enumerate(names):
        order = positions.copy()
        order[turn] = shuffled
        copies[name] = rows[name].array.take(order.ravel())
    return copies
