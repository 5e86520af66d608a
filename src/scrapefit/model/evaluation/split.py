"""Which rows train and which test, so that the test rows are as new as new data will be."""

import logging
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from scrapefit.errors import ModelError
from scrapefit.job.model import ModelSettings
from scrapefit.model.arrays import Array
from scrapefit.model.column_kinds import as_floats, kind_of
from scrapefit.model.evaluation.folds import validated_rows
from scrapefit.model.evaluation.splitters import RandomSplitter, Splitter, TimeSplitter
from scrapefit.model.findings import Finding, finding
from scrapefit.model.guards.duplicates import codes_of, connected_groups
from scrapefit.phrases import counted

logger = logging.getLogger(__name__)

FEWEST_GROUPS = 3
FEWEST_PARENTS = 4


class Timeline(NamedTuple):
    column: str
    times: Array


@dataclass(frozen=True)
class Split:
    """`train` and `test` are positions. The other arrays have a value for every row."""

    train: Array
    test: Array
    folds: Array
    """The validation fold that holds the row or a duplicate of it, or -1."""
    groups: Array
    """The group that the row may not be parted from."""
    timeline: Timeline | None
    looks_forward: bool
    """Whether the folds are stretches of time, of which only the latest can be predicted from the past."""
    findings: list[Finding]

    @cached_property
    def validated(self) -> Array:
        """The rows that the validation score is of."""
        folds = self.folds[self.train]
        return self.train[np.flatnonzero(folds == 0) if self.looks_forward else validated_rows(folds)]

    def within(self, positions: Array, total: int) -> "Split":
        """The same split in a table of `total` rows, among which its own are at `positions`."""

        def spread(values: Array, filler: float) -> Array:
            whole = np.full(total, filler)
            whole[positions] = values
            return whole

        return replace(
            self,
            train=positions[self.train],
            test=positions[self.test],
            folds=spread(self.folds, -1),
            groups=spread(self.groups, -1),
            timeline=self.timeline and Timeline(self.timeline.column, spread(self.timeline.times, np.nan)),
        )


def split_rows(
    frame: pd.DataFrame, records: Array, strata: Array, settings: ModelSettings, given: Array | None
) -> Split:
    """`strata` are class numbers, or zeros. `given` marks the rows of a test frame that the caller brought."""
    named_groups = [codes_of(frame[settings.split_by])] if settings.split_by else []
    inseparable = connected_groups(len(frame), [records, *named_groups])
    parents, about_parents = _parents(frame, strata)
    groups = connected_groups(len(frame), [inseparable, parents])
    at_random = RandomSplitter(groups=groups, strata=strata, seed=settings.seed)
    timeline = Timeline(settings.split_time, times_of(frame[settings.split_time])) if settings.split_time else None
    splitter: Splitter = TimeSplitter(timeline.column, timeline.times, inseparable) if timeline else at_random

    if given is not None:
        train, test = ~given & ~np.isin(inseparable, inseparable[given]), given
    elif settings.test:
        train, test = splitter.hold_out(settings.test)
    else:
        train, test = np.ones(len(frame), bool), np.zeros(len(frame), bool)
    manner = f"by {timeline.column!r}" if timeline else "at random"
    logger.info("Split the rows %s: %d to train on and %d to test on", manner, train.sum(), test.sum())
    _check_enough(len(np.unique(groups[train])), settings)

    folds = splitter.folds(train)
    looks_forward = timeline is not None and bool(folds.any())
    if not folds.any():
        logger.info("The training rows are all of one time, so they are validated at random")
        folds = at_random.folds(train)
    fold_of_record = np.full(len(frame), -1)
    fold_of_record[inseparable[train]] = folds

    findings = about_parents if given is None and not timeline else []
    if straddling := int((~train & ~test).sum()):
        message = f"Left out {counted(straddling)} whose record or group is on the other side of the split."
        findings.append(finding("duplicates", message))
    return Split(
        train=np.flatnonzero(train),
        test=np.flatnonzero(test),
        folds=fold_of_record[inseparable],
        groups=groups,
        timeline=timeline,
        looks_forward=looks_forward,
        findings=findings,
    )


def _check_enough(groups: int, settings: ModelSettings) -> None:
    if groups < FEWEST_GROUPS:
        what = (
            f"{counted(groups, 'group')} of {settings.split_by!r}"
            if settings.split_by
            else counted(groups, "distinct row")
        )
        raise ModelError(
            f"Too few rows to train on: {what}, where at least {FEWEST_GROUPS} are needed. "
            "Gather more, or lower `test`."
        )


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


def times_of(column: pd.Series) -> Array:
    """The order of the rows in time. Text such as `2019-20` will do if it starts with the year."""
    if kind_of(column) in ("number", "date"):
        return np.nan_to_num(as_floats(column), nan=-np.inf)
    if not column.dropna().astype("str").str.match(r"\d{4}(?:\D+\d\d?)*\D*$").all():
        raise ModelError(
            f"`split_time` needs dates or numbers, but {column.name!r} is text. Set its type under `types`."
        )
    return column.astype("str").str.replace(r"\b(\d)\b", r"0\1", regex=True).factorize(sort=True)[0]
