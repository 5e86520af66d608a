"""Charts of the target, the classes or the clusters against the features that matter."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import linregress

from scrapefit.model.arrays import Array
from scrapefit.model.column_kinds import as_floats
from scrapefit.model.dtypes import is_number
from scrapefit.model.target import Target
from scrapefit.report.charts.fit import commonest, left_out_note
from scrapefit.report.charts.plot import Plot, Series, dots
from scrapefit.report.charts.scales import Logarithms, Names, Numbers, Scale, is_skewed
from scrapefit.report.model_view import ModelView
from scrapefit.report.scores.sentences import equation

MOST_TRENDS = 4


class _Dimension(NamedTuple):
    name: str
    values: Array
    scale: Scale


def feature_plots(view: ModelView) -> list[Plot]:
    model, correlations = view.model, view.metrics["correlations"]
    numbers = [name for name in view.importance if is_number(view.frame[name])]
    if model.target and model.is_regression:
        strongest = sorted(correlations.keys() & numbers, key=lambda name: (-abs(correlations[name]), name))
        return [_trend(view, model.target, name) for name in strongest[:MOST_TRENDS]]
    varied = sorted(numbers, key=lambda name: view.frame[name].head(1000).nunique() < 5)
    return [_group_map(view, varied[:2])] if varied else []


def _dimension(view: ModelView, column: pd.Series) -> _Dimension:
    name, values = str(column.name), as_floats(column)
    if is_skewed(values):
        return _Dimension(f"{name} (log scale)", np.log10(values), Logarithms(view.writer(name)))
    return _Dimension(name, values, Numbers.of(view, name))


def _trend(view: ModelView, target: Target, feature: str) -> Plot:
    rows = view.model.rows(view.model.train)
    x, y = as_floats(rows[feature]), target.values(rows)
    cloud, known = dots(x, y), ~np.isnan(x)
    line, ends = linregress(x[known], y[known]), np.array([cloud.x.min(), cloud.x.max()])
    formula = equation(target.name, {feature: line.slope}, line.intercept, view.target_writer)
    return Plot(
        title=f"{target.name} by {feature}",
        x_name=feature,
        y_name=target.name,
        series=[cloud, Series(ends, line.slope * ends + line.intercept, "line", colour=1)],
        x_scale=Numbers.of(view, feature),
        y_scale=Numbers(view.target_writer),
        note=f"The line is the trend of this feature alone: {formula}, with r={line.rvalue:z.3f}.",
    )


def _group_map(view: ModelView, features: list[str]) -> Plot:
    """Classes or clusters over two numbers, or in lanes along one."""
    model = view.model
    rows = model.rows(model.train if model.target else model.shown)
    groups = model.target.values(rows) if model.target else model.shown_predictions.values
    subject = model.target.name if model.target else "Clusters"
    x = _dimension(view, rows[features[0]])
    if len(features) == 1:
        y = _Dimension(subject, groups + np.random.default_rng(0).uniform(-0.25, 0.25, len(groups)), Names())
    else:
        y = _dimension(view, rows[features[1]])
    series = []
    for colour, group in commonest(groups).items():
        members = groups == group
        share = max(members.mean(), 0.05)
        series.append(dots(x.values[members], y.values[members], colour=colour, name=view.outcome(group), share=share))
    return Plot(
        title=f"{subject} by {' and '.join(features)}",
        x_name=x.name,
        y_name=y.name,
        series=series,
        x_scale=x.scale,
        y_scale=y.scale,
        note=f"The groups, over the numbers that the model leans on most.{left_out_note(groups)}",
    )
