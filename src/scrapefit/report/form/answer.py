"""The answer to what was typed in."""

from dataclasses import dataclass
from math import isfinite
from typing import Any

import numpy as np
import pandas as pd

from scrapefit.errors import DataError
from scrapefit.model.answers import answer_records
from scrapefit.model.column_kinds import as_floats, as_text
from scrapefit.model.dtypes import is_measured
from scrapefit.model.findings import listed
from scrapefit.model.model import Model
from scrapefit.model.predictions import Predictions
from scrapefit.model.uncertainty.reasons import has_verdict
from scrapefit.phrases import offer_nearest
from scrapefit.report.charts.bars import Bar, bars, percent
from scrapefit.report.data.profile import measurements
from scrapefit.report.form.why import Why, why
from scrapefit.report.model_view import ModelView
from scrapefit.report.rows.listing import Listing
from scrapefit.report.rows.similar import similar_rows
from scrapefit.report.scores.clusters import description

MOST_SHARES = 6


@dataclass(frozen=True, kw_only=True)
class Answer:
    text: str
    details: list[str]
    shares: list[Bar]
    warnings: list[str]
    """Why it deserves less trust than the scores suggest."""
    blank: str
    why: Why
    similar: Listing | None


def finite_records(model: Model, typed: pd.DataFrame, predicted: Predictions) -> list[dict[str, Any]]:
    """`answer_records`, which JSON and a reader can both take only if the figures are finite."""
    records = answer_records(model, typed, predicted)
    for record in records:
        figures = [*record.values(), *record.get("shares", {}).values()]
        if not all(isfinite(figure) for figure in figures if isinstance(figure, float)):
            raise DataError("A value is too far beyond those that the model learnt from to give an answer.")
    return records


def answer(view: ModelView, typed: pd.DataFrame) -> Answer:
    predicted = view.model.predict(typed)
    [record], value = finite_records(view.model, typed, predicted), predicted.values[0]
    likeliest = sorted(record.get("shares", {}).items(), key=lambda item: -item[1])[:MOST_SHARES]
    return Answer(
        text=view.outcome(value),
        details=_details(view, record),
        shares=bars(likeliest, percent),
        warnings=[*_gap_warnings(view.model, typed, record), *_range_warnings(view, typed)],
        blank=_blank_remark(record),
        why=why(view, typed, value),
        similar=similar_rows(view, typed),
    )


def _details(view: ModelView, record: dict[str, Any]) -> list[str]:
    if view.model.is_regression:
        return [f"{record['level']:.0%} interval: {view.outcome(record['low'])} to {view.outcome(record['high'])}"]
    for cluster in view.metrics.get("clusters", ()):
        if cluster["cluster"] == record["prediction"]:
            return description(view, cluster)
    return []


def _gap_warnings(model: Model, typed: pd.DataFrame, record: dict[str, Any]) -> list[str]:
    reason = record["reason"]
    if has_verdict(reason):
        reason = f"The {'interval' if model.is_regression else 'answer'} is {reason}"
    warnings = [f"{reason}."] if reason else []
    for name in record["unseen"]:
        advice = offer_nearest(as_text(typed[name]).iloc[0], model.gap_finder.levels[name])
        if advice and not is_measured(typed[name]):
            warnings.append(advice)
    return warnings


def _blank_remark(record: dict[str, Any]) -> str:
    if not record["missing"] or listed(record["missing"]) in record["reason"]:
        return ""
    return f"Left blank, so taken as unknown: {listed(record['missing'], 4)}."


def _range_warnings(view: ModelView, typed: pd.DataFrame) -> list[str]:
    warnings = []
    for name, column in typed.items():
        known = view.frame[name].iloc[view.model.train]
        if not is_measured(known) or column.isna().all() or (known := measurements(known)).empty:
            continue
        seen, value = as_floats(known), as_floats(column)[0]
        rounding = np.ptp(seen) / 1000  # so that the hint's own ends pass
        if not seen.min() - rounding <= value <= seen.max() + rounding:
            span = f"{view.written(name, known.min())} to {view.written(name, known.max())}"
            warnings.append(f"{name} is outside the range that the model learnt from ({span}), so this is a stretch.")
    return warnings
