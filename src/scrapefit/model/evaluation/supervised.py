"""Fit a regression or a classification, and score it on training, validation and test rows."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from scrapefit.model.arrays import Array
from scrapefit.model.column_kinds import as_floats, kind_of
from scrapefit.model.estimators.algorithms import final_estimator
from scrapefit.model.estimators.auto.blend import Blend
from scrapefit.model.estimators.sgd import Descent
from scrapefit.model.evaluation.folds import validated_rows, validation_pairs
from scrapefit.model.evaluation.intervals import Margins, accuracy_interval, r2_interval
from scrapefit.model.evaluation.scores import Predictions, baseline, confusion, per_class, score
from scrapefit.model.guards.leaks import correlation
from scrapefit.model.model import Model, apply
from scrapefit.model.target import Target

# Beside test scores, training scores serve only to show overfitting, for which a sample is enough.
TRAINING_ROWS_SCORED = 100_000


def fit_and_score(model: Model, target: Target, folds: Array, groups: Array) -> dict[str, Any]:
    """Fit `model` in place, and return its part of the metrics."""
    train, truth = model.rows(model.train), target.values(model.rows(model.shown))
    y = target.values(train)
    out_of_fold = _fit(model, target, train[model.features], y, folds)
    validated = y[validated_rows(folds)]
    if target.task == "regression":
        model.margins = Margins.calibrate(validated, out_of_fold[model.settings.algorithm].values)

    predicted = model.shown_predictions
    scores = {"train": score(truth, predicted, target)}
    scores["validation"] = score(validated, out_of_fold[model.settings.algorithm], target)
    if model.test.size:
        sample = np.random.default_rng(0).permutation(len(y))[:TRAINING_ROWS_SCORED]
        scores |= {"train": score(y[sample], model.predict(train.iloc[sample]), target), "test": scores["train"]}
    scores["baseline"] = score(truth, baseline(y, len(truth), target), target)

    metrics: dict[str, Any] = {
        "scores": scores,
        "headline": _headline(model, target, scores, truth, groups[model.shown]),
        "leaderboard": _leaderboard(
            model, target, validated, out_of_fold | {"baseline": baseline(y, len(validated), target)}
        ),
        "correlations": _correlations(train[model.features], y, target),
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


def _fit(model: Model, target: Target, rows: pd.DataFrame, y: Array, folds: Array) -> dict[str, Predictions]:
    """Fit the pipeline, and return out-of-fold predictions by its algorithm and by each member of a blend."""
    keys = target.keys[y] if target.labels else y
    if model.settings.algorithm == "auto":
        blend: Blend = final_estimator(model.pipeline.fit(rows, keys, model__folds=folds))
        found = {"auto": blend.out_of_fold_, **blend.members_out_of_fold_}
        del blend.out_of_fold_, blend.members_out_of_fold_  # Of no use in a saved model.
        return {name: _from_outputs(outputs, model, target) for name, outputs in found.items()}
    model.pipeline.fit(rows, keys)
    parts = [
        apply(clone(model.pipeline).fit(rows.iloc[fit], keys[fit]), rows.iloc[held], target)
        if np.ptp(y[fit])
        else baseline(y[fit], len(held), target)
        for fit, held in validation_pairs(folds)
    ]
    shares = [part.shares for part in parts if part.shares is not None]
    joined = np.concatenate([part.values for part in parts]), np.vstack(shares) if len(shares) == len(parts) else None
    return {model.settings.algorithm: Predictions(*joined)}


def _from_outputs(outputs: Array, model: Model, target: Target) -> Predictions:
    if clip := model.settings.clip:
        outputs = np.clip(outputs, clip.min, clip.max)
    if not target.labels:
        return Predictions(outputs[:, 0])
    shares = np.zeros((len(outputs), len(target.labels)))
    shares[:, np.searchsorted(target.keys, model.pipeline.classes_)] = outputs
    return Predictions.from_shares(shares)


def _headline(model: Model, target: Target, scores: dict[str, Any], truth: Array, groups: Array) -> dict[str, Any]:
    """The one score to quote, with its 95% bootstrap interval."""
    predicted, seed = model.shown_predictions.values, model.settings.seed
    if target.labels:
        name, interval = "accuracy", accuracy_interval(truth == predicted, groups, seed)
    else:
        name, interval = "r2", r2_interval(truth, predicted, groups, seed)
    part, (low, high) = "test" if model.test.size else "train", interval or (None, None)
    return {"score": name, "rows": part, "value": scores[part][name], "low": low, "high": high}


def _leaderboard(model: Model, target: Target, truth: Array, entries: dict[str, Predictions]) -> list[dict[str, Any]]:
    """Validation scores, best first, with each member's weight in the blend."""
    weights = final_estimator(model.pipeline).weights_ if model.settings.algorithm == "auto" else {}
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
