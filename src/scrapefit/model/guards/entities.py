"""Things that recur on many rows, such as the firms of a panel. A model may score well by merely recognising them."""

from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from scrapefit.model.arrays import Array
from scrapefit.model.column_kinds import as_floats, kind_of
from scrapefit.model.dtypes import is_worded
from scrapefit.model.guards.duplicates import codes_of
from scrapefit.model.guards.residuals import group_means, residuals, terms_of

FEWEST_ENTITIES = 8
FEWEST_ROWS_EACH = 4
MOST_PAIRED = 6
# The share of the target's variation that an entity must account for, beyond the other columns, to matter.
TELLING_SHARE = 0.2


def panel_key(columns: pd.DataFrame, times: Array, outcomes: Array) -> list[str]:
    """The column, or two, whose values recur over time yet hardly ever twice at one time. Without one, nothing."""
    names = [name for name, column in columns.items() if _can_name_things(column)]
    keys = [[name] for name in names if _once_at_each_time(codes_of(columns[name]), times)]
    if not keys:
        pairs = combinations(names[:MOST_PAIRED], 2)
        keys = [list(pair) for pair in pairs if _once_at_each_time(entity_codes(columns[list(pair)]), times)]
    # A rank is also once in each table, but it says less about the target than a name does.
    return max(keys, key=lambda key: _share_explained(outcomes, entity_codes(columns[key])), default=[])


def telling_entity(columns: pd.DataFrame, features: list[str], outcomes: Array) -> str | None:
    """The column of many recurring names that says most about the target, if it says much that the features do not."""
    shares, terms = {}, cache(lambda name: terms_of(columns[name]))
    for name, column in columns.items():
        is_name = is_worded(column) or name not in features
        if is_name and _can_name_things(column) and _are_many_and_recur(codes := codes_of(column)):
            left = residuals(outcomes, (terms(other) for other in features if other != name))
            shares[name] = _share_explained(left, codes) * left.var(axis=0).sum() / (outcomes.var(axis=0).sum() or 1)
    return max((name for name in shares if shares[name] >= TELLING_SHARE), key=lambda name: shares[name], default=None)


def entity_codes(key: pd.DataFrame) -> Array:
    """A number for each entity, and -1 where the row names none."""
    codes = key.groupby(list(key), sort=False, observed=True).ngroup()
    return codes.fillna(-1).to_numpy(dtype=int)


def _can_name_things(column: pd.Series) -> bool:
    kind = kind_of(column)
    if kind == "date" or (kind == "number" and np.nansum(as_floats(column) % 1)):
        return False
    return 2 <= column.nunique() <= 0.6 * column.count()


def _are_many_and_recur(codes: Array) -> bool:
    """Many, so that two rows seldom share one: a language that half of the rows are in is a category."""
    counts = np.bincount(codes[codes >= 0])
    return counts.mean() >= FEWEST_ROWS_EACH and _pairs(counts) * FEWEST_ENTITIES <= _pairs([counts.sum()])


def _once_at_each_time(codes: Array, times: Array) -> bool:
    rows = pd.DataFrame({"entity": codes, "time": times})[codes >= 0]
    if len(rows) < len(codes) / 2:
        return False
    by_chance = _pairs(rows["time"].value_counts()) * _pairs(rows["entity"].value_counts()) / (_pairs([len(rows)]) or 1)
    return by_chance >= 5 and _pairs(rows.value_counts()) <= by_chance / 10


def _pairs(counts: ArrayLike) -> float:
    """How many pairs of rows share a value, given how many rows have each."""
    sizes = np.asarray(counts, dtype=float)
    return float((sizes * (sizes - 1) / 2).sum())


def _share_explained(values: Array, codes: Array) -> float:
    """The share of the variation that lies between entities, less what chance would put there."""
    spare = len(codes) - len(np.unique(codes))
    if not spare or not values.var(axis=0).any():
        return 0.0
    within = ((values - group_means(values, codes)) ** 2).sum() / spare
    return float(1 - within / values.var(axis=0, ddof=1).sum())
