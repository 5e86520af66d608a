"""Which rows train and which test, so that the test rows are as new as new data will be."""

from dataclasses import dataclass
from math import ceil

import numpy as np
import pandas as pd

from scrapefit.errors import ModelError
from scrapefit.job.model import ModelSettings
from scrapefit.model.arrays import Array
from scrapefit.model.columns import as_floats, kind_of
from scrapefit.model.findings import Finding, finding
from scrapefit.model.folds import make_folds
from scrapefit.model.records import codes_of, join
from scrapefit.phrases import counted

FEWEST_GROUPS = 3
FEWEST_PARENTS = 4


@dataclass(frozen=True)
class Split:
    train: Array
    test: Array
    folds: Array
    """A validation fold for each training row."""
    groups: Array
    """For every row, the group that it may not be parted from."""
    findings: list[Finding]


def split_rows(
    frame: pd.DataFrame, records: Array, strata: Array, settings: ModelSettings, given: Array | None
) -> Split:
    """`strata` are class numbers, or zeros. `given` marks the rows of a test frame that the caller brought."""
    findings = []
    chosen = [codes_of(frame[settings.split_by])] if settings.split_by else []
    inseparable = join(len(frame), [records, *chosen])
    parents, noted = _parents(frame, strata)
    groups = join(len(frame), [inseparable, parents])
    times = _times(frame[settings.split_time]) if settings.split_time else None
    if given is not None:
        test = given
        train = ~test & ~np.isin(inseparable, inseparable[test])
    elif times is not None and settings.test:
        train = ~_latest(times, settings.test)
        test = ~train & ~np.isin(inseparable, inseparable[train])
        if not test.any():
            raise ModelError(
                f"Each of the latest rows by {settings.split_time!r} belongs with an earlier one, so none can test "
                "the model. Use only one of `split_by` and `split_time`, or gather newer rows."
            )
    else:
        test = _draw(groups, strata, settings.test, settings.seed)
        train = ~test
        findings += noted
    if straddling := int((~train & ~test).sum()):
        message = f"Left out {counted(straddling)} whose record or group is on the other side of the split."
        findings.append(finding("duplicates", message))
    if (count := len(np.unique(groups[train]))) < FEWEST_GROUPS:
        what = f"group of {settings.split_by!r}" if settings.split_by else "distinct row"
        raise ModelError(
            f"Too few rows to train on: {counted(count, what)}, where at least {FEWEST_GROUPS} are needed. "
            "Gather more, or lower `test`."
        )
    folds = make_folds(groups[train], strata[train], settings.seed, None if times is None else times[train])
    return Split(np.flatnonzero(train), np.flatnonzero(test), folds, groups, findings)


def _parents(frame: pd.DataFrame, strata: Array) -> tuple[Array, list[Finding]]:
    """Label the children of each parent, unless holding out whole parents would leave too little to learn from."""
    unrelated = np.full(len(frame), -1)
    parents = codes_of(frame["_parent"]) if "_parent" in frame else unrelated
    count = parents.max() + 1
    if count <= 1 or count == (parents >= 0).sum():
        return unrelated, []
    if count < FEWEST_PARENTS or pd.Series(parents).groupby(strata).nunique().max() == 1:
        message = (
            f"The rows come from only {count} parent pages, too few to hold some out. "
            "The scores hold for more rows of these pages, and may not for other pages."
        )
        return unrelated, [finding("groups", message, "_parent")]
    message = (
        f"The rows are children of {count:,} parent rows, and siblings resemble each other. "
        "Each family was kept on one side of every split, so the scores hold for new parents."
    )
    return parents, [finding("groups", message, "_parent")]


def _draw(groups: Array, strata: Array, share: float, seed: int) -> Array:
    """Mark whole groups at random until they hold `share` of the rows, evenly over the strata."""
    if not share:
        return np.zeros(len(groups), bool)
    _, first, sizes = np.unique(groups, return_index=True, return_counts=True)
    deck = pd.DataFrame({"stratum": strata[first], "size": sizes}).sample(frac=1, random_state=seed)
    within = deck.groupby("stratum")["size"]
    deck["depth"] = (within.cumsum() - deck["size"] / 2) / within.transform("sum")
    # The last group of each stratum always trains, so every class can be learnt.
    deck = deck[deck.duplicated("stratum", keep="last")].sort_values("depth", kind="stable")
    wanted = deck["size"].cumsum() - deck["size"] / 2 < _rows(share, len(groups))
    wanted.iloc[:1] = True
    return np.isin(groups, deck.index[wanted])


def _times(column: pd.Series) -> Array:
    """The order of the rows in time. Text such as `2019-20` will do if it starts with the year."""
    if kind_of(column) in ("number", "date"):
        return np.nan_to_num(as_floats(column), nan=-np.inf)
    if not column.dropna().astype("str").str.match(r"\d{4}(?:\D+\d\d?)*\D*$").all():
        raise ModelError(
            f"`split_time` needs dates or numbers, but {column.name!r} is text. Set its type under `types`."
        )
    return column.astype("str").str.replace(r"\b(\d)\b", r"0\1", regex=True).factorize(sort=True)[0]


def _latest(times: Array, share: float) -> Array:
    """Mark the latest rows, cutting between two moments as near to `share` as can be."""
    moments, counts = np.unique(times, return_counts=True)
    if len(moments) < 2:
        raise ModelError("`split_time` has the same value in every row, so no rows are the latest. Remove the key.")
    later = len(times) - np.cumsum(counts)[:-1]
    return times > moments[np.abs(later - _rows(share, len(times))).argmin()]


def _rows(share: float, total: int) -> int:
    return ceil(round(share * total, 6))
