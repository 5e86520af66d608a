"""Fit a regression or a classification, and score it on training, validation and test rows."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from scrapefit.model.arrays import Array, sampled
from scrapefit.model.column_kinds import as_floats, kind_of
from scrapefit.model.estimators.algorithms import final_estimator
from scrapefit.model.estimators.sgd import Descent
from scrapefit.model.evaluation.bootstrap import accuracy_interval, r2_interval
from scrapefit.model.evaluation.last_value import last_values
from scrapefit.model.evaluation.scores import baseline, confusion, per_class, score
from scrapefit.model.evaluation.split import Split
from scrapefit.model.evaluation.validation import fit_and_validate
from scrapefit.model.guards.leaks import correlation
from scrapefit.model.model import Model
from scrapefit.model.predictions import Predictions
from scrapefit.model.target import Target
from scrapefit.model.uncertainty.calibrate import calibrate

# Beside test scores, training scores serve only to show overfitting, for which a sample is enough.
TRAINING_ROWS_SCORED = 5000
BOOTSTRAP_STRETCHES = 10


def fit_and_score(model: Model, target: Target, split: Split) -> dict[str, Any]:
    """Fit `model` in place, and return its part of the metrics."""
    name, y = model.settings.algorithm_name, target.values(model.frame)
    validation = fit_and_validate(model, target, split)
    model.calibration = calibrate(model, target, split, validation[name])

    truth, predicted = y[model.shown], model.shown_predictions
    if model.test.size:
        sample = sampled(model.train, TRAINING_ROWS_SCORED)
        fitted, scored, on_new_rows = model.predict(model.rows(sample)), model.test, predicted
    else:
        sample, fitted, scored, on_new_rows = model.train, predicted, split.validated, validation[name]
    # The sample only has to tell how far the predictions are from the truth, whose own mean is known.
    classes = len(target.labels)
    bias = np.subtract(fitted.mean(classes), Predictions(y[sample]).mean(classes))
    model.mean_prediction = (Predictions(y[model.train]).mean(classes) + bias).tolist()
    # Under a split by time, validation's baseline may know only the past too.
    known = np.setdiff1d(model.train, split.validated) if split.looks_forward else model.train
    validation["baseline"] = baseline(y[known], len(split.validated), target)

    scores = {"train": score(y[sample], fitted, target)}
    scores["validation"] = score(y[split.validated], validation[name], target)
    if model.test.size:
        scores["test"] = score(truth, predicted, target)
    guesses = baseline(y[model.train], len(truth), target) if model.test.size else validation["baseline"]
    scores["baseline"] = score(y[scored], guesses, target)
    if split.timeline:
        scores["last_value"] = score(y[scored], last_values(model, target, scored), target)

    metrics: dict[str, Any] = {
        "scores": scores,
        "headline": _headline(model, scores, y[scored], on_new_rows.values, _resampled_together(split, scored)),
        "leaderboard": _leaderboard(model, target, y[split.validated], validation),
        "correlations": _correlations(model.rows(model.train)[model.features], y[model.train], target),
    }
    if hasattr(final_estimator(model.pipeline), "coef_"):
        metrics |= _coefficients(model, target)
    if isinstance(estimator := final_estimator(model.pipeline), Descent):
        metrics["loss_by_epoch"] = estimator.losses_
    if target.labels:
        matrix = confusion(truth, predicted.values, target)
        metrics["positive"] = None if target.positive is None else target.labels[target.positive]
        metrics["confusion"] = {"labels": target.labels, "matrix": matrix.tolist()}
        metrics["per_class"] = dict(zip(map(str, target.labels), per_class(matrix), strict=True))
    return metrics


def _resampled_together(split: Split, rows: Array) -> Array:
    """Rows that are near in time err alike, so whole stretches are drawn, given enough moments. Otherwise, groups."""
    if split.timeline and len(np.unique(times := split.timeline.times[rows])) >= BOOTSTRAP_STRETCHES:
        return (rankdata(times, "min") - 1) * BOOTSTRAP_STRETCHES // len(rows)
    return split.groups[rows]


def _headline(model: Model, scores: dict[str, Any], truth: Array, predicted: Array, groups: Array) -> dict[str, Any]:
    """The one score to quote, with its 95% bootstrap interval. It is never of rows that were fitted on."""
    if model.is_regression:
        name, interval = "r2", r2_interval(truth, predicted, groups, model.settings.seed)
    else:
        name, interval = "accuracy", accuracy_interval(truth == predicted, groups, model.settings.seed)
    part = "test" if model.test.size else "validation"
    low, high = interval or (None, None)
    return {"score": name, "rows": part, "value": scores[part][name], "low": low, "high": high}


def _leaderboard(model: Model, target: Target, truth: Array, entries: dict[str, Predictions]) -> list[dict[str, Any]]:
    """Validation scores, best first, with each member's weight in the blend."""
    weights = final_estimator(model.pipeline).weights_ if model.settings.algorithm_name == "auto" else {}
    shown = ("log_loss", "accuracy") if target.labels else ("rmse", "r2")
    board = []
    for name, predicted in entries.items():
        scores = score(truth, predicted, target)
        board.append({"name": name, "weight": weights.get(name), **{key: scores[key] for key in shown}})
    if any(entry[shown[0]] is None for entry in board):
        return sorted(board, key=lambda entry: -entry["accuracy"])
    return sorted(board, key=lambda entry: entry[shown[0]])


def _correlations(features: pd.DataFrame, y: Array, target: Target) -> dict[str, float]:
    """Pearson's r of each number with the target, or with being the positive class."""
    if target.labels and target.positive is None:
        return {}
    y = (y == target.positive).astype(float) if target.labels else y
    found = {
        name: correlation(as_floats(column), y) for name, column in features.items() if kind_of(column) == "number"
    }
    return {name: r for name, r in found.items() if not np.isnan(r)}


def _coefficients(model: Model, target: Target) -> dict[str, Any]:
    """In the data's own units. For classes they give log-odds: of the positive class, or of each class."""
    estimator, design = final_estimator(model.pipeline), model.pipeline["design"]
    names, weights = design.names(model.pipeline["encode"]), np.atleast_2d(estimator.coef_)
    if len(weights) > 1 and len(weights) != len(getattr(estimator, "classes_", ())):
        return {}
    sign = -1 if target.positive == 0 else 1
    intercepts = np.broadcast_to(np.ravel(getattr(estimator, "intercept_", 0.0)), len(weights))
    lines = [design.unscale(sign * row, sign * intercept) for row, intercept in zip(weights, intercepts, strict=True)]
    coefficients = [dict(zip(names, row.tolist(), strict=True)) for row, _ in lines]
    if len(lines) == 1:
        return {"coefficients": coefficients[0], "intercept": float(lines[0][1])}
    labels = [str(label) for label in estimator.classes_]
    return {
        "coefficients": dict(zip(labels, coefficients, strict=True)),
        "intercept": {label: float(intercept) for label, (_, intercept) in zip(labels, lines, strict=True)},
    }
