"""Which models are tried. The choice depends only on the size of the problem."""

from dataclasses import dataclass

from scrapefit.model.auto.kernel import FocusedKernelRidge, KernelRidge
from scrapefit.model.auto.member import Member
from scrapefit.model.auto.ridges import Ridge, SplineRidge
from scrapefit.model.auto.trees import Boosting, ExtraTrees

SMALL, LARGE = 15_000, 200_000
WIDE = 2000


@dataclass(frozen=True)
class Entry:
    name: str
    member: Member
    unskew: bool = False
    """Whether it learns the logarithm or square root of a skewed target. Some do and some do not, to differ."""


def portfolio(rows: int, width: int) -> list[Entry]:
    leaves = 31 if rows <= SMALL else 63
    greedy = {"learning_rate": 0.06, "num_leaves": leaves, "feature_fraction": 0.6, "lambda_l2": 1}
    random = {"learning_rate": 0.1, "num_leaves": 40, "extra_trees": True, "min_data_in_leaf": 3, "lambda_l2": 2}
    suits = [
        (Entry("linear", Ridge()), width <= WIDE),
        (Entry("splines", SplineRidge(), unskew=True), rows <= LARGE and width <= WIDE),
        (Entry("kernel", KernelRidge(1000), unskew=True), rows <= SMALL),
        (Entry("focused kernel", FocusedKernelRidge(600)), rows <= SMALL),
        (Entry("extra trees", ExtraTrees()), rows <= SMALL),
        (Entry("boosting", Boosting(greedy), unskew=rows <= SMALL), True),
        (Entry("random boosting", Boosting(random), unskew=rows > SMALL), rows <= LARGE),
    ]
    return [entry for entry, suited in suits if suited]
