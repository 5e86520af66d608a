"""Why this prediction: each feature's Shapley value, against the training rows.

Each of a sample of training rows is turned into the row at hand, one feature at a time, in an order of its own. What a
feature's turn adds to the prediction, averaged over the sample, is its part.
"""

from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.utils import gen_batches

from scrapefit.extract.rows import free_name
from scrapefit.model.arrays import Array
from scrapefit.model.column_kinds import as_floats, as_text, kind_of
from scrapefit.model.model import Model
from scrapefit.model.predictions import Predictions

PREDICTIONS_PER_ROW = 2000
FEWEST_STARTS, MOST_STARTS = 6, 100
CELLS_AT_ONCE = 1_000_000


def explain(model: Model, typed: pd.DataFrame) -> pd.DataFrame:
    """`base` and a column per feature, which add up to the prediction, or to the share of the predicted class."""
    rows = typed[model.features]
    predicted = model.predict(rows)
    # Which of the model's outputs is explained.
    outputs = np.zeros(len(rows), int) if model.is_regression else predicted.values
    base = np.array(model.mean_prediction)[outputs]
    parts = _Paths(model).parts(rows, outputs) if len(rows) else np.empty(rows.shape)
    parts += _allowance(model, rows, _amount(model, predicted, outputs) - base - parts.sum(axis=1), parts)
    names = [free_name(name, {"base", *model.features}) if name == "base" else name for name in model.features]
    return pd.DataFrame(np.column_stack([base, parts]), index=typed.index, columns=["base", *names])


def _amount(model: Model, predicted: Predictions, outputs: Array | int) -> Array:
    return predicted.values if model.is_regression else predicted.share_of(outputs)


def _allowance(model: Model, rows: pd.DataFrame, rest: Array, parts: Array) -> Array:
    """What the paths leave unexplained is the softening for a row's gaps, so it goes to those features."""
    blame = 1e-9 * np.abs(parts) + 1e-18
    for pattern, found in model.gap_finder.unfamiliar_patterns(model.gap_finder.find(rows)).items():
        columns = np.ix_(found, [model.features.index(gap.column) for gap in pattern])
        blame[columns] = np.abs(parts[columns]) + 1e-3
    return rest[:, None] * blame / blame.sum(axis=1, keepdims=True)


def _in_same_zones(rows: pd.DataFrame, others: pd.DataFrame) -> pd.DataFrame:
    """One column cannot hold dates of two time zones. A date with none counts as UTC, as it does for the model."""
    changed = rows.copy(deep=False)
    for name, dates in others.items():
        if kind_of(dates) == "date":
            changed[name] = pd.to_datetime(rows[name], utc=True).dt.tz_convert(dates.dt.tz)
    return changed


class _Paths:
    """The training rows to start from, and the order in which each takes on the features."""

    def __init__(self, model: Model) -> None:
        self.model = model
        random, width = np.random.default_rng(model.settings.seed), len(model.features)
        count = int(np.clip(PREDICTIONS_PER_ROW // width, FEWEST_STARTS, MOST_STARTS)) // 2 * 2
        self.starts = model.rows(np.resize(random.permutation(model.train), count))[model.features]
        self.at_start = model.predict_plainly(self.starts)
        # `turns[start, feature]` is the step at which it changes. Each order is run backwards too, which cancels noise.
        forwards = random.permuted(np.tile(np.arange(width), (count // 2, 1)), axis=1)
        self.turns = np.vstack([forwards, width - 1 - forwards])

    def parts(self, rows: pd.DataFrame, outputs: Array) -> Array:
        count, width = self.turns.shape
        weights = {output: self._weights(output) for output in np.unique(outputs)}
        at_start = {output: _amount(self.model, self.at_start, output) for output in weights}
        # A path is one start and one row.
        start_of, row_of = np.tile(np.arange(count), len(rows)), np.repeat(np.arange(len(rows)), count)
        table = pd.concat([self.starts, _in_same_zones(rows, self.starts)], ignore_index=True)
        parts = np.zeros(rows.shape)
        for batch in gen_batches(len(row_of), max(1, CELLS_AT_ONCE // width**2)):
            starts, ends = start_of[batch], row_of[batch]
            predicted = self.model.predict_plainly(self._steps(table, starts, count + ends))
            along = _amount(self.model, predicted, outputs[ends].repeat(width)).reshape(-1, width)
            paths = list(zip(outputs[ends], starts, strict=True))
            gains = np.diff(along, axis=1, prepend=[[at_start[output][start]] for output, start in paths])
            by_feature = np.take_along_axis(gains, self.turns[starts], axis=1)
            np.add.at(parts, ends, by_feature * [[weights[output][start]] for output, start in paths])
        return parts

    def _steps(self, table: pd.DataFrame, starts: Array, ends: Array) -> pd.DataFrame:
        """For each path between two rows of the table, the row after each step."""
        steps, columns = np.arange(table.shape[1]), {}
        for position, (name, column) in enumerate(table.items()):
            changed = steps >= self.turns[starts, position, None]
            columns[name] = column.array.take(np.where(changed, ends[:, None], starts[:, None]).ravel())
        return pd.DataFrame(columns)

    def _weights(self, output: int) -> Array:
        """Weights near to equal, under which the starts have the training rows' mean prediction and mean features.

        So the parts add up, and those of a linear model are exact.
        """
        count = len(self.starts)
        surplus = _amount(self.model, self.at_start, output) - self.model.mean_prediction[output]
        surpluses = np.column_stack([surplus, *self._feature_surpluses[: count // 3]])
        surpluses = surpluses[:, np.ptp(surpluses, axis=0) > 0]
        conditions = np.vstack([np.ones(count), (surpluses / surpluses.std(axis=0)).T])
        wanted, equal = np.eye(len(conditions))[0], np.full(count, 1 / count)
        return equal + np.linalg.lstsq(conditions, wanted - conditions @ equal, rcond=1e-6)[0]

    @cached_property
    def _feature_surpluses(self) -> list[Array]:
        """For each number, and each common level of a category, how far each start is from the training mean."""
        numbers, levels = [], []
        for name, column in self.model.frame[self.model.features].iloc[self.model.train].items():
            if kind_of(column) in ("number", "date"):
                values = pd.Series(as_floats(column))
                middle = values.median()
                numbers.append(np.nan_to_num(as_floats(self.starts[name]), nan=middle) - values.fillna(middle).mean())
            else:
                shares = column.value_counts(normalize=True, dropna=False)
                common = shares[shares >= 0.05]
                texts = as_text(self.starts[name]).to_numpy()
                levels += [
                    (texts == level) - share
                    for level, share in zip(as_text(common.index.to_series()), common, strict=True)
                ]
        return [*numbers, *levels]
