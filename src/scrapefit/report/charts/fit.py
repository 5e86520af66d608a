"""Charts of how near the predictions come."""

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score, roc_curve

from scrapefit.model.arrays import Array
from scrapefit.model.model import Model
from scrapefit.model.target import Target
from scrapefit.report.charts.plot import COLOURS, MOST_DOTS, Plot, Series, dots
from scrapefit.report.charts.scales import Logarithms, Numbers, Scale, is_skewed
from scrapefit.report.data.figures import Writer
from scrapefit.report.model_view import ModelView


def fit_plots(view: ModelView) -> list[Plot]:
    model, target = view.model, view.model.target
    if not target:
        return []
    plots = [_roc(model, target)] if target.labels else _of_numbers(view, target)
    return [plot for plot in [*plots, _loss_by_epoch(model)] if plot]


def commonest(groups: Array) -> dict[int, int]:
    """A colour for each of as many groups as there are colours."""
    return dict(enumerate(sorted(pd.Series(groups).value_counts().index[:COLOURS])))


def left_out_note(groups: Array) -> str:
    count = len(np.unique(groups))
    return f" Only the largest {COLOURS} of the {count:,} are drawn." if count > COLOURS else ""


def _of_numbers(view: ModelView, target: Target) -> list[Plot | None]:
    model, writer = view.model, view.target_writer
    actual, predicted = target.values(model.rows(model.shown)), model.shown_predictions.values
    residual = actual - predicted
    scale: Scale = Numbers(writer)
    suffix = ""
    if is_skewed(actual) and predicted.min() > 0:
        actual, predicted, scale, suffix = np.log10(actual), np.log10(predicted), Logarithms(writer), " (log scale)"
    cloud = dots(predicted, actual)
    ends = np.array([min(cloud.x.min(), cloud.y.min()), max(cloud.x.max(), cloud.y.max())])
    against = Plot(
        title="Actual against predicted",
        x_name=f"predicted{suffix}",
        y_name=f"actual{suffix}",
        series=[Series(ends, ends, "guide"), cloud],
        x_scale=scale,
        y_scale=scale,
        note="Each dot is a row. A perfect model would put them all on the line.",
    )
    residuals = Plot(
        title="Residuals",
        x_name=f"predicted{suffix}",
        y_name="actual − predicted",
        series=[Series(np.array([cloud.x.min(), cloud.x.max()]), np.zeros(2), "guide"), dots(predicted, residual)],
        x_scale=scale,
        y_scale=Numbers(writer),
        note="An even band is healthy. A curve is a pattern missed; a funnel, misses that grow with the value.",
    )
    return [against, residuals]


def _roc(model: Model, target: Target) -> Plot | None:
    truth, shares = target.values(model.rows(model.shown)), model.shown_predictions.shares
    if shares is None or not np.ptp(truth):
        return None
    series = [Series(np.array([0, 1]), np.array([0, 1]), "guide")]
    for colour, label in commonest(truth).items():
        if target.positive in (None, label):
            false, true, _ = roc_curve(truth == label, shares[:, label])
            kept = np.unique(np.linspace(0, len(false) - 1, MOST_DOTS).round().astype(int))
            name = f"{target.labels[label]} (AUC {roc_auc_score(truth == label, shares[:, label]):.3f})"
            series.append(Series(false[kept], true[kept], "line", colour=colour, name=name))
    note = "The nearer a class's curve runs to the top left, the better. The dashed line is a coin toss."
    return Plot(
        title="ROC curve",
        x_name="share of other rows let in",
        y_name="share of the class found",
        series=series,
        note=note + left_out_note(truth),
    )


def _loss_by_epoch(model: Model) -> Plot | None:
    if not (losses := model.metrics.get("loss_by_epoch")):
        return None
    return Plot(
        title="Loss by epoch",
        x_name="epoch",
        y_name="training loss",
        series=[Series(np.arange(1, len(losses) + 1), np.array(losses), "line" if len(losses) > 1 else "dots")],
        x_scale=Numbers(Writer(), is_whole=True),
        note="If the line is still falling at the right, more epochs would help.",
    )
