"""Predictions for training rows, by copies of the model that never saw them."""

import logging
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from scrapefit.model.arrays import Array
from scrapefit.model.estimators.algorithms import final_estimator
from scrapefit.model.evaluation.folds import validated_rows, validation_pairs
from scrapefit.model.evaluation.scores import baseline
from scrapefit.model.evaluation.split import Split
from scrapefit.model.model import Model, OutOfFold
from scrapefit.model.predictions import Predictions, predict_with
from scrapefit.model.target import Target

logger = logging.getLogger(__name__)


def fit_and_validate(model: Model, target: Target, split: Split) -> dict[str, Predictions]:
    """Fit the model, and predict `split.validated` by its algorithm and by each member of a blend."""
    _fit(model.pipeline, model, target, model.train)
    name, folds = model.settings.algorithm_name, model.folds[model.train]
    if name != "auto":
        pairs = validation_pairs(folds)[: 1 if split.looks_forward else None]
        parts = [predict_by_refit(model, target, model.train[fit], model.train[held]) for fit, held in pairs]
        model.out_of_fold = OutOfFold(split.validated, Predictions.joined(parts))
        return {name: model.out_of_fold.predicted}
    blend = final_estimator(model.pipeline)
    outputs = {name: blend.out_of_fold_, **blend.members_out_of_fold_}
    del blend.out_of_fold_, blend.members_out_of_fold_  # Of no use in a saved pipeline.
    predicted = {member: _from_outputs(values, model, target) for member, values in outputs.items()}
    model.out_of_fold = OutOfFold(model.train[validated_rows(folds)], predicted[name])
    # The blend predicts fold after fold, and under a split by time only the first, the latest, may be scored.
    return {member: values.take(slice(len(split.validated))) for member, values in predicted.items()}


def predict_by_refit(model: Model, target: Target, fit: Array, held: Array) -> Predictions:
    """Predict the rows `held` with a copy of the model that is fitted on the rows `fit`."""
    logger.info("Fitting a copy of the model on %d rows, to predict %d others", len(fit), len(held))
    y = target.values(model.rows(fit))
    too_few_folds = model.settings.algorithm_name == "auto" and len(np.unique(model.folds[fit])) < 2
    if not np.ptp(y) or too_few_folds:
        return baseline(y, len(held), target)
    return predict_with(_fit(clone(model.pipeline), model, target, fit), model.rows(held), target)


def _fit(pipeline: Pipeline, model: Model, target: Target, positions: Array) -> Pipeline:
    rows: pd.DataFrame = model.rows(positions)
    y = target.values(rows)
    options: dict[str, Any] = (
        {"model__folds": model.folds[positions]} if model.settings.algorithm_name == "auto" else {}
    )
    return pipeline.fit(rows[model.features], target.keys[y] if target.labels else y, **options)


def _from_outputs(outputs: Array, model: Model, target: Target) -> Predictions:
    if clip := model.settings.clip:
        outputs = np.clip(outputs, clip.min, clip.max)
    if not target.labels:
        return Predictions(outputs[:, 0])
    shares = np.zeros((len(outputs), len(target.labels)))
    shares[:, np.searchsorted(target.keys, model.pipeline.classes_)] = outputs
    return Predictions.from_shares(shares)
