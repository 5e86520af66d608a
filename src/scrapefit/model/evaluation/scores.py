"""Predictions against the truth. A score that is undefined is None."""

from typing import Any

import numpy as np
from sklearn import metrics

from scrapefit.model.arrays import Array
from scrapefit.model.predictions import Predictions
from scrapefit.model.target import Target

Scores = dict[str, Any]
CLASS_SCORES = ("precision", "recall", "specificity", "f1")


def score(truth: Array, predicted: Predictions, target: Target) -> Scores:
    if target.task == "regression":
        return _regression(truth, predicted.values)
    return _classification(truth, predicted, target)


def skill(scores: Scores) -> float:
    """0 for guessing and 1 for perfection, whatever the task and the balance of the classes."""
    if "r2" in scores:
        return scores["r2"] or 0.0
    return scores["recall"] + scores["specificity"] - 1 if scores["roc_auc"] is None else 2 * scores["roc_auc"] - 1


def baseline(train: Array, rows: int, target: Target) -> Predictions:
    """The training mean, or the training class shares, for each of `rows`."""
    if target.task == "regression":
        return Predictions(np.full(rows, train.mean()))
    return Predictions.from_shares(np.tile(np.bincount(train, minlength=len(target.labels)) / len(train), (rows, 1)))


def confusion(truth: Array, predicted: Array, target: Target) -> Array:
    """Actual classes down, predicted across."""
    return metrics.confusion_matrix(truth, predicted, labels=np.arange(len(target.labels)))


def per_class(matrix: Array) -> list[Scores]:
    """Each class against the rest. As in scikit-learn, a ratio with nothing to count is 0."""
    hits, actual, called = np.diag(matrix), matrix.sum(axis=1), matrix.sum(axis=0)
    others = matrix.sum() - actual
    columns = {
        "precision": hits / called.clip(1),
        "recall": hits / actual.clip(1),
        "specificity": (others - called + hits) / others.clip(1),
        "f1": 2 * hits / (actual + called).clip(1),
        "support": actual,
    }
    return [{name: values[row].item() for name, values in columns.items()} for row in range(len(matrix))]


def _regression(truth: Array, predicted: Array) -> Scores:
    errors = predicted - truth
    sse, sst = float(errors @ errors), float(((truth - truth.mean()) ** 2).sum())
    return {
        "sse": sse,
        "ssr": float(((predicted - truth.mean()) ** 2).sum()),
        "sst": sst,
        "mse": sse / len(truth),
        "rmse": (sse / len(truth)) ** 0.5,
        "mae": float(np.abs(errors).mean()),
        "mape": float(np.abs(errors / truth).mean()) if truth.all() else None,
        "r2": 1 - sse / sst if np.ptp(truth) else None,
    }


def _classification(truth: Array, predicted: Predictions, target: Target) -> Scores:
    matrix = confusion(truth, predicted.values, target)
    classes, positive, shares = per_class(matrix), target.positive, predicted.shares
    counted = [positive] if positive is not None else np.union1d(truth, predicted.values)
    scores: Scores = {"accuracy": float(np.trace(matrix) / len(truth))}
    scores |= {name: float(np.mean([classes[label][name] for label in counted])) for name in CLASS_SCORES}
    scores |= {"roc_auc": None, "log_loss": None}
    if shares is not None:
        scores["log_loss"] = float(-np.log(shares[np.arange(len(truth)), truth].clip(np.finfo(float).eps)).mean())
        if len(present := np.unique(truth)) > 1:
            ranked = [positive] if positive is not None else present
            scores["roc_auc"] = float(
                np.mean([metrics.roc_auc_score(truth == label, shares[:, label]) for label in ranked])
            )
    if positive is not None:
        order = [1 - positive, positive]
        scores |= dict(zip(("tn", "fp", "fn", "tp"), matrix[np.ix_(order, order)].ravel().tolist(), strict=True))
    return scores
