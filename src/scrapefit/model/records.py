"""Which rows are the same record, scraped more than once."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from scrapefit.model.arrays import Array
from scrapefit.model.identifiers import MOST_REPEATS

# Rows that differ in one column are one record only if the whole table would hold this few such pairs by chance.
NEAR_MATCH_CHANCE = 1e-3


def join(size: int, labellings: Iterable[Array]) -> Array:
    """Number the groups that form when rows are tied by any label they share. A negative label ties nothing."""
    ties = [np.empty((2, 0), dtype=int)]
    for labels in labellings:
        rows = np.flatnonzero(labels >= 0)
        _, first, group = np.unique(labels[rows], return_index=True, return_inverse=True)
        ties.append(np.stack([rows, rows[first[group]]]))
    edges = np.hstack(ties)
    return connected_components(coo_array((np.ones(edges.shape[1], bool), tuple(edges)), (size, size)), directed=False)[
        1
    ]


def codes_of(column: pd.Series) -> Array:
    """A number for each distinct value, and -1 for a missing one."""
    return column.factorize()[0]


def find_records(content: pd.DataFrame, keys: pd.DataFrame) -> Array:
    """Number the records: rows tie if they share a key, or if their content is too alike for chance."""
    labellings = [codes_of(column) for _, column in keys.items()]
    return join(len(content), [*labellings, *_alike(content)])


def _alike(content: pd.DataFrame) -> Iterator[Array]:
    """In a table of a few coarse columns, different things look the same. Those are not duplicates."""
    codes = [(codes_of(column) + 1).astype(np.uint32) for _, column in content.items()]
    salts = np.random.default_rng(0).integers(1, 2**63, len(codes), dtype=np.uint64)

    def digest(position: int) -> Array:
        return pd.util.hash_array(codes[position] + salts[position])

    whole = sum(map(digest, range(len(codes))), np.zeros(len(content), np.uint64))
    same = pd.factorize(whole)[0]
    _, distinct, copies = np.unique(same, return_index=True, return_counts=True)

    def log_share(position: int) -> Array:
        return np.log(np.bincount(codes[position][distinct])[codes[position]] / len(distinct))

    log_twins = np.log(len(distinct)) + sum(map(log_share, range(len(codes))))
    if np.median(copies) <= MOST_REPEATS:
        named = any(column.max() >= max(0.95 * len(distinct), 8) for column in codes)
        yield np.where(named | (log_twins < np.log(max(0.01, (copies > 1).mean() / 4))), same, -1)
    for position in range(len(codes)):
        unlikely = log_twins - log_share(position) < np.log(NEAR_MATCH_CHANCE / np.sqrt(len(distinct)))
        rest = pd.Series(whole - digest(position))
        if (tied := unlikely & rest.duplicated(keep=False).to_numpy()).any():
            yield np.where(tied, codes_of(rest), -1)
