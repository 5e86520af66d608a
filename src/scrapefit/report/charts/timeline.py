"""Under a split by time: the forecasts beside what happened, and beside repeating the last value."""

from math import ceil

import numpy as np
import pandas as pd

from scrapefit.model.arrays import Array
from scrapefit.model.column_kinds import as_text
from scrapefit.model.dtypes import is_date, is_number
from scrapefit.model.evaluation.last_value import last_values
from scrapefit.model.evaluation.split import times_of
from scrapefit.model.model import Model
from scrapefit.report.charts.plot import PLAIN_NUMBERS, Plot, Series
from scrapefit.report.charts.scales import Dates, Names, Numbers, Scale
from scrapefit.report.model_view import ModelView

MOST_POINTS = 120
# A share of right answers is only steady over several rows.
ROWS_PER_SHARE = 20
COLOURS = {"last value": 8, "actual": 0, "predicted": 1, "model": 1}


def timeline_plot(view: ModelView) -> Plot | None:
    model, target, column = view.model, view.model.target, view.metrics["split"]["time"]
    if not target or not column:
        return None
    rows, predicted = _forecasts(model)
    actual, repeated = target.values(model.rows(rows)), last_values(model, target, rows).values
    if target.labels:
        lines = {"last value": repeated == actual, "model": predicted == actual}
        most = int(np.clip(len(rows) // ROWS_PER_SHARE, 2, MOST_POINTS))
    else:
        lines, most = {"last value": repeated, "actual": actual, "predicted": predicted}, MOST_POINTS
    moments = view.frame[column].iloc[rows]
    times = times_of(moments).astype(float)
    points = _averaged(pd.DataFrame({"time": times, **lines})[np.isfinite(times)], most)
    if len(points) < 2:
        return None
    note = "The test rows." if model.test.size else "The latest training rows, predicted from the earlier ones."
    if len(points) < len(rows):
        note += f" Each point is the mean of about {len(rows) / len(points):,.0f} rows, which evens out their misses."
    x = points["time"].to_numpy()
    return Plot(
        title=f"{'Right answers' if target.labels else 'Actual and predicted'} over time",
        x_name=column,
        y_name="share of rows right" if target.labels else target.name,
        series=[Series(x, points[name].to_numpy(), "line", colour=COLOURS[name], name=name) for name in lines],
        x_scale=_time_scale(view, moments, times),
        y_scale=PLAIN_NUMBERS if target.labels else Numbers(view.target_writer),
        note=f"{note} The last value is that of the latest earlier date.",
    )


def _forecasts(model: Model) -> tuple[Array, Array]:
    """The rows that were predicted from earlier ones alone, and their predictions."""
    if model.test.size or not model.out_of_fold:
        return model.shown, model.shown_predictions.values
    latest = model.folds[model.out_of_fold.rows] == 0
    return model.out_of_fold.rows[latest], model.out_of_fold.predicted.values[latest]


def _averaged(table: pd.DataFrame, most: int) -> pd.DataFrame:
    """A row for each moment, or if they are too many, for each run of moments."""
    moment, moments = table["time"].factorize(sort=True)
    moments_per_point = max(ceil(len(moments) / most), 1)
    return table.groupby(moment // moments_per_point).mean()


def _time_scale(view: ModelView, moments: pd.Series, times: Array) -> Scale:
    name = str(moments.name)
    if name in view.private:
        return Names()
    if is_date(moments):
        return Dates()
    if is_number(moments):
        return Numbers.of(view, name)
    return Names(as_text(moments).groupby(times).first().loc[0:].tolist())
