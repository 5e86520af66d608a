"""The same rows, laid out as each family of models learns from them best."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy.stats import skew
from sklearn.base import BaseEstimator
from sklearn.preprocessing import TargetEncoder

from scrapefit.model.arrays import Array
from scrapefit.model.evaluation.folds import fold_pairs
from scrapefit.model.features.design import Design
from scrapefit.model.features.encoding import UNSEEN, Blocks
from scrapefit.model.stored_names import stored_as

TEXT_AXES_FOR_TREES = 16
MANY_LEVELS = 5


@dataclass(frozen=True)
class Views:
    plain: Array
    """The design matrix."""
    smooth: Array
    """The design matrix, with long tails drawn in."""
    trees: Array
    """Numbers with their gaps, category codes, the target's mean for each level, tags and a little text."""
    numbers: int
    """How many leading columns of each view are the frame's numbers."""
    text: int
    """How many closing columns of `plain` and `smooth` are text."""


@stored_as("viewer")
class Viewer(BaseEstimator):
    def fit_transform(self, blocks: Blocks, y: Array, folds: Array, classes: int) -> Views:
        """A training row's level means come from the other folds, so they never hold its own target."""
        self._fit_tails(blocks.numbers[:: 1 + len(blocks) // 20_000])
        self.plain_ = Design().fit(blocks)
        self.smooth_ = Design().fit(self._drawn_in(blocks))
        self.gapless_ = ~np.isnan(blocks.numbers).any(axis=0)
        outputs = np.eye(classes, dtype=bool)[y] if classes else y[:, None]
        self.stand_ins_ = np.array([_most_average_level(codes, outputs) for codes in blocks.codes.T], dtype=int)
        self.wide_ = np.flatnonzero(blocks.codes.max(axis=0) >= MANY_LEVELS) if classes <= 10 else np.array([], int)
        self.means_ = None
        if not self.wide_.size:
            return self._views(blocks, [])
        target_type = "continuous" if classes <= 2 else "multiclass"
        self.means_ = TargetEncoder(target_type=target_type, cv=fold_pairs(folds))
        means = self.means_.fit_transform(blocks.codes[:, self.wide_], y)
        self.means_.set_params(cv=5)  # The row numbers of the folds need not be saved with the model.
        return self._views(blocks, [means])

    def transform(self, blocks: Blocks) -> Views:
        return self._views(blocks, [self.means_.transform(blocks.codes[:, self.wide_])] if self.means_ else [])

    def _views(self, blocks: Blocks, means: list[Array]) -> Views:
        # Trees that never met a gap or an unseen level would take it for the least value, or the commonest level.
        numbers = np.where(np.isnan(blocks.numbers) & self.gapless_, self.plain_.medians_, blocks.numbers)
        codes = np.where(blocks.codes == UNSEEN, self.stand_ins_, blocks.codes)
        texts = [text[:, :TEXT_AXES_FOR_TREES] for text in blocks.texts]
        return Views(
            plain=self.plain_.transform(blocks, np.float32),
            smooth=self.smooth_.transform(self._drawn_in(blocks), np.float32).clip(-5, 5),
            trees=np.hstack([numbers - self.floors_, codes, *means, blocks.tags, *texts], dtype=np.float32),
            numbers=blocks.numbers.shape[1],
            text=sum(text.shape[1] for text in blocks.texts),
        )

    def _fit_tails(self, numbers: Array) -> Self:
        """Find the columns with a long right tail, and the scale at which to take their logarithm."""
        self.floors_, self.scales_ = np.zeros((2, numbers.shape[1]))
        for position, column in enumerate(numbers.T):
            known = column[~np.isnan(column)]
            if len(np.unique(known)) > 2:
                self.floors_[position] = floor = known.min()
                if skew(known - floor) > 1:
                    self.scales_[position] = np.quantile(known[known > floor] - floor, 0.25)
        return self

    def _drawn_in(self, blocks: Blocks) -> Blocks:
        numbers, tailed = blocks.numbers.copy(), self.scales_ > 0
        numbers[:, tailed] = np.arcsinh((numbers[:, tailed] - self.floors_[tailed]) / self.scales_[tailed])
        return replace(blocks, numbers=numbers)


def _most_average_level(codes: Array, outputs: Array) -> int:
    """The level that stands in for an unseen one, unless training had levels too rare to name."""
    if (codes == UNSEEN).any():
        return UNSEEN
    means = pd.DataFrame(outputs).groupby(codes).mean()
    return int(((means - outputs.mean(axis=0)) ** 2).sum(axis=1).idxmin())
