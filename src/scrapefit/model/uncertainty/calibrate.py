"""From validation's predictions to the model's calibration."""

from typing import NamedTuple

import numpy as np

from scrapefit.model.arrays import Array, sampled
from scrapefit.model.evaluation.split import Split
from scrapefit.model.evaluation.validation import predict_by_refit
from scrapefit.model.model import Model
from scrapefit.model.predictions import Predictions
from scrapefit.model.target import Target
from scrapefit.model.uncertainty.calibration import Calibration
from scrapefit.model.uncertainty.horizon import Horizon
from scrapefit.model.uncertainty.margins import Margins

TRIAL_ROWS = 300
# A single series errs in long runs, worth about four independent errors. This is Student's t over the normal.
FEW_FORECASTS_ALLOWANCE = 1.3


class Forecasts(NamedTuple):
    rows: Array
    predicted: Array
    ahead: Array
    """The time from the last row that was fitted on."""


def calibrate(model: Model, target: Target, split: Split, validated: Predictions) -> Calibration:
    rows, predicted = split.validated, validated.values
    if target.labels:
        return Calibration(trial_rows=np.searchsorted(model.train, rows[sampled(len(rows), TRIAL_ROWS)]).tolist())
    y, horizon, one_series = target.values(model.frame), None, False
    errors = y[rows] - predicted
    if split.timeline and split.looks_forward:
        times = split.timeline.times
        one_series = _is_one_series(times[rows], errors)
        rows, predicted, ahead = _forecasts(model, target, split, times, predicted, one_series=one_series)
        horizon = Horizon.fit(split.timeline.column, float(times[model.train].max()), ahead, y[rows] - predicted)
        errors = (y[rows] - predicted) / horizon.growth(ahead)
    if one_series:
        errors *= FEW_FORECASTS_ALLOWANCE
    in_training = np.searchsorted(model.train, rows)
    gaps = {gap: mask[in_training] for gap, mask in model.gap_finder.in_training.items()}
    sample = sampled(len(rows), TRIAL_ROWS)
    return Calibration(
        trial_rows=in_training[sample].tolist(),
        trial_errors=errors[sample].tolist(),
        # That a series rose beyond its forecasts is no sign that it will again. In a single one, the size of a
        # prediction only says when it was made.
        margins=Margins.calibrate(predicted, errors, gaps, symmetric=split.looks_forward, by_prediction=not one_series),
        horizon=horizon,
        never_negative=bool(y[model.train].min() >= 0),
    )


def _is_one_series(times: Array, errors: Array) -> bool:
    """Whether there is about one row at a time, and each errs as the last did."""
    ordered = errors[np.argsort(times, kind="stable")]
    return len(times) < 3 * len(np.unique(times)) and ordered[1:] @ ordered[:-1] > 0.4 * (ordered @ ordered)


def _forecasts(
    model: Model, target: Target, split: Split, times: Array, latest: Array, *, one_series: bool
) -> Forecasts:
    """Validation's forecast of the latest fold, and a longer one from an earlier date, or for one series, two."""
    folds = model.folds[model.train]
    count = folds.max() + 1
    origins = {count * 3 // 5, count * 2 // 5} if one_series else {count * 3 // 5}
    parts = [Forecasts(split.validated, latest, _ahead(times, model.train[folds > 0], split.validated))]
    for origin in sorted(origins - {0, 1}):
        earlier, later = model.train[folds >= origin], model.train[folds < origin]
        predicted = predict_by_refit(model, target, earlier, later).values
        parts.append(Forecasts(later, predicted, _ahead(times, earlier, later)))
    return Forecasts(*(np.concatenate(field) for field in zip(*parts, strict=True)))


def _ahead(times: Array, earlier: Array, later: Array) -> Array:
    """At least one step, even where a group's rows straddle the cut or the earlier rows have no time."""
    moments = np.unique(times[np.isfinite(times)])
    step = np.diff(moments).min() if len(moments) > 1 else 1.0
    return np.nan_to_num(times[later] - max(times[earlier].max(), moments[0]), neginf=0).clip(step)
