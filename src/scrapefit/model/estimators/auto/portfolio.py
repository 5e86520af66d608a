"""Which models are tried. The choice depends only on the size of the problem and the shape of its target."""

import logging
from dataclasses import dataclass

from scrapefit.model.estimators.auto.boosting import Boosting, lightgbm_obstacle
from scrapefit.model.estimators.auto.forest import ExtraTrees
from scrapefit.model.estimators.auto.member import Member
from scrapefit.model.estimators.auto.process import FEW_ROWS, GaussianProcess
from scrapefit.model.estimators.auto.ridges import Ridge, SplineRidge

logger = logging.getLogger(__name__)

TINY, SMALL, MEDIUM, LARGE = 1500, 10_000, 40_000, 200_000
WIDE = 2000
MOST_FOREST_ROWS = 5000


@dataclass(frozen=True)
class Entry:
    name: str
    member: Member
    suits: bool = True
    """Whether it is worth its time on a problem of this size."""
    prior: float = 1
    """Its weight beside the others', before any row is seen."""
    least_power: float = 0
    """Most learn the logarithm of a skewed target. To differ, some stop at its square root (0.5), or leave it (1)."""
    on_trial: bool = False
    """Whether it is so slow that it must first show, on one fold, that it keeps up with the members before it."""
    obstacle: str | None = None
    """Why this machine cannot run it."""


def portfolio(rows: int, width: int, *, is_skewed: bool = False, has_classes: bool = False) -> list[Entry]:
    no_lightgbm, is_big = lightgbm_obstacle(), rows > SMALL
    most_forest_rows = MOST_FOREST_ROWS if has_classes else TINY
    entries = [
        Entry("linear", Ridge(), suits=width <= WIDE, prior=0.5, least_power=1),
        Entry("splines", SplineRidge(), suits=rows <= LARGE and width <= WIDE, prior=0.5, least_power=0.5),
        Entry("gaussian process", GaussianProcess(), suits=rows <= MEDIUM, prior=7),
        Entry(
            "boosting",
            _greedy_boosting(rows),
            suits=has_classes or rows > TINY,
            least_power=1 if is_big else 0.5,
            on_trial=is_big,
            obstacle=no_lightgbm,
        ),
        Entry("random boosting", _random_boosting(rows), suits=rows <= LARGE, on_trial=is_big, obstacle=no_lightgbm),
        Entry("extra trees", ExtraTrees(), suits=bool(no_lightgbm) or rows <= most_forest_rows),
    ]
    if is_skewed and rows <= FEW_ROWS:  # Few rows cannot say which scale is right, and another fit costs little.
        entries.append(Entry("unscaled gaussian process", GaussianProcess(), prior=5, least_power=1))
    if unsuited := [entry.name for entry in entries if not entry.suits]:
        logger.info("Left out %s, which do not suit %d rows of %d columns", ", ".join(unsuited), rows, width)
    return [entry for entry in entries if entry.suits]


def _random_boosting(rows: int) -> Boosting:
    leaves = min(max(rows // 100, 12), 40)
    return Boosting(
        {"learning_rate": 0.1, "num_leaves": leaves, "extra_trees": True, "min_data_in_leaf": 3, "lambda_l2": 2}
    )


def _greedy_boosting(rows: int) -> Boosting:
    """The fewer the rows, the smaller its trees."""
    if rows > SMALL:
        return Boosting(
            {"learning_rate": 0.06, "num_leaves": 63, "feature_fraction": 0.6, "lambda_l2": 1, "max_bin": 255}
        )
    params = {"learning_rate": 0.08, "num_leaves": max(rows // 200, 5), "feature_fraction": 0.5, "lambda_l2": 3}
    if rows > 10:  # Of fewer, a sample may be empty.
        params |= {"bagging_fraction": 0.8, "bagging_freq": 1}
    return Boosting(params)
