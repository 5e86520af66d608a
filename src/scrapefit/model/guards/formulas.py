"""Pairs of columns that give the target away together, as price per m² does beside area."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from scrapefit.model.arrays import Array
from scrapefit.model.column_kinds import as_floats, kind_of
from scrapefit.model.guards.identifiers import words_of
from scrapefit.model.guards.leaks import FEWEST_ROWS, ranges_touch, tells_class
from scrapefit.model.target import Target

Formula = Callable[[Array, Array], Array]

SUMS: list[Formula] = [np.add, np.subtract]
# These may be out by a constant factor, as when the units differ.
PRODUCTS: list[Formula] = [
    np.multiply,
    np.divide,
    lambda a, b: a * b**2,
    lambda a, b: a / b**2,
    *(lambda a, b, whole=whole: a * (whole + b) for whole in (1, -1, 100, -100)),
    *(lambda a, b, whole=whole: a / (whole + b) for whole in (1, -1, 100, -100)),
    lambda a, b: a / b - 1,
]
RATIO_WORDS = {"per", "ratio", "rate", "unit", "pct", "percent", "discount", "average", "avg", "단가", "평당", "비율"}
PAIRS_TRIED = 12


@dataclass(frozen=True)
class PairLeak:
    culprits: tuple[str, ...]
    """The columns to leave out."""
    pair: tuple[str, str]


def find_pair_leak(features: pd.DataFrame, y: Array, target: Target) -> PairLeak | None:
    numbers = {name: as_floats(column) for name, column in features.items() if kind_of(column) in ("number", "date")}
    if len(numbers) < 2 or len(y) < FEWEST_ROWS or np.ptp(y) == 0:
        return None
    with np.errstate(all="ignore"):
        for a, b in _likely_pairs(numbers, y if target.task == "regression" else y == np.bincount(y).argmax()):
            if target.task == "classification":
                if _is_contest(numbers[a] - numbers[b], y):
                    return PairLeak((a, b), (a, b))
            elif _has_formula(numbers[a], numbers[b], y) or _has_formula(numbers[b], numbers[a], y):
                culprit = max(b, a, key=lambda name: _looks_computed(name, numbers[name], target.name))
                return PairLeak((culprit,), (a, b))
    return None


def _likely_pairs(numbers: dict[str, Array], y: Array) -> Iterator[tuple[str, str]]:
    """The pairs that best explain the target in a linear fit, of the values or of their logarithms."""
    table = pd.DataFrame(np.column_stack([*numbers.values(), y])[:1000])
    names, seen = list(numbers), set()
    for scale in (table, np.log(table.abs().where(table != 0)), table.rank()):
        r = np.corrcoef(scale.fillna(scale.median()), rowvar=False)
        between, with_y = r[:-1, :-1], r[:-1, -1:]
        explained = (with_y**2 + with_y.T**2 - 2 * with_y * with_y.T * between) / (1 - between**2 + 1e-12)
        best = np.argsort(-np.triu(np.nan_to_num(explained), 1), axis=None)[:PAIRS_TRIED]
        for a, b in zip(*np.unravel_index(best, explained.shape), strict=True):
            if a < b and (a, b) not in seen:
                seen.add((a, b))
                yield names[a], names[b]


def _is_contest(lead: Array, y: Array) -> bool:
    """Whether the class only says which of two numbers is the larger, as a winner does of two scores."""
    lead, y = lead[~np.isnan(lead)], y[~np.isnan(lead)]
    return len(y) >= FEWEST_ROWS and tells_class(np.sign(lead), y) and ranges_touch(np.sign(lead), lead)


def _has_formula(a: Array, b: Array, y: Array) -> bool:
    """Whether some formula gives nearly every target to within the rounding of the three columns."""
    known = ~np.isnan(a) & ~np.isnan(b)
    a, b, y = a[known][:500], b[known][:500], y[known][:500]
    if len(y) < FEWEST_ROWS or len(np.unique(y)) < 5:
        return False
    spread = np.abs(y - np.median(y)).mean()
    half_a, half_b, half_y = _step(a) / 2, _step(b) / 2, _step(y) / 2
    for formula in [*SUMS, *PRODUCTS]:
        raw = formula(a, b)
        ratios = (y / raw)[np.isfinite(y / raw) & (y != 0)]
        if not ratios.size:
            continue
        factor = np.median(ratios) if formula in PRODUCTS else 1
        error = np.abs(raw * factor - y)
        rounding = (np.abs(formula(a + half_a, b) - raw) + np.abs(formula(a, b + half_b) - raw)) * abs(factor)
        exact = error <= np.minimum(rounding + half_y + 0.002 * np.abs(y), 0.1 * spread + 0.01 * np.abs(y))
        if exact.mean() >= 0.93 and np.median(error) < 0.03 * spread:
            return True
    return False


def _step(values: Array) -> float:
    """The power of ten that the values are rounded to."""
    steps = 10.0 ** np.arange(6, -7, -1)
    return next((step for step in steps if np.allclose(np.round(values / step) * step, values, 1e-9, 0)), 0.0)


def _looks_computed(name: str, values: Array, target: str) -> tuple[bool, float]:
    """Of the two, the one made from the target tends to be named as a ratio, or to have more decimals."""
    named = bool(words_of(name) & (RATIO_WORDS | words_of(target))) or any(mark in name for mark in "/%당")
    return named, -_step(values[~np.isnan(values)])
