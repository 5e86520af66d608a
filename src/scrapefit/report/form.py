"""The form that predicts: its fields, and its answer to what was typed."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from scrapefit.model.answers import UnfitValues, answer_records, inputs, type_values
from scrapefit.model.column_kinds import as_floats, as_text, kind_of
from scrapefit.model.model import Model
from scrapefit.report import charts
from scrapefit.report.page import Report
from scrapefit.report.plot import Plot
from scrapefit.report.profile import profile_column


@dataclass(frozen=True)
class Field:
    name: str
    hint: str
    choices: list[str]
    value: str = ""
    error: str = ""


@dataclass(frozen=True)
class Form:
    fields: list[Field]
    plot: Plot | None
    answer: dict[str, Any] | None = None
    remarks: list[str] = field(default_factory=list)


def blank_form(report: Report) -> Form:
    model = report.model
    rows = model.rows(model.train)
    fields = [Field(name, profile_column(rows[name]).summary, _choices(rows[name])) for name in inputs(model)]
    return Form(fields, next(iter(report.feature_plots), None) or _fallback_plot(model))


def filled_form(model: Model, blank: Form, typed_in: Mapping[str, str]) -> Form:
    fields = [replace(entry, value=typed_in.get(entry.name, "")) for entry in blank.fields]
    try:
        row = type_values(model, [{entry.name: entry.value for entry in fields}])
    except UnfitValues as unfit:
        return Form([replace(entry, error=unfit.fields.get(entry.name, "")) for entry in fields], blank.plot)
    predicted = model.predict(row)
    answer = answer_records(model, row, predicted)[0]
    plot = blank.plot and _marked(model, blank.plot, row, float(predicted.values[0]), answer)
    return Form(fields, plot, answer, _remarks(model, row, answer["reason"]))


def _choices(column: pd.Series) -> list[str]:
    if kind_of(column) != "category" and not pd.api.types.is_bool_dtype(column):
        return []
    return sorted(as_text(column.dropna()).unique())


def _fallback_plot(model: Model) -> Plot | None:
    return charts.actual_against_predicted(model, model.target) if model.target and model.is_regression else None


def _marked(model: Model, plot: Plot, row: pd.DataFrame, predicted: float, answer: dict[str, Any]) -> Plot:
    """Mark the row on the chart. A value left blank is drawn at the chart's median."""

    def place(name: str) -> float:
        value = as_floats(row[name])[0]
        return float(np.nanmedian(as_floats(model.frame[name])) if np.isnan(value) else value)

    if model.is_regression:
        x = place(plot.x_name) if model.metrics["correlations"] else predicted
        return charts.with_mark(plot, x, predicted, (answer["low"], answer["high"]))
    return charts.with_mark(plot, place(plot.x_name), predicted if plot.lanes else place(plot.y_name))


def _remarks(model: Model, row: pd.DataFrame, reason: str) -> list[str]:
    """Why this prediction deserves less trust than the scores suggest."""
    known = model.rows(model.train)
    blank = [name for name in row if row[name].isna().all()]
    remarks = [f"Left blank, so taken as unknown: {', '.join(blank)}."] if blank else []
    if reason:
        remarks.append(f"{reason[0].upper()}{reason[1:]}.")
    for name in row.columns.drop(blank):
        if kind_of(known[name]) in ("number", "date"):
            seen = as_floats(known[name])
            if not np.nanmin(seen) <= as_floats(row[name])[0] <= np.nanmax(seen):
                remarks.append(
                    f"{name} is outside the range that the model learnt from, so the prediction is a stretch."
                )
    return remarks
