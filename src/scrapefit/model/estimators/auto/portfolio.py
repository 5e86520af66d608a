"""Which models are tried. The choice depends only on the size of the problem."""

import logging
from dataclasses import dataclass

from scrapefit.model.estimators.auto.boosting import Boosting, lightgbm_obstacle
from scrapefit.model.estimators.auto.forest import ExtraTrees
from scrapefit.model.estimators.auto.kernel import FocusedKernelRidge, KernelRidge
from scrapefit.model.estimators.auto.member import Member
from scrapefit.model.estimators.auto.ridges import Ridge, SplineRidge

logger = logging.getLogger(__name__)

SMALL, LARGE = 15_000, 200_000
WIDE = 2000


@dataclass(frozen=True)
class Entry:
    name: str
    member: Member
    suits: bool = True
    """Whether it is worth its time on a problem of this size."""
    unskew: bool = True
    """Whether it learns the logarithm or square root of a skewed target. Some do not, to differ."""
    obstacle: str | None = None
    """Why this machine cannot run it."""


def portfolio(rows: int, width: int) -> list[Entry]:
    leaves = 31 if rows <= SMALL else 63
    greedy = {"learning_rate": 0.06, "num_leaves": leaves, "feature_fraction": 0.6, "lambda_l2": 1}
    random = {"learning_rate": 0.1, "num_leaves": 40, "extra_trees": True, "min_data_in_leaf": 3, "lambda_l2": 2}
    no_lightgbm = lightgbm_obstacle()
    entries = [
        Entry("linear", Ridge(), suits=width <= WIDE, unskew=False),
        Entry("splines", SplineRidge(), suits=rows <= LARGE and width <= WIDE),
        Entry("kernel", KernelRidge(landmarks=1000), suits=rows <= SMALL),
        Entry("focused kernel", FocusedKernelRidge(landmarks=600), suits=rows <= SMALL),
        Entry("extra trees", ExtraTrees(), suits=rows <= SMALL or bool(no_lightgbm), unskew=rows > SMALL),
        Entry("boosting", Boosting(greedy), obstacle=no_lightgbm),
        Entry("random boosting", Boosting(random), suits=rows <= LARGE, obstacle=no_lightgbm),
    ]
    if unsuited := [entry.name for entry in entries if not entry.suits]:
        logger.info("Left out %s, which do not suit %d rows of %d columns", ", ".join(unsuited), rows, width)
    return [entry for entry in entries if entry.suits]
