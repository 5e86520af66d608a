"""Why the model gave an answer: each feature's part in it, and the model's own equation if it has one."""

from dataclasses import dataclass
from math import isclose

import pandas as pd

from scrapefit.model.column_kinds import as_floats, as_text
from scrapefit.model.explain import explain
from scrapefit.report.charts.bars import Bar, bars, percent
from scrapefit.report.model_view import ModelView
from scrapefit.report.scores.sentences import equation

MOST_PARTS = 6
MOST_TERMS = 12


@dataclass(frozen=True)
class Why:
    start: str
    parts: list[Bar]
    equation: str


def why(view: ModelView, typed: pd.DataFrame, predicted: float) -> Why:
    base, *amounts = explain(view.model, typed).iloc[0].tolist()
    largest = sorted(zip(view.model.features, amounts, strict=True), key=lambda part: -abs(part[1]))
    shown = largest if len(largest) <= MOST_PARTS + 1 else largest[:MOST_PARTS]
    parts = [(f"{name}: {_value(view, name, typed)}", amount) for name, amount in shown]
    if rest := largest[len(shown) :]:
        parts.append((f"the other {len(rest):,} features", sum(amount for _, amount in rest)))
    full = max(abs(amount) for _, amount in parts)
    if view.model.is_regression:
        start = f"The average prediction is {view.outcome(base)}. Your values move it by:"
        return Why(start, bars(parts, view.target_writer.difference, full), _own_equation(view, typed, predicted))
    start = f"The average row has a {percent(base)} chance of {view.outcome(predicted)}. Your values move it by:"
    return Why(start, bars(parts, lambda share: f"{100 * share:+z.0f} points".replace("-", "−"), full), equation="")


def _value(view: ModelView, name: str, typed: pd.DataFrame) -> str:
    value = typed[name].iloc[0]
    return "blank" if pd.isna(value) else view.written(name, value)


def _own_equation(view: ModelView, typed: pd.DataFrame, predicted: float) -> str:
    """The coefficients, if they give this very answer. With a blank, a bound or a link function, they do not."""
    weights = view.metrics.get("coefficients", {})
    terms = _terms(typed)
    used = {name: weight for name, weight in weights.items() if name in terms}
    if not used or len(used) > MOST_TERMS:
        return ""
    intercept, writer = view.metrics["intercept"], view.target_writer
    total = intercept + sum(weight * terms[name] for name, weight in used.items())
    if not isclose(total, predicted, rel_tol=1e-12, abs_tol=writer.spread * 1e-4):
        return ""
    named = {name if name in typed else f"[{name}]": weight for name, weight in used.items()}
    return equation(view.metrics["target"], named, intercept, writer)


def _terms(typed: pd.DataFrame) -> dict[str, float]:
    """The row's numbers, and a 1 for each of its levels, under the names of their coefficients."""
    terms = {}
    for name, column in typed.items():
        terms[f"{name}={as_text(column).iloc[0]}"] = 1.0
        if column.dtype.kind in "biuf":
            terms[name] = float(as_floats(column)[0])
    return terms
