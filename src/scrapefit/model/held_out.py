"""A prediction for each of a model's own rows, from a model that saw neither it nor its duplicates."""

import numpy as np
import pandas as pd

from scrapefit.errors import ModelError
from scrapefit.model.answers import LEVEL, beside
from scrapefit.model.arrays import Array
from scrapefit.model.evaluation.folds import FOLDS
from scrapefit.model.evaluation.validation import predict_by_refit
from scrapefit.model.model import Model
from scrapefit.model.predictions import Predictions
from scrapefit.model.target import Target, is_total


def _held_out_predictions(model: Model) -> Predictions:
    """For every row. The folds that training did not validate, as of a very large table, take more fits."""
    if not model.target or not model.out_of_fold:
        raise ModelError("Clusters have no target, so there is nothing to hold out. Give rows to predict for.")
    unseen = np.flatnonzero(model.folds < 0)
    parts: list[tuple[Array, Predictions]] = [model.out_of_fold]
    if unseen.size:
        parts.append((unseen, model.predict(model.rows(unseen))))
    parts += _by_refits(model, model.target, np.setdiff1d(np.flatnonzero(model.folds >= 0), model.out_of_fold.rows))
    rows = np.concatenate([rows for rows, _ in parts])
    return Predictions.joined([predicted for _, predicted in parts]).take(np.argsort(rows))


def held_out_table(model: Model) -> pd.DataFrame:
    """The rows that were given to train on, with `predicted`, and for regression `low`, `high` and `residual`."""
    predicted = _held_out_predictions(model)
    answers = pd.DataFrame({"predicted": model.labelled(predicted.values)})
    if model.target and model.is_regression:
        answers["low"], answers["high"] = model.interval(model.frame, predicted.values, LEVEL)
        answers["residual"] = model.target.values(model.frame) - predicted.values
    answers = answers.where(pd.Series(~is_total(model.frame)), axis=0)
    data = model.dataset.frame
    table = beside(answers, data.reset_index(drop=True))
    table = table[[*table.columns[answers.shape[1] :], *answers]].set_axis(data.index)
    return table.iloc[: len(table) - model.given_test]


def _by_refits(model: Model, target: Target, rows: Array) -> list[tuple[Array, Predictions]]:
    # A table with more folds than usual is so large that two fits, each on half of it, must do.
    rounds = model.folds % 2 if model.folds.max() >= FOLDS else model.folds
    parts = []
    for turn in np.unique(rounds[rows]):
        held = rows[rounds[rows] == turn]
        parts.append((held, predict_by_refit(model, target, model.train[rounds[model.train] != turn], held)))
    return parts
