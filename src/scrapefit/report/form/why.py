"""Why the model gave an answer: each feature's part in it, and the model's own equation if it has one."""

from dataclasses import dataclass
from math import isclose

import pandas as pd

from scrapefit.model.column_kinds import as_floats, as_text
from scrapefit.model.dtypes import is_number, is_yes_or_no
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
    parts = _named_parts(view, typed, dict(zip(view.model.features, amounts, strict=True)))
    full = max(abs(amount) for _, amount in parts)
    if view.model.is_regression:
        start = f"The average prediction is {view.outcome(base)}. Your values move it by:"
        return Why(start, bars(parts, view.target_writer.difference, full), _own_equation(view, typed, predicted))
    start = f"The average row has a {percent(base)} chance of {view.outcome(predicted)}. Your values move it by:"
    return Why(start, bars(parts, lambda share: f"{100 * share:+z.0f} points".replace("-", "−"), full), equation="")


def _named_parts(view: ModelView, typed: pd.DataFrame, amounts: dict[str, float]) -> list[tuple[str, float]]:
    """The largest first. The small ones are summed, and so are those of the blank fields."""
    blank = [name for name in amounts if typed[name].isna().all()]
    given = sorted((name for name in amounts if name not in blank), key=lambda name: -abs(amounts[name]))
    shown = given if len(given) <= MOST_PARTS + 1 else given[:MOST_PARTS]
    parts = [(f"{name}: {view.written(name, typed[name].iloc[0])}", amounts[name]) for name in shown]
    if rest := given[len(shown) :]:
        parts.append((f"{len(rest):,} other values", sum(amounts[name] for name in rest)))
    if blank:
        label = f"{blank[0]}: blank" if len(blank) == 1 else f"{len(blank):,} blank fields"
        parts.append((label, sum(amounts[name] for name in blank)))
    return parts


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
        if is_number(column) or is_yes_or_no(column):
            terms[name] = float(as_floats(column)[0])
    return terms
