"""What each chart shows."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.stats import linregress
from sklearn.metrics import roc_auc_score, roc_curve

from scrapefit.model.arrays import Array
from scrapefit.model.column_kinds import as_floats
from scrapefit.model.model import Model
from scrapefit.model.target import Target
from scrapefit.report.plot import MOST_DOTS, Plot, Series, dots
from scrapefit.report.sentences import equation

COLOURS = 10


def trend(model: Model, target: Target, feature: str) -> Plot:
    rows = model.rows(model.train)
    x, y = as_floats(rows[feature]), target.values(rows)
    cloud, known = dots(x, y), ~np.isnan(x)
    line, ends = linregress(x[known], y[known]), np.array([cloud.x.min(), cloud.x.max()])
    note = f"{equation(target.name, {feature: line.slope}, line.intercept)}, with r={line.rvalue:z.3f}"
    series = [cloud, Series(ends, line.slope * ends + line.intercept, "line", 1)]
    return Plot(f"{target.name} by {feature}", feature, target.name, series, note)


def actual_against_predicted(model: Model, target: Target) -> Plot:
    cloud = dots(model.shown_predictions.values, target.values(model.rows(model.shown)))
    ends = np.array([min(cloud.x.min(), cloud.y.min()), max(cloud.x.max(), cloud.y.max())])
    note = "Each dot is a row. A perfect model would put them all on the line."
    return Plot("Actual against predicted", "predicted", "actual", [Series(ends, ends, "guide"), cloud], note)


def residuals(model: Model, target: Target) -> Plot:
    predicted = model.shown_predictions.values
    cloud = dots(predicted, target.values(model.rows(model.shown)) - predicted)
    level = Series(np.array([cloud.x.min(), cloud.x.max()]), np.zeros(2), "guide")
    note = "An even band is healthy. A curve is a pattern missed; a funnel, misses that grow with the value."
    return Plot("Residuals", "predicted", "actual minus predicted", [level, cloud], note)


def roc(model: Model, target: Target) -> Plot | None:
    truth, shares = target.values(model.rows(model.shown)), model.shown_predictions.shares
    if shares is None or not np.ptp(truth):
        return None
    series = [Series(np.array([0, 1]), np.array([0, 1]), "guide")]
    for colour, label in _commonest(truth).items():
        if target.positive in (None, label):
            false, true, _ = roc_curve(truth == label, shares[:, label])
            kept = np.unique(np.linspace(0, len(false) - 1, MOST_DOTS).round().astype(int))
            name = f"{target.labels[label]} (AUC {roc_auc_score(truth == label, shares[:, label]):.3f})"
            series.append(Series(false[kept], true[kept], "line", colour, name))
    note = "The nearer a curve runs to the top left, the better. The dashed line is a coin toss."
    return Plot("ROC curve", "share of other rows let in", "share of the class found", series, note)


def loss_by_epoch(model: Model) -> Plot | None:
    if not (losses := model.metrics.get("loss_by_epoch")):
        return None
    curve = Series(np.arange(1, len(losses) + 1), np.array(losses), "line" if len(losses) > 1 else "dots")
    note = "If the line is still falling at the right, more epochs would help."
    return Plot("Loss by epoch", "epoch", "training loss", [curve], note)


def group_map(model: Model, features: list[str]) -> Plot:
    """Classes or clusters over two numbers, or in lanes along one."""
    if model.target:
        rows = model.rows(model.train)
        groups, names = model.target.values(rows), dict(enumerate(map(str, model.target.labels)))
    else:
        rows, groups = model.rows(model.shown), model.shown_predictions.values
        names = {found["cluster"]: f"Cluster {found['cluster']}" for found in model.metrics["clusters"]}
    x, lanes = as_floats(rows[features[0]]), len(features) == 1
    y = groups + np.random.default_rng(0).uniform(-0.25, 0.25, len(groups)) if lanes else as_floats(rows[features[1]])
    series = []
    for colour, group in _commonest(groups).items():
        members = groups == group
        series.append(dots(x[members], y[members], colour, names[group], share=max(members.mean(), 0.05)))
    subject = model.target.name if model.target else "Clusters"
    note = "The numbers that the model leans on most."
    return Plot(
        f"{subject} by {' and '.join(features)}", features[0], subject if lanes else features[1], series, note, lanes
    )


def with_mark(plot: Plot, x: float, y: float, interval: tuple[float, ...] = ()) -> Plot:
    """The chart, with a new row marked on it."""
    mark = Series(np.full(1 + len(interval), x), np.array([y, *interval]), "mark", name="your values")
    return replace(plot, series=[*plot.series, mark])


def _commonest(groups: Array) -> dict[int, int]:
    """A colour for each of as many groups as there are colours."""
    return dict(enumerate(sorted(pd.Series(groups).value_counts().index[:COLOURS])))
