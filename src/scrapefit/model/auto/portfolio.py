"""Which models are tried. The choice depends only on the size of the problem."""

from dataclasses import dataclass

from scrapefit.model.auto.member import Member
from scrapefit.model.auto.ridges import KernelRidge, Ridge, SplineRidge
from scrapefit.model.auto.trees import Boosting, ExtraTrees
from scrapefit.model.folds import ONE_FOLD_ABOVE


@dataclass(frozen=True)
class Entry:
    name: str
    member: Member
    unskewed: bool
    """Whether it learns the logarithm or square root of a skewed target."""


def portfolio(rows: int, width: int) -> list[Entry]:
    leaves = 127 if rows > ONE_FOLD_ABOVE else 31
    deep = {"learning_rate": 0.06, "num_leaves": leaves, "feature_fraction": 0.6, "lambda_l2": 1}
    shallow = {
        "learning_rate": 0.1,
        "num_leaves": 5,
        "feature_fraction": 0.4,
        "bagging_fraction": 0.8,
        "bagging_freq": 1,
    }
    random = {"learning_rate": 0.1, "num_leaves": 16, "feature_fraction": 0.7, "extra_trees": True}
    entries = [(Entry("boosting", Boosting(deep), rows <= ONE_FOLD_ABOVE), True)]
    entries += [
        (Entry("linear", Ridge(), False), width <= 2000),
        (Entry("splines", SplineRidge(), True), width <= 2000 and rows <= 200_000),
        (Entry("kernel", KernelRidge(0.2), True), rows <= 10_000),
        (Entry("focused kernel", KernelRidge(0.5), False), rows <= ONE_FOLD_ABOVE),
        (Entry("extra trees", ExtraTrees(), False), rows <= 20_000),
        (Entry("shallow boosting", Boosting(shallow), True), rows <= 20_000),
        (Entry("random boosting", Boosting(random, categorical=True), False), rows <= 200_000),
    ]
    return [entry for entry, suits in entries if suits]
