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
from scrapefit.model.features.text.embedding import Wording
from scrapefit.model.features.text.scores import TextScore
from scrapefit.model.stored_names import stored_as

MANY_LEVELS = 5
MOST_CLASSES = 10  # that each get a column of level means and of text scores
ROWS_PER_TEXT_AXIS = 700


@dataclass(frozen=True)
class Views:
    plain: Array
    """The design matrix."""
    smooth: Array
    """The design matrix, with long tails drawn in."""
    trees: Array
    """Numbers with their gaps, category codes, tags, and what each level and text says of the target."""
    numbers: int
    """How many leading columns of each view are the frame's numbers."""
    sources: Array
    """For each column of `plain` and `smooth`, a number that those from one category or text share."""
    texts: list[Wording]
    """The texts, whose axes close `plain` and `smooth`."""


@stored_as("viewer")
class Viewer(BaseEstimator):
    def fit_transform(self, blocks: Blocks, y: Array, folds: Array, classes: int) -> Views:
        """A training row's level means and text scores come from the other folds, so they never hold its own target."""
        self._fit_tails(blocks.numbers[:: 1 + len(blocks) // 20_000])
        self.plain_ = Design().fit(blocks)
        self.smooth_ = Design().fit(self._drawn_in(blocks))
        self.gapless_ = ~np.isnan(blocks.numbers).any(axis=0)
        outputs = np.eye(classes, dtype=bool)[y] if classes else y[:, None]
        self.stand_ins_ = np.array([_most_average_level(codes, outputs) for codes in blocks.codes.T], dtype=int)
        has_columns = classes <= MOST_CLASSES
        self.wide_ = np.flatnonzero(has_columns & (blocks.codes.max(axis=0) >= MANY_LEVELS))
        self.means_, learnt = None, []
        if self.wide_.size:
            self.means_ = TargetEncoder(
                target_type="continuous" if classes <= 2 else "multiclass", cv=fold_pairs(folds)
            )
            learnt.append(self.means_.fit_transform(blocks.codes[:, self.wide_], y))
            self.means_.set_params(cv=5)  # The row numbers of the folds need not be saved with the model.
        self.text_axes_ = int(np.clip(len(blocks) // ROWS_PER_TEXT_AXIS, 4, 16)) if has_columns else 16
        self.text_scores_ = []
        for text in blocks.texts if has_columns else ():
            score, out_of_fold = TextScore.cross_fit(text.axes, outputs[:, 1:] if classes == 2 else outputs, folds)
            self.text_scores_.append(score)
            learnt.append(out_of_fold)
        return self._views(blocks, learnt)

    def transform(self, blocks: Blocks) -> Views:
        learnt = [self.means_.transform(blocks.codes[:, self.wide_])] if self.means_ else []
        learnt += [score.predict(text.axes) for score, text in zip(self.text_scores_, blocks.texts, strict=False)]
        return self._views(blocks, learnt)

    def _views(self, blocks: Blocks, learnt: list[Array]) -> Views:
        # Trees that never met a gap or an unseen level would take it for the least value, or the commonest level.
        numbers = np.where(np.isnan(blocks.numbers) & self.gapless_, self.plain_.medians_, blocks.numbers)
        codes = np.where(blocks.codes == UNSEEN, self.stand_ins_, blocks.codes)
        texts = [text.axes[:, : self.text_axes_] for text in blocks.texts]
        return Views(
            plain=self.plain_.transform(blocks, np.float32),
            smooth=self.smooth_.transform(self._drawn_in(blocks), np.float32).clip(-5, 5),
            trees=np.hstack([numbers - self.floors_, codes, *learnt, blocks.tags, *texts], dtype=np.float32),
            numbers=blocks.numbers.shape[1],
            sources=self.smooth_.sources(blocks),
            texts=blocks.texts,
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
