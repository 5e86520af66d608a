"""Which rows are the same record, scraped more than once."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from scrapefit.model.arrays import Array
from scrapefit.model.findings import Finding, finding, quoted
from scrapefit.model.guards.identifiers import MOST_REPEATS

# Rows that differ in one column are one record only if each has less chance than this of such a twin.
NEAR_MATCH_CHANCE = 1e-3
# Fewer repeats than this share are kept together too, but not reported.
REPORTED_SHARE = 0.02


def connected_groups(size: int, labellings: Iterable[Array]) -> Array:
    """Number the groups that form when rows are tied by any label they share. A negative label ties nothing."""
    ties = [np.empty((2, 0), dtype=int)]
    for labels in labellings:
        rows = np.flatnonzero(labels >= 0)
        _, first, group = np.unique(labels[rows], return_index=True, return_inverse=True)
        ties.append(np.stack([rows, rows[first[group]]]))
    edges = np.hstack(ties)
    graph = coo_array((np.ones(edges.shape[1], bool), tuple(edges)), (size, size))
    return connected_components(graph, directed=False)[1]


def codes_of(column: pd.Series) -> Array:
    """A number for each distinct value, and -1 for a missing one."""
    return column.factorize()[0]


def find_records(content: pd.DataFrame, keys: pd.DataFrame) -> tuple[Array, list[Finding]]:
    """Number the records: rows tie if they share a key, or if their content is too alike for chance."""
    twins = _Twins(content)
    exact, near = twins.exact(), {name: _repeats(twins.but_for(name)) for name in content}
    changing = max(near, key=lambda name: near[name])
    ties: dict[tuple[str, ...], tuple[Array, str]] = {}
    # Where near twins differ now in one column and now in another, the table is simply dense with similar rows.
    if near[changing] > 0.8 * sum(near.values()):
        ties[(changing,)] = twins.but_for(changing), f"repeat another row in all but '{changing}'"
        del near[changing]
    if _repeats(exact) > 2 * sum(near.values()):
        ties[()] = exact, "repeat another row"
    keyed = {name: codes for name, column in keys.items() if _repeats(codes := codes_of(column))}
    alike = connected_groups(len(content), [exact, *(labels for labels, _ in ties.values())])
    records = connected_groups(len(content), [alike, *keyed.values()])
    if _repeats(records) > _repeats(alike):
        ties[tuple(keyed)] = (
            connected_groups(len(content), keyed.values()),
            f"repeat the {quoted(list(keyed))} of another row",
        )
    findings = [
        finding(
            "duplicates",
            f"{count:,} of the {len(content):,} rows {how}. Each was kept on the same side of every split as its "
            "twin, so that the scores are not flattered.",
            *columns,
        )
        for columns, (labels, how) in ties.items()
        if (count := _repeats(labels)) >= max(2, REPORTED_SHARE * len(content))
    ]
    return records, findings


def _repeats(labels: Array) -> int:
    tied = labels[labels >= 0]
    return len(tied) - len(pd.unique(tied))


class _Twins:
    """Labels for matching rows. In a table of a few coarse columns different things match, and they get none."""

    def __init__(self, content: pd.DataFrame) -> None:
        self._codes = {name: (codes_of(column) + 1).astype(np.uint32) for name, column in content.items()}
        salts = np.random.default_rng(0).integers(1, 2**63, len(self._codes), dtype=np.uint64)
        self._salts = dict(zip(self._codes, salts, strict=True))
        self._whole = sum(map(self._digest, self._codes), np.zeros(len(content), np.uint64))
        self._same = pd.factorize(self._whole)[0]
        _, self._distinct, self._copies = np.unique(self._same, return_index=True, return_counts=True)
        self._varied = {name for name, codes in self._codes.items() if codes.max() >= len(self._distinct) / 5}
        # The logarithm of how many twins each row would have if the columns were unrelated.
        self._log_twins = np.log(len(self._distinct)) + sum(map(self._log_share, self._codes))

    def exact(self) -> Array:
        named = any(codes.max() >= max(0.95 * len(self._distinct), 8) for codes in self._codes.values())
        unlikely = named | (self._log_twins < np.log(max(0.01, (self._copies > 1).mean() / 4)))
        return np.where(unlikely & (np.median(self._copies) <= MOST_REPEATS), self._same, -1)

    def but_for(self, name: str) -> Array:
        """Labels for the distinct rows that match in every other column, one of which must have many values."""
        labels = np.full(len(self._whole), -1)
        rest = pd.factorize((self._whole - self._digest(name))[self._distinct])[0]
        if any(other != name for other in self._varied) and rest.max() + 1 < len(rest):
            unlikely = (self._log_twins - self._log_share(name))[self._distinct] < np.log(NEAR_MATCH_CHANCE)
            labels[self._distinct[unlikely]] = rest[unlikely]
        return labels

    def _digest(self, name: str) -> Array:
        return pd.util.hash_array(self._codes[name] + self._salts[name])

    def _log_share(self, name: str) -> Array:
        """How common each row's value is. A gap is no evidence."""
        codes = self._codes[name]
        return np.log(np.where(codes, np.bincount(codes[self._distinct])[codes] / len(self._distinct), 1))
