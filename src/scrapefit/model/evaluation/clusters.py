"""Find clusters, score them, and say what sets each apart."""

import logging
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.metrics import silhouette_samples

from scrapefit.errors import ModelError
from scrapefit.model.arrays import Array
from scrapefit.model.column_kinds import as_floats, as_text, kind_of
from scrapefit.model.evaluation.bootstrap import mean_interval
from scrapefit.model.model import Model
from scrapefit.model.predictions import Predictions

logger = logging.getLogger(__name__)

MOST_CLUSTERS = 10
SILHOUETTE_ROWS = 3000
SEARCH_ROWS = 20_000


class Trait(NamedTuple):
    """What a cluster is like in one column."""

    strength: float
    """How far it stands out from all the rows."""
    words: str
    typical: Any


def fit_and_score(model: Model, groups: Array) -> dict[str, Any]:
    """Fit `model` in place, and return its part of the metrics."""
    pipeline, seed = model.pipeline, model.settings.seed
    points = pipeline[:-1].fit_transform(model.rows(model.train)[model.features])
    tried = {}
    if "n_clusters" in pipeline[-1].get_params() and "n_clusters" not in model.settings.params:
        tried = _try_counts(pipeline[-1], points[_sample(len(points), SEARCH_ROWS)])
        best = max(tried, key=lambda count: tried[count])
        logger.info("Chose %d clusters, of those with the silhouettes %s", best, tried)
        pipeline[-1].set_params(n_clusters=best)
    fitted = Predictions(pipeline[-1].fit(points).predict(points))
    model.mean_prediction = fitted.mean(getattr(pipeline[-1], "n_clusters", None) or fitted.values.max() + 1)

    scores = {}
    for part, rows in {"train": model.train, "test": model.test}.items():
        if rows.size:
            points = pipeline[:-1].transform(model.rows(rows))
            labels, sample = pipeline[-1].predict(points), _sample(len(rows), SILHOUETTE_ROWS)
            widths = _silhouettes(points[sample], labels[sample])
            silhouette = None if widths is None else float(widths.mean())
            scores[part] = {"silhouette": silhouette, "inertia": _inertia(points, labels)}
            interval = None if widths is None else mean_interval(widths, groups[rows[sample]], seed)
            low, high = interval or (None, None)
            headline = {"score": "silhouette", "rows": part, "value": silhouette, "low": low, "high": high}
    scores["baseline"] = {"silhouette": None, "inertia": _inertia(points, np.zeros(len(points)))}
    return {
        "scores": scores,
        "headline": headline,
        "leaderboard": [
            {"name": f"{count} clusters", "weight": None, "silhouette": value} for count, value in tried.items()
        ],
        "correlations": {},
        "clusters": _profiles(model.rows(model.shown)[model.features], model.shown_predictions.values),
    }


def _sample(rows: int, most: int) -> Array:
    return np.random.default_rng(0).permutation(rows)[:most]


def _try_counts(estimator: Any, points: Array) -> dict[int, float]:
    """The silhouette for each number of clusters, but for those that only part a few outliers from all the rest."""
    tried, sound, head = {}, {}, points[:SILHOUETTE_ROWS]
    for count in range(2, min(MOST_CLUSTERS, len(np.unique(head, axis=0)), max(len(points) // 3, 2)) + 1):
        labels = clone(estimator).set_params(n_clusters=count).fit(points).predict(head)
        if (widths := _silhouettes(head, labels)) is not None:
            tried[count] = float(widths.mean())
            if (np.bincount(labels) >= 0.02 * len(head)).sum() > 1:
                sound[count] = tried[count]
    if not tried:
        raise ModelError("The rows are too few or too alike to form clusters. Add rows or columns.")
    return sound or tried


def _silhouettes(points: Array, labels: Array) -> Array | None:
    return silhouette_samples(points, labels) if 1 < len(np.unique(labels)) < len(points) else None


def _inertia(points: Array, labels: Array) -> float:
    """The squared distance of each row from the middle of its cluster, summed."""
    return float(
        sum(points[labels == label].var(axis=0).sum() * (labels == label).sum() for label in np.unique(labels))
    )


def _profiles(rows: pd.DataFrame, labels: Array) -> list[dict[str, Any]]:
    profiles = []
    for label in np.unique(labels):
        traits = {name: _trait(column, labels == label) for name, column in rows.items() if kind_of(column) != "text"}
        marked = sorted((trait for trait in traits.values() if trait.strength >= 0.4), key=lambda t: -t.strength)
        profiles.append(
            {
                "cluster": int(label),
                "rows": int((labels == label).sum()),
                "label": ", ".join(trait.words for trait in marked[:3]) or "near the average",
                "typical": {name: trait.typical for name, trait in traits.items()},
            }
        )
    return profiles


def _trait(column: pd.Series, members: Array) -> Trait:
    kind = kind_of(column)
    if kind == "category":
        texts = as_text(column).replace("", "missing")
        inside = texts[members].value_counts(normalize=True)
        level = inside.index[0]
        return Trait(2 * (inside[level] - (texts == level).mean()), f"{column.name} {level}", typical=level)
    values = pd.Series(as_floats(column))
    if values[members].isna().all():
        return Trait(1.0, f"no {column.name}", typical=None)
    shift = (values[members].mean() - values.mean()) / (values.std() or 1)
    if kind == "date":
        side = "late" if shift > 0 else "early"
        return Trait(abs(shift), f"{side} {column.name}", typical=f"{column[members].mean():%Y-%m-%d}")
    side = "high" if shift > 0 else "low"
    return Trait(abs(shift), f"{side} {column.name}", typical=float(values[members].mean()))
