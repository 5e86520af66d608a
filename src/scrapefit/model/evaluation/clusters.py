"""Find clusters, and score them."""

import logging
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.metrics import euclidean_distances, silhouette_samples

from scrapefit.errors import ModelError
from scrapefit.model.arrays import Array, sampled
from scrapefit.model.evaluation.bootstrap import mean_interval
from scrapefit.model.evaluation.cluster_traits import describe_clusters
from scrapefit.model.model import Model
from scrapefit.model.predictions import Predictions

logger = logging.getLogger(__name__)

MOST_CLUSTERS = 10
SILHOUETTE_ROWS = 3000


def fit_and_score(model: Model, groups: Array) -> dict[str, Any]:
    """Fit `model` in place, and return its part of the metrics."""
    pipeline, seed = model.pipeline, model.settings.seed
    points = pipeline[:-1].fit_transform(model.rows(model.train)[model.features])
    tried = {}
    if "n_clusters" in pipeline[-1].get_params() and "n_clusters" not in model.settings.params:
        tried = _try_counts(pipeline[-1], points[sampled(len(points), SILHOUETTE_ROWS)])
        best = max(tried, key=lambda count: tried[count])
        logger.info("Chose %d clusters, of those with the silhouettes %s", best, tried)
        pipeline[-1].set_params(n_clusters=best)
    fitted = Predictions(pipeline[-1].fit(points).predict(points))
    model.mean_prediction = fitted.mean(getattr(pipeline[-1], "n_clusters", None) or fitted.values.max() + 1)

    scores = {}
    for part, rows in {"train": model.train, "test": model.test}.items():
        if rows.size:
            points = pipeline[:-1].transform(model.rows(rows))
            labels, sample = pipeline[-1].predict(points), sampled(len(rows), SILHOUETTE_ROWS)
            widths = _silhouettes(euclidean_distances(points[sample]), labels[sample])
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
        "clusters": describe_clusters(model.rows(model.shown)[model.features], model.shown_predictions.values),
    }


def _try_counts(estimator: Any, points: Array) -> dict[int, float]:
    """The silhouette for each number of clusters, but for those that only part a few outliers from all the rest."""
    tried, sound, distances = {}, {}, euclidean_distances(points)
    for count in range(2, min(MOST_CLUSTERS, len(np.unique(points, axis=0)), max(len(points) // 3, 2)) + 1):
        labels = clone(estimator).set_params(n_clusters=count).fit(points).predict(points)
        if (widths := _silhouettes(distances, labels)) is not None:
            tried[count] = float(widths.mean())
            if (np.bincount(labels) >= 0.02 * len(points)).sum() > 1:
                sound[count] = tried[count]
    if not tried:
        raise ModelError("The rows are too few or too alike to form clusters. Add rows or columns.")
    return sound or tried


def _silhouettes(distances: Array, labels: Array) -> Array | None:
    is_defined = 1 < len(np.unique(labels)) < len(labels)
    return silhouette_samples(distances, labels, metric="precomputed") if is_defined else None


def _inertia(points: Array, labels: Array) -> float:
    """The squared distance of each row from the middle of its cluster, summed."""
    return float(
        sum(points[labels == label].var(axis=0).sum() * (labels == label).sum() for label in np.unique(labels))
    )
