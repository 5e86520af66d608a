"""Which models are tried. The choice depends only on the size of the problem."""

import logging
from dataclasses import dataclass

from scrapefit.model.estimators.auto.kernel import FocusedKernelRidge, KernelRidge
from scrapefit.model.estimators.auto.member import Member
from scrapefit.model.estimators.auto.ridges import Ridge, SplineRidge
from scrapefit.model.estimators.auto.trees import Boosting, ExtraTrees

logger = logging.getLogger(__name__)

SMALL, LARGE = 15_000, 200_000
WIDE = 2000


@dataclass(frozen=True)
class Entry:
    name: str
    member: Member
    suits: bool = True
    """Whether it is worth its time on a problem of this size."""
    unskew: bool = False
    """Whether it learns the logarithm or square root of a skewed target. Some do and some do not, to differ."""


def portfolio(rows: int, width: int) -> list[Entry]:
    leaves = 31 if rows <= SMALL else 63
    greedy = {"learning_rate": 0.06, "num_leaves": leaves, "feature_fraction": 0.6, "lambda_l2": 1}
    random = {"learning_rate": 0.1, "num_leaves": 40, "extra_trees": True, "min_data_in_leaf": 3, "lambda_l2": 2}
    entries = [
        Entry("linear", Ridge(), suits=width <= WIDE),
        Entry("splines", SplineRidge(), suits=rows <= LARGE and width <= WIDE, unskew=True),
        Entry("kernel", KernelRidge(landmarks=1000), suits=rows <= SMALL, unskew=True),
        Entry("focused kernel", FocusedKernelRidge(landmarks=600), suits=rows <= SMALL),
        Entry("extra trees", ExtraTrees(), suits=rows <= SMALL),
        Entry("boosting", Boosting(greedy), unskew=rows <= SMALL),
        Entry("random boosting", Boosting(random), suits=rows <= LARGE, unskew=rows > SMALL),
    ]
    if unsuited := [entry.name for entry in entries if not entry.suits]:
        logger.info("Left out %s, which do not suit %d rows of %d columns", ", ".join(unsuited), rows, width)
    return [entry for entry in entries if entry.suits]
