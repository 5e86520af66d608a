"""The step `track`: every row ever seen, with its latest values, and what changed since the last good run.

Only the last run's dataset is compared with, never the history, which is only added to.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from scrapefit.column_names import ERROR, EXCLUDED, FIRST_SEEN, LAST_SEEN, STATUS
from scrapefit.dataset.batches.dataset import BatchedDataset
from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.steps.columns import require_columns
from scrapefit.dataset.steps.context import Context
from scrapefit.dataset.steps.continued import continued, run_stamp
from scrapefit.dataset.tracking.compare import (
    Mask,
    are_relative_dates,
    cell_texts,
    differ,
    needs_followed_page,
    watched_columns,
)
from scrapefit.dataset.tracking.keys import Positions, first_positions, one_row_per_key
from scrapefit.dataset.typing.arrow import from_series, to_pandas
from scrapefit.errors import DataError
from scrapefit.memory import Need

CHANGES = ("new", "changed", "gone", "back")

_BOOKKEEPING = [FIRST_SEEN, LAST_SEEN, STATUS, EXCLUDED]
_NEED = Need(step="dataset.track", copies=6, advice="Leave out columns with `drop`, or use `append` in its place.")


@dataclass(frozen=True, kw_only=True)
class Tracked(BatchedDataset):
    started: float
    changes: pd.DataFrame  # what this run adds to the history
    counts: dict[str, int]  # of rows, for each kind of change


@dataclass(frozen=True, kw_only=True)
class _Matched:
    """Both runs' rows in one table, and where each tracked row stands in it."""

    both: Dataset
    before: Positions  # the last run's row; for a new row, this run's
    after: Positions  # this run's row; for one that it did not see, the last run's
    is_new: Mask
    is_seen: Mask


def track(batched: BatchedDataset, context: Context) -> Tracked:
    held = [each for each in (batched, context.earlier, context.unfiltered) if each]
    _NEED.require(size=sum(each.nbytes for each in held), rows=sum(each.row_count for each in held))
    dataset = batched.whole()
    keys, now = context.settings.track, run_stamp(context.started)
    if taken := [name for name in _BOOKKEEPING if name in dataset.frame]:
        raise DataError(
            f"dataset.track: it adds a column {taken[0]!r}, which the rows have. `rename` or `drop` theirs."
        )
    may_have_missed_rows = context.has_lost_pages or _has_lost_keys(dataset.frame, keys)
    if dataset.frame.empty:
        latest = _with_no_rows(dataset, keys)
    else:
        require_columns("dataset.track", keys, batched.columns)
        latest = one_row_per_key(dataset, keys)
    earlier = _as_the_job_now_says(context.earlier.whole() if context.earlier else None, latest, context)
    rows = _match(earlier, latest, context)

    past = earlier.frame.reindex(pd.RangeIndex(len(rows.before)), columns=[FIRST_SEEN, LAST_SEEN, STATUS])
    frame, changed_cells = _latest_values(rows, _compared(earlier, latest, rows.both, context), context)
    was_gone = (past[STATUS] == "gone").to_numpy()
    is_changed = np.zeros(len(frame), bool)
    for cells in changed_cells:
        is_changed[cells.index] = True
    happened = {
        "new": rows.is_new,
        "changed": is_changed,
        "gone": np.zeros(len(frame), bool) if may_have_missed_rows else ~rows.is_seen & ~was_gone,
        "back": rows.is_seen & was_gone,
    }
    status = np.select(
        [rows.is_new | happened["back"], is_changed, happened["gone"] | (was_gone & ~rows.is_seen)],
        ["new", "changed", "gone"],
        default="same",
    )
    if context.is_offline and context.earlier:  # the same pages read again: only the rules can have changed
        status = np.where(rows.is_new | happened["back"], "new", past[STATUS].fillna("new"))
        happened, changed_cells = dict.fromkeys(CHANGES, np.zeros(len(frame), bool)), []

    frame[FIRST_SEEN] = past[FIRST_SEEN].astype("datetime64[us, UTC]").mask(rows.is_new, now)
    frame[LAST_SEEN] = past[LAST_SEEN].astype("datetime64[us, UTC]").mask(rows.is_seen, now)
    frame[STATUS] = pd.array(status, "str")
    tracked = Dataset(frame[sorted(frame, key=lambda name: name.startswith("_"))], rows.both.schema, latest.notes)
    return Tracked(
        **vars(BatchedDataset.of(tracked)),
        started=context.started,
        changes=_history_rows(frame[list(keys)], happened, changed_cells, now),
        counts={change: int(rows.sum()) for change, rows in happened.items()},
    )


def _has_lost_keys(frame: pd.DataFrame, keys: Sequence[str]) -> bool:
    """Whether a row's key was to come from a followed page that gave nothing. It may be any of the tracked rows."""
    if ERROR not in frame:
        return False
    return bool((frame[ERROR].notna() & frame.reindex(columns=list(keys)).isna().any(axis=1)).any())


def _with_no_rows(dataset: Dataset, keys: Sequence[str]) -> Dataset:
    """Without rows, no step has run, so the columns are not yet those that the job means."""
    return replace(dataset, frame=pd.DataFrame({name: pd.array([], "str") for name in keys}))


def _as_the_job_now_says(earlier: Dataset | None, latest: Dataset, context: Context) -> Dataset:
    """The earlier rows, without the columns that are now dropped, and with text where the job now asks for text."""
    if earlier is None or earlier.frame.empty:
        return replace(latest, frame=latest.frame.head(0))
    frame = earlier.frame.drop(
        columns=[name for name in context.settings.drop if name not in _BOOKKEEPING], errors="ignore"
    )
    types = dict(earlier.schema.types)
    for name, kind in latest.schema.types.items():
        if kind.kind == "text" and kind.declared and name in frame and frame[name].dtype != object:
            frame[name], types[name] = to_pandas(cell_texts(frame[name])), kind
    return replace(earlier, frame=frame, schema=replace(earlier.schema, types=types))


def _match(earlier: Dataset, latest: Dataset, context: Context) -> _Matched:
    """A row that `where` removes goes on being tracked if it ever was, and is otherwise left out."""
    known, kept = len(earlier.frame), len(latest.frame)
    both = latest
    if known:
        stack = BatchedDataset.of(earlier).without([FIRST_SEEN, LAST_SEEN, STATUS])
        stack = continued(stack, BatchedDataset.of(latest), key="dataset.track")
        if unfiltered := context.unfiltered:
            excluded = unfiltered.with_columns({EXCLUDED: unfiltered.constant(True)})
            stack = continued(stack, replace(excluded, spill=stack.spill), key="dataset.track")
        both = stack.whole()

    firsts = first_positions(both.frame, context.settings.track)
    positions = np.arange(len(firsts))
    new = np.flatnonzero((firsts == positions) & (positions >= known) & (positions < known + kept))
    before = np.concatenate([positions[:known], new])
    after = before.copy()
    seen, first_sighting = np.unique(firsts[known:], return_index=True)
    after[seen[seen < known]] = known + first_sighting[seen < known]
    return _Matched(both=both, before=before, after=after, is_new=before >= known, is_seen=after >= known)


def _compared(earlier: Dataset, latest: Dataset, both: Dataset, context: Context) -> list[str]:
    """A column that comes or goes with an edit of the job is no change on the site."""
    watched = watched_columns(both, context.settings.track)
    watched = [name for name in watched if name not in earlier.frame or name in watched_columns(earlier, ())]
    if context.has_same_rules:
        return watched
    return [name for name in watched if name in earlier.frame and name in latest.frame]


def _latest_values(
    rows: _Matched, compared: Sequence[str], context: Context
) -> tuple[pd.DataFrame, list[pd.DataFrame]]:
    """The tracked rows, and for each column the cells that changed, indexed by their rows."""
    both, schema = rows.both.frame, rows.both.schema
    lost = _has_lost_page(both, context)
    columns, changed_cells = {}, []
    for name, column in both.items():
        source, is_comparable = rows.after, rows.is_seen & ~rows.is_new
        is_data = not name.startswith("_") or name in schema.in_place.values()
        if lost.any() and is_data and needs_followed_page(name, schema, context.listing_columns):
            # A formula may have made a value of cells that are missing.
            is_unknown = lost if name in schema.derived and ERROR in both else lost & column.isna().to_numpy()
            source = np.where(is_unknown[rows.after], rows.before, rows.after)
            is_comparable &= ~is_unknown[rows.after] & ~(lost & column.isna().to_numpy())[rows.before]
        columns[name] = column.array.take(source)
        if name in compared and len(cells := _changed_cells(rows, name, np.flatnonzero(is_comparable))):
            changed_cells.append(cells)
    frame = pd.DataFrame(columns, copy=False)
    if EXCLUDED in frame:
        frame[EXCLUDED] = frame[EXCLUDED].isin([True])
    is_idle = [name for name in (ERROR, EXCLUDED) if name in frame and not frame[name].dropna().any()]
    return frame.drop(columns=is_idle), changed_cells


def _changed_cells(rows: _Matched, name: str, among: Positions) -> pd.DataFrame:
    column = rows.both.frame[name]
    changed = among[differ(column.take(rows.before[among]), column.take(rows.after[among]))]
    before, after = cell_texts(column.take(rows.before[changed])), cell_texts(column.take(rows.after[changed]))
    if are_relative_dates(before, after, name, rows.both.schema):
        return pd.DataFrame()
    return pd.DataFrame({"column": name, "before": to_pandas(before), "after": to_pandas(after)}, index=changed)


def _has_lost_page(frame: pd.DataFrame, context: Context) -> Mask:
    """Where the job leaves out the column that tells, it may be any row."""
    if ERROR in frame:
        return np.asarray(from_series(frame[ERROR]).is_valid())
    return np.full(len(frame), context.has_lost_pages and context.has_row_errors)


def _history_rows(
    keys: pd.DataFrame, happened: dict[str, Mask], changed_cells: list[pd.DataFrame], now: pd.Timestamp
) -> pd.DataFrame:
    """In the order of the dataset's rows. A row that is back may also have changed while it was away."""
    parts = [pd.DataFrame({"change": change}, np.flatnonzero(happened[change])) for change in ("new", "gone", "back")]
    parts += [cells.assign(change="changed") for cells in changed_cells]
    entries = pd.concat(parts).sort_index(kind="stable").reindex(columns=["change", "column", "before", "after"])
    keys = keys.take(entries.index).reset_index(drop=True)
    for name in keys.select_dtypes(["object", "category"], exclude="str"):
        keys[name] = to_pandas(cell_texts(keys[name]))
    history = pd.concat([keys, entries.astype("str").reset_index(drop=True)], axis=1)
    history.insert(0, "_at", now)
    return history
