"""Single columns that give the target away. A column that merely predicts it well is not a leak."""

import re

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from scrapefit.model.arrays import Array, sampled
from scrapefit.model.column_kinds import as_floats, as_text, kind_of
from scrapefit.model.guards.duplicates import codes_of
from scrapefit.model.guards.identifiers import RANK_WORDS, words_of
from scrapefit.model.guards.quotes import ROWS_READ, Quotes
from scrapefit.model.target import Target

FEWEST_ROWS = 12
TIME_WORDS = {"time", "t", "hour", "day", "week", "month", "quarter", "year", "age", "period", "step"}


def how_it_leaks(column: pd.Series, y: Array, target: Target) -> str | None:
    """How the column gives the target away, as the end of a sentence. The rows are in the table's order."""
    if len(y) < FEWEST_ROWS or len(np.unique(y)) < 2:
        return None
    if target.labels:
        return _leaks_class(column, y, target)
    return _leaks_number(column, y, target)


def quotes_target(quotes: Quotes, y: Array) -> bool:
    """Whether a text holds the target's value, or that value in another currency."""
    if len(y) < FEWEST_ROWS:
        return False
    varied = [figures for _, figures in quotes.columns() if len(np.unique(figures)) > FEWEST_ROWS]
    return quotes.hold(y) or any(abs(correlation(figures, y)) > 0.9999 for figures in varied)


def correlation(a: Array, b: Array) -> float:
    """Pearson's r over the rows that have both, or NaN if either is constant there."""
    both = ~np.isnan(a) & ~np.isnan(b)
    if both.sum() < 2 or np.ptp(a[both]) == 0 or np.ptp(b[both]) == 0:
        return np.nan
    return float(np.corrcoef(a[both], b[both])[0, 1])


def tells_class(codes: Array, y: Array) -> bool:
    """Whether knowing a row's level, from the other rows that have it, all but ends the errors of guessing."""
    pairs = pd.Series(y).groupby([codes, y]).size()
    commonest = pairs.groupby(level=0).max()
    errors = len(y) - commonest[commonest > 1].sum()
    guessing = len(y) - np.bincount(y).max()
    return bool(guessing >= 4 and errors <= 0.02 * guessing and len(commonest) <= len(y) / 5)


def _leaks_number(column: pd.Series, y: Array, target: Target) -> str | None:
    known = column.notna().to_numpy()
    column, y = column[known], y[known]
    if len(y) < FEWEST_ROWS:
        return None
    if kind_of(column) == "number":
        x, copy = as_floats(column), f"is '{target.name}' in another form"
        if _is_rank(x, y, words_of(column.name)):
            return f"is a rank in a table sorted by '{target.name}'"
        if words_of(column.name) & TIME_WORDS and not words_of(column.name) & words_of(target.name):
            return copy if abs(correlation(x, y)) > 0.99999 else None  # A steady trend is not a leak.
        if _is_copy(x, y, akin=bool(words_of(column.name) >= words_of(target.name))):
            return copy
    return f"is '{target.name}' cut into bands" if _are_bands(codes_of(column), y) else None


def _leaks_class(column: pd.Series, y: Array, target: Target) -> str | None:
    kind = kind_of(column)
    if tells_class(column.isna().to_numpy(), y):
        return f"is filled or empty according to '{target.name}'"
    if _same_partition(codes_of(column), y, kind):
        return f"is '{target.name}' in another form"
    if kind == "number":
        x = as_floats(column)
        known = ~np.isnan(x)
        if abs(correlation(x, y.astype(float))) > 0.995 and known.sum() >= FEWEST_ROWS:
            return f"is '{target.name}' in another form"
        return f"decides '{target.name}' by a threshold" if _are_bands(y[known], x[known]) else None
    if kind == "date":
        return None
    if _is_scoreline(texts := as_text(column), y):
        return f"is a score from which '{target.name}' follows"
    quotes = _quotes_label(texts, y, [str(label) for label in target.labels])
    return f"quotes the value of '{target.name}'" if quotes else None


def _is_scoreline(texts: pd.Series, y: Array) -> bool:
    """Whether the class only says which side of a text such as `2–1` is the larger."""
    sides = texts.head(2000).str.extract(r"([0-9]+) ?[-–:] ?([0-9]+)").astype(float)
    lead = (sides[0] - sides[1]).to_numpy()
    known = ~np.isnan(lead)
    return bool(known.mean() > 0.8) and tells_class(np.sign(lead[known]), y[: len(lead)][known])


def _same_partition(codes: Array, y: Array, kind: str) -> bool:
    """A finer category, such as the town within a region, is a fair feature. One level for each class is a copy."""
    return kind != "date" and len(np.unique(codes)) <= 2 * len(np.unique(y)) + 1 and tells_class(codes, y)


def _is_copy(x: Array, y: Array, akin: bool) -> bool:
    """The same values in other units, rounded, or on another scale; a few stray cells are no excuse."""
    if len(np.unique(y)) <= 2 or np.isnan(x).any():
        return abs(correlation(x, y)) > 0.9999
    if (x == y).mean() >= 0.9 and len(np.unique(y[x == y])) >= FEWEST_ROWS:
        return True
    ranks = rankdata(x), rankdata(y)
    in_order = correlation(*ranks)
    if abs(in_order) > 0.99 and abs(correlation(x, y)) > (0.998 if akin else 0.9999):
        return True
    steps = np.diff(y[np.lexsort((y, x * np.sign(in_order)))])
    return bool(len(np.unique(x)) >= 20 and abs(in_order) > 0.9 and (steps < 0).sum() <= 0.03 * len(np.unique(x)))


def _is_rank(x: Array, y: Array, words: set[str]) -> bool:
    """Down each table, of which there may be several, the column counts up and the target moves one way."""
    if np.isnan(x).any() or (x % 1).any() or words & TIME_WORDS:
        return False
    named = bool(words & RANK_WORDS)
    if named and abs(correlation(rankdata(x), rankdata(y))) > 0.9:
        return True
    down = np.diff(x) > 0
    if down.mean() < 0.6 or np.median(np.diff(x)[down]) > 2 or not (named or x.min() <= 5):
        return False
    moves = np.sign(np.diff(y)[down])
    moves = moves[moves != 0]
    return bool(len(moves) >= FEWEST_ROWS and abs(moves.mean()) >= (0.8 if named else 0.96))


def _are_bands(levels: Array, values: Array) -> bool:
    count = len(np.unique(levels))
    if count < 2 or len(np.unique(values)) < max(FEWEST_ROWS, 2 * count) or len(values) < max(30, 5 * count):
        return False
    return ranges_touch(levels, values)


def ranges_touch(levels: Array, values: Array) -> bool:
    """Whether the levels cut the values into ranges that touch. Groups that are merely far apart leave wide gaps."""
    ranges = pd.Series(values).groupby(levels).agg(["min", "max", "size"]).sort_values(["min", "max"])
    gaps = ranges["min"].to_numpy()[1:] - ranges["max"].to_numpy()[:-1]
    if (gaps < 0).any() or len(values) - ranges["size"].max() < 5:
        return False
    steps = np.diff(np.sort(values))
    edges = ranges["size"].cumsum().to_numpy()[:-1] - 1
    nearby = np.array([steps[max(edge - 8, 0) : edge + 9].sum() for edge in edges]) - gaps
    return bool((gaps <= np.maximum(nearby / 2, 1.01 * steps[steps > 1e-9].min(initial=np.inf))).mean() >= 0.5)


def _quotes_label(texts: pd.Series, y: Array, labels: list[str]) -> bool:
    """Whether nearly every text names its own class, and hardly ever another row's."""
    patterns = [re.compile(rf"(?<![a-z0-9]){re.escape(label)}(?![a-z0-9])", re.IGNORECASE) for label in labels]
    rows = sampled(len(y), ROWS_READ)
    sample = texts.iloc[rows].tolist()
    own = np.mean([bool(patterns[label].search(text)) for text, label in zip(sample, y[rows], strict=True)])
    other = np.mean([bool(patterns[label - 1].search(text)) for text, label in zip(sample, y[rows], strict=True)])
    return bool(own >= 0.95 and other < 0.5)
