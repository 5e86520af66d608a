"""The rows that are least like their held-out predictions: bargains, dear ones and confident mistakes."""

from dataclasses import dataclass

import numpy as np

from scrapefit.column_names import STATUS
from scrapefit.model.answers import LEVEL
from scrapefit.model.arrays import Array
from scrapefit.model.model import Model
from scrapefit.model.predictions import Predictions
from scrapefit.model.target import Target
from scrapefit.report.charts.bars import percent
from scrapefit.report.model_view import ModelView
from scrapefit.report.rows.listing import Listing, entry

MOST_ENTRIES = 8
# A row's own interval may call the model, so only this many on each side get one.
CANDIDATES = 250


@dataclass(frozen=True)
class Surprises:
    title: str
    listings: list[Listing]
    note: str


def surprises(view: ModelView) -> Surprises | None:
    target = view.model.target
    if not target or not view.model.out_of_fold:
        return None
    rows, predicted = _held_out(view.model)
    note = "Each prediction comes from a model that never saw that row."
    if len(rows) < (total := len(view.model.train) + len(view.model.test)):
        note += f" Training made them for {len(rows):,} of the {total:,} rows; `scrapefit predict` makes them for all."
    if STATUS in view.frame:
        is_listed = ~view.frame[STATUS].iloc[rows].isin(["gone"]).to_numpy()
        rows, predicted = rows[is_listed], predicted.take(is_listed)
        note += " Rows that are gone from the site are left out."
    if not len(rows):
        return None
    if target.labels:
        return Surprises("Most confident mistakes", [_mistakes(view, target, rows, predicted)], note)
    meaning = (
        f"Ranked by how far each lies from its prediction, relative to its {LEVEL:.0%} interval (in brackets). For a "
        "price, the first list is the bargains, though a typing error or a flaw that no column records also gets there."
    )
    listings = [_furthest(view, target, rows, predicted.values, side) for side in (-1, 1)]
    return Surprises("Bargains and outliers", listings, f"{meaning} {note}")


def _held_out(model: Model) -> tuple[Array, Predictions]:
    """Those of `held_out`'s predictions that training has already made."""
    assert model.out_of_fold
    rows, predicted = model.out_of_fold
    if not model.test.size:
        return rows, predicted
    unseen = model.folds[model.test] < 0
    return np.append(rows, model.test[unseen]), Predictions.joined([predicted, model.shown_predictions.take(unseen)])


def _furthest(view: ModelView, target: Target, rows: Array, predicted: Array, side: int) -> Listing:
    """`side` is -1 for the rows below their prediction, and 1 for those above."""
    model, writer = view.model, view.target_writer
    residual = target.values(model.frame)[rows] - predicted
    tiny = writer.spread * 1e-9
    rough = side * residual / np.maximum(model.usual_width(predicted, LEVEL), tiny)
    chosen = np.argsort(-rough, kind="stable")[:CANDIDATES]
    chosen = chosen[side * residual[chosen] > tiny]
    rows, predicted, residual = rows[chosen], predicted[chosen], residual[chosen]
    title = f"Furthest {'below' if side < 0 else 'above'} the prediction"
    if not len(rows):
        return Listing(title, [])
    low, high = model.interval(model.rows(rows), predicted, LEVEL)
    order = np.argsort(-np.abs(residual) / np.maximum(high - low, tiny), kind="stable")
    entries = []
    for at in _without_repeats(view, rows, order):
        interval = f"{writer.estimate(low[at])} to {writer.estimate(high[at])}"
        remark = f"{writer.difference(residual[at])} from the predicted {writer.estimate(predicted[at])} ({interval})"
        entries.append(entry(view, rows[at], figure=view.actual(rows[at]), remark=remark))
    return Listing(title, entries)


def _mistakes(view: ModelView, target: Target, rows: Array, predicted: Predictions) -> Listing:
    wrong = np.flatnonzero(target.values(view.model.rows(rows)) != predicted.values)
    confidence = predicted.share_of(predicted.values)
    entries = []
    for at in _without_repeats(view, rows, wrong[np.argsort(-confidence[wrong], kind="stable")]):
        remark = f"Taken for {view.outcome(predicted.values[at])}"
        if predicted.shares is not None:
            remark += f", with a chance of {percent(confidence[at])}"
        entries.append(entry(view, rows[at], figure=view.actual(rows[at]), remark=remark))
    return Listing("", entries)


def _without_repeats(view: ModelView, rows: Array, order: Array) -> list[int]:
    """The first of `order`, with a listing that was posted twice only once."""
    order = order[:CANDIDATES]
    names = dict.fromkeys(filter(None, [view.title_column, view.metrics["target"], *view.model.features]))
    is_repeat = view.frame.iloc[rows[order]][list(names)].duplicated().to_numpy()
    return list(order[~is_repeat][:MOST_ENTRIES])
