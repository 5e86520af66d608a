"""Cells that tell the model nothing: blanks, and categories that it has never seen."""

from collections import defaultdict
from collections.abc import Collection
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from scrapefit.model.arrays import Array
from scrapefit.model.column_kinds import as_floats, as_text, kind_of
from scrapefit.model.dtypes import is_worded

# With this many examples of a gap, the model has learnt what it means and validation has shown what it costs.
FAMILIAR_ROWS = 20
# Where more of the values than this are new, as in a title, a new one is no news.
FREE_TEXT_SHARE = 0.5
NO_SUCH_LEVEL = "\ufffd"


class Gap(NamedTuple):
    column: str
    kind: Literal["blank", "unseen"]


# For each gap, a mask of the rows that have it.
Gaps = dict[Gap, Array]


class GapFinder:
    def __init__(self, train: pd.DataFrame, folds: Array, codes: Collection[str]) -> None:
        """`train` holds the features, and `codes` names those numbers among them that are read as categories."""
        self.levels: dict[str, pd.Index] = {}
        self.in_training = _blanks(train)
        for name, column in train.items():
            if is_worded(column) or name in codes:
                self._learn_levels(column, folds)
        self.familiar = {gap for gap, rows in self.in_training.items() if rows.sum() >= FAMILIAR_ROWS}

    def find(self, rows: pd.DataFrame) -> Gaps:
        return _blanks(rows) | self.find_unseen(rows)

    def find_unseen(self, rows: pd.DataFrame) -> Gaps:
        gaps = {}
        for name, levels in self.levels.items():
            positions, texts = _distinct(rows[name])
            unseen = np.array([bool(text) and text not in levels for text in texts.tolist()], bool)[positions]
            if unseen.any():
                gaps[Gap(name, "unseen")] = unseen
        return gaps

    def unfamiliar_patterns(self, gaps: Gaps) -> dict[tuple[Gap, ...], list[int]]:
        """Each combination of gaps that training did not prepare the model for, with the rows that have it."""
        by_row = gaps_by_row({gap: rows for gap, rows in gaps.items() if gap not in self.familiar})
        patterns = defaultdict(list)
        for row, pattern in by_row.items():
            patterns[tuple(pattern)].append(row)
        return patterns

    def _learn_levels(self, column: pd.Series, folds: Array) -> None:
        positions, texts = _distinct(column)
        # To validation, a level was new if no other fold had it.
        spread = pd.Series(folds).groupby(positions).transform("nunique").to_numpy()
        known = (texts != "").to_numpy()[positions]
        was_new = known & (spread == 1)
        is_free_text = kind_of(column) == "text" and texts.size > FREE_TEXT_SHARE * known.sum()
        if not is_free_text:
            self.levels[column.name] = pd.Index(texts)
            self.in_training[Gap(column.name, "unseen")] = was_new


def gaps_by_row(gaps: Gaps) -> dict[int, list[Gap]]:
    by_row = defaultdict(list)
    for gap in gaps:
        for row in np.flatnonzero(gaps[gap]).tolist():
            by_row[row].append(gap)
    return by_row


def with_gaps(rows: pd.DataFrame, pattern: tuple[Gap, ...]) -> pd.DataFrame:
    """The rows, as if each had these gaps."""
    changed = rows.copy(deep=False)
    for gap in pattern:
        column = rows[gap.column]
        if kind_of(column) == "date":
            changed[gap.column] = column.mask(np.ones(len(rows), bool))
        elif kind_of(column) == "number":
            # Half way between two codes is a code that no row has.
            changed[gap.column] = np.nan if gap.kind == "blank" else np.floor(column.median()) + 0.5
        else:
            changed[gap.column] = pd.Series(None if gap.kind == "blank" else NO_SUCH_LEVEL, rows.index, "str")
    return changed


def _blanks(rows: pd.DataFrame) -> Gaps:
    masks = {Gap(name, "blank"): _is_blank(column) for name, column in rows.items()}
    return {gap: mask for gap, mask in masks.items() if mask.any()}


def _is_blank(column: pd.Series) -> Array:
    if not is_worded(column):
        return np.isnan(as_floats(column))
    return (column.isna() | (column == "")).to_numpy(dtype=bool)


def _distinct(column: pd.Series) -> tuple[Array, pd.Series]:
    """Each row's position among the distinct values, and those as text."""
    positions, values = column.factorize(use_na_sentinel=False)
    return positions, as_text(pd.Series(values))
