"""What an unfamiliar gap costs, found by opening the same gap in a sample of the training rows."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from scrapefit.model.arrays import Array
from scrapefit.model.predictions import Predictions
from scrapefit.model.uncertainty.gaps import Gap, Gaps, with_gaps
from scrapefit.model.uncertainty.margins import Margins

Pattern = tuple[Gap, ...]

PATTERNS_AT_ONCE = 50
MOST_REMEMBERED = 500
LEAST_SHARE = 1e-4


@dataclass(frozen=True)
class Softening:
    """Turns the shares for rows with a gap into the average of those that the whole rows would get."""

    sharpness: float
    offsets: Array

    @classmethod
    def fit(cls, with_gap: Array, whole: Array) -> Self:
        scores = _scores(with_gap)

        def loss(settings: Array) -> tuple[float, Array]:
            log_shares = log_softmax(settings[0] * scores + settings[1:], axis=1)
            excess = np.exp(log_shares) - whole
            return -(whole * log_shares).sum(), np.array([(excess * scores).sum(), *excess.sum(axis=0)])

        offsets = np.zeros(whole.shape[1])
        bounds = [(0, 1), *((-20, 20) for _ in offsets)]
        best = minimize(loss, np.array([1.0, *offsets]), jac=True, method="L-BFGS-B", bounds=bounds).x
        return cls(sharpness=best[0], offsets=best[1:])

    def apply(self, shares: Array) -> Array:
        return softmax(self.sharpness * _scores(shares) + self.offsets, axis=1)


class Trials:
    def __init__(self, predict: Callable[[pd.DataFrame], Predictions], rows: pd.DataFrame, gaps: Gaps) -> None:
        """`gaps` are those that the rows have already."""
        self._predict = predict
        self._rows = rows
        self._gaps = gaps
        self._remembered: dict[Pattern, Predictions] = {}

    def softenings(self, patterns: Iterable[Pattern]) -> Iterator[Softening]:
        for with_gap in self._outcomes(list(patterns)):
            assert with_gap.shares is not None and self._whole.shares is not None
            yield Softening.fit(with_gap.shares, self._whole.shares)

    def margins(self, patterns: Iterable[Pattern], errors: Array) -> Iterator[Margins]:
        """`errors` are the rows' errors in validation. A gap adds to each as much as it moves the prediction."""
        for with_gap in self._outcomes(list(patterns)):
            moves = self._whole.values - with_gap.values
            # The model knows these rows partly by heart, and forgets with the gap. A new row has nothing to lose there.
            forgotten = errors * (moves @ errors) / (errors @ errors or 1)
            yield Margins.calibrate(with_gap.values, errors + moves - forgotten, self._gaps)

    @cached_property
    def _whole(self) -> Predictions:
        return self._predict(self._rows)

    def _outcomes(self, patterns: list[Pattern]) -> Iterator[Predictions]:
        """The predictions under each pattern. A call to the model is dear, so one serves several."""
        size = len(self._rows)
        for start in range(0, len(patterns), PATTERNS_AT_ONCE):
            batch = patterns[start : start + PATTERNS_AT_ONCE]
            outcomes = {pattern: self._remembered[pattern] for pattern in batch if pattern in self._remembered}
            if untried := [pattern for pattern in batch if pattern not in outcomes]:
                predicted = self._predict(pd.concat([with_gaps(self._rows, pattern) for pattern in untried]))
                for turn, pattern in enumerate(untried):
                    outcomes[pattern] = predicted.take(slice(turn * size, (turn + 1) * size))
            if len(self._remembered) < MOST_REMEMBERED:
                self._remembered.update(outcomes)
            yield from (outcomes[pattern] for pattern in batch)


def _scores(shares: Array) -> Array:
    return np.log(shares.clip(LEAST_SHARE))
