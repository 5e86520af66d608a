"""Two or three columns that give the target away together, as price per m² does beside area."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, product
from typing import NamedTuple

import numpy as np
import pandas as pd

from scrapefit.model.arrays import Array
from scrapefit.model.guards.identifiers import words_of
from scrapefit.model.guards.leaks import FEWEST_ROWS, correlation, ranges_touch, tells_class
from scrapefit.model.guards.quotes import ROWS_READ, last_digits
from scrapefit.model.target import Target

Formula = Callable[..., Array]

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
MOST_TERMS, TERMS_FOR_TRIPLES = 500, 10
ROWS_SCREENED, ROWS_CHECKED = 15, 500


class Term(NamedTuple):
    column: str
    values: Array
    unit: str = ""
    """Of a figure that stands in a text."""


@dataclass(frozen=True)
class FormulaLeak:
    culprits: tuple[str, ...]
    """The columns to leave out."""
    columns: tuple[str, ...]


def find_formula(terms: list[Term], y: Array, target: Target) -> FormulaLeak | None:
    if len(terms) < 2 or len(y) < FEWEST_ROWS or np.ptp(y) == 0:
        return None
    if len(terms) > MOST_TERMS:  # The search takes their square.
        strength = np.nan_to_num([abs(correlation(term.values, y.astype(float))) for term in terms])
        terms = [terms[position] for position in np.sort(np.argsort(-strength)[:MOST_TERMS])]
    with np.errstate(all="ignore"):
        if target.labels:
            for a, b in _likely_pairs(terms, y == np.bincount(y).argmax()):
                if _is_contest(a.values - b.values, y):
                    return FormulaLeak(culprits=(a.column, b.column), columns=(a.column, b.column))
            return None
        for used, formula, scaled in chain(_pair_formulas(terms, y), _triple_formulas(terms, y)):
            if _gives(formula, [term.values for term in used], y, scaled=scaled):
                in_order = [term for term in terms if any(term is other for other in used)]
                culprit = max(reversed(in_order), key=lambda term: _looks_computed(term, target.name))
                columns = tuple(dict.fromkeys(term.column for term in in_order))
                return FormulaLeak(culprits=(culprit.column,), columns=columns)
    return None


class Candidate(NamedTuple):
    terms: tuple[Term, ...]
    formula: Formula
    scaled: bool
    """Whether it may be out by a constant factor."""


def _pair_formulas(terms: list[Term], y: Array) -> Iterator[Candidate]:
    for a, b in _likely_pairs(terms, y):
        for pair, formula in product([(a, b), (b, a)], [*SUMS, *PRODUCTS]):
            yield Candidate(pair, formula, scaled=formula in PRODUCTS)


def _likely_pairs(terms: list[Term], y: Array) -> Iterator[tuple[Term, Term]]:
    """The pairs that best explain the target in a linear fit, on any of the scales."""
    seen = set()
    for r in _correlations(terms, y):
        between, with_y = r[:-1, :-1], r[:-1, -1:]
        explained = (with_y**2 + with_y.T**2 - 2 * with_y * with_y.T * between) / (1 - between**2 + 1e-12)
        best = np.argsort(-np.triu(np.nan_to_num(explained), 1), axis=None)[:PAIRS_TRIED]
        for a, b in zip(*np.unravel_index(best, explained.shape), strict=True):
            if a < b and (a, b) not in seen:
                seen.add((a, b))
                yield terms[a], terms[b]


def _correlations(terms: list[Term], y: Array) -> Iterator[Array]:
    """Of the terms and, last, the target: as they are, as logarithms, and as ranks."""
    table = pd.DataFrame(np.column_stack([*(term.values[:ROWS_READ] for term in terms), y[:ROWS_READ]]))
    for scale in (table, np.log(table.abs().where(table != 0)), table.rank()):
        yield np.nan_to_num(np.corrcoef(scale.fillna(scale.median()), rowvar=False))


def _triple_formulas(terms: list[Term], y: Array) -> Iterator[Candidate]:
    """Those of the form `outer(inner(a, b), c)`, or `outer(c, inner(a, b))`, that come near on a few rows."""
    terms = _likely_terms(terms, y)
    values = np.array([term.values for term in terms])
    rows = np.argsort(np.isnan(values).sum(axis=0) + (y == 0) * len(terms), kind="stable")[:ROWS_SCREENED]
    values, y = values[:, rows], y[rows]
    a, b, c = values[:, None, None], values[None, :, None], values[None, None, :]
    for inner, outer, inner_first in product([*SUMS, *PRODUCTS], [*SUMS, np.multiply, np.divide], [True, False]):
        formula = partial(_nested, inner, outer, inner_first)
        ratios = formula(a, b, c) / y
        if outer in PRODUCTS:
            ratios /= np.median(ratios, axis=-1, keepdims=True)
        for positions in np.argwhere((np.abs(ratios - 1) < 0.03).mean(axis=-1) >= 0.8):
            if len(set(positions)) == 3:
                yield Candidate(tuple(terms[position] for position in positions), formula, scaled=outer in PRODUCTS)


def _nested(inner: Formula, outer: Formula, inner_first: bool, a: Array, b: Array, c: Array) -> Array:
    return outer(inner(a, b), c) if inner_first else outer(c, inner(a, b))


def _likely_terms(terms: list[Term], y: Array) -> list[Term]:
    """Those that say most about the target, given the ones chosen before, on each scale in turn."""
    if len(terms) <= TERMS_FOR_TRIPLES:
        return terms
    orders = [list(_forward_selection(r)) for r in _correlations(terms, y)]
    chosen = dict.fromkeys(position for turn in zip(*orders, strict=True) for position in turn)
    return [terms[position] for position in list(chosen)[:TERMS_FOR_TRIPLES]]


def _forward_selection(r: Array) -> Iterator[int]:
    for _ in range(TERMS_FOR_TRIPLES):
        best = int(np.argmax(r[:-1, -1] ** 2 / (np.diag(r)[:-1] + 1e-9)))
        yield best
        r = r - np.outer(r[best], r[best]) / (r[best, best] + 1e-12)


def _is_contest(lead: Array, y: Array) -> bool:
    """Whether the class only says which of two numbers is the larger, as a winner does of two scores."""
    lead, y = lead[~np.isnan(lead)], y[~np.isnan(lead)]
    return len(y) >= FEWEST_ROWS and tells_class(np.sign(lead), y) and ranges_touch(np.sign(lead), lead)


def _gives(formula: Formula, columns: list[Array], y: Array, *, scaled: bool) -> bool:
    """Whether the formula gives nearly every target, to within the rounding of all the columns."""
    rows = np.flatnonzero(~np.isnan(columns).any(axis=0))[:ROWS_CHECKED]
    columns, y = [column[rows] for column in columns], y[rows]
    raw = formula(*columns)
    ratios = (y / raw)[np.isfinite(y / raw) & (y != 0)]
    if len(y) < FEWEST_ROWS or len(np.unique(y)) < 5 or not ratios.size:
        return False
    factor = np.median(ratios) if scaled else 1
    error, spread = np.abs(raw * factor - y), np.abs(y - np.median(y)).mean()
    if not np.median(error) < 0.03 * spread:
        return False
    rounding = np.full(len(y), _step(y) / 2)
    for position, column in enumerate(columns):
        nudged = [*columns[:position], column + _step(column) / 2, *columns[position + 1 :]]
        rounding += np.abs((formula(*nudged) - raw) * factor)
    allowed = np.minimum(rounding + 0.002 * np.abs(y), 0.1 * spread + 0.01 * np.abs(y))
    return bool((error <= allowed).mean() >= 0.93)


def _step(values: Array) -> float:
    """The power of ten that the values are rounded to."""
    return float(last_digits(values, within=1e-9).min(initial=1e6))


def _looks_computed(term: Term, target: str) -> tuple[bool, float]:
    """The one that is made from the target tends to be named as a ratio, or to have more decimals."""
    name = f"{term.column} {term.unit}"
    named = bool(words_of(name) & (RATIO_WORDS | words_of(target))) or any(mark in name for mark in "/%당")
    return named, -_step(term.values[~np.isnan(term.values)])
