"""The known rows that are most like a new one, in the features that matter."""

import re

import numpy as np
import pandas as pd

from scrapefit.model.arrays import Array, sampled
from scrapefit.model.column_kinds import as_floats, as_text, kind_of
from scrapefit.report.model_view import ModelView
from scrapefit.report.rows.listing import Listing, entry

MOST_ENTRIES = 5
MOST_SEARCHED = 20_000
MOST_FEATURES = 20
# Lets a feature that the model ignores still break a tie.
LEAST_WEIGHT = 0.005


def similar_rows(view: ModelView, typed: pd.DataFrame) -> Listing | None:
    """By Gower's distance over the features that were given, each weighted by its importance."""
    model = view.model
    given = [name for name in view.importance if typed[name].notna().all()][:MOST_FEATURES]
    if not given:
        return None
    known = np.union1d(model.train, model.test)
    searched = np.sort(sampled(len(known), MOST_SEARCHED))
    distance = np.zeros(len(searched))
    for name in given:
        weight = max(view.importance[name], LEAST_WEIGHT)
        distance += weight * _distances(view.frame[name].iloc[known[searched]], typed[name])
    entries = []
    for at in searched[np.argsort(distance, kind="stable")[:MOST_ENTRIES]]:
        figure = view.actual(known[at]) if model.target else view.outcome(model.shown_predictions.values[at])
        entries.append(entry(view, known[at], figure=figure, features=given))
    among = f", of a random {len(searched):,}" if len(searched) < len(known) else ""
    return Listing(f"The most similar known rows{among}", entries)


def _distances(column: pd.Series, new: pd.Series) -> Array:
    """From 0 for the same value to 1 for one that has nothing in common, or is blank."""
    kind = kind_of(column)
    if kind in ("number", "date"):
        values = pd.Series(as_floats(column))
        span = values.quantile(0.9) - values.quantile(0.1) or values.max() - values.min() or 1
        gaps = (values - as_floats(new)[0]).abs()
        # This never quite reaches 1, so that a value beyond all the known ones still has nearest rows.
        return np.asarray((gaps / (gaps + span)).fillna(1))
    positions, texts = as_text(column).factorize()
    wanted = as_text(new).iloc[0]
    if kind == "category":
        return np.asarray(texts != wanted, dtype=float)[positions]
    words = _words(wanted)
    return np.array([1 - len(words & other) / (len(words | other) or 1) for other in map(_words, texts)])[positions]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))
