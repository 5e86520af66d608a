"""Knowing a row by its key."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scrapefit.column_names import ERROR, TOTAL
from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.tracking.compare import cell_texts, differ, watched_columns
from scrapefit.errors import DataError
from scrapefit.phrases import counted

Positions = NDArray[np.intp]


def first_positions(frame: pd.DataFrame, keys: Sequence[str]) -> Positions:
    """For each row, the position of the first that has its key."""
    columns = {
        name: cell_texts(frame[name]).to_pandas() if frame[name].dtype == object else frame[name].array for name in keys
    }
    groups = pd.DataFrame(columns).groupby(list(keys), sort=False, dropna=False).ngroup().to_numpy()
    _, firsts, group_of_row = np.unique(groups, return_index=True, return_inverse=True)
    return firsts[group_of_row]


def one_row_per_key(dataset: Dataset, keys: Sequence[str]) -> Dataset:
    """Refuses a row without a key, and a key with two sets of values. A row that is listed twice is kept once."""
    dataset = _without_keyless_rows(dataset, keys)
    frame = dataset.frame
    firsts = first_positions(frame, keys)
    is_first = firsts == np.arange(len(frame))
    if is_first.all():
        return dataset
    repeats = np.flatnonzero(~is_first)
    for name in watched_columns(dataset, keys):
        if len(clashes := repeats[differ(frame[name].take(firsts[repeats]), frame[name].take(repeats))]):
            key = ", ".join(f"{key} {cell_texts(frame[key].take(clashes[:1]))[0]}" for key in keys)
            one, other = cell_texts(frame[name].take([firsts[clashes[0]], clashes[0]])).to_pylist()
            raise DataError(
                f"dataset.track: {key} is there twice, with {name!r} as {one!r} and as {other!r}. "
                "Add a column that tells them apart to `track`, or keep the first with `unique`."
            )
    return replace(dataset, frame=frame[is_first].reset_index(drop=True))


def _without_keyless_rows(dataset: Dataset, keys: Sequence[str]) -> Dataset:
    """A row of totals needs no key, and a row may have lost its own with a followed page."""
    frame, notes = dataset.frame, dataset.notes
    is_keyless = frame[list(keys)].isna().any(axis=1)
    if not is_keyless.any():
        return dataset
    is_excused = pd.Series(False, frame.index)
    if TOTAL in frame:
        is_excused |= frame[TOTAL].isin([True])
    if ERROR in frame:
        is_excused |= frame[ERROR].notna()
    if len(faulty := frame[is_keyless & ~is_excused]):
        name = next(name for name in keys if faulty[name].isna().any())
        place = f", such as on {faulty['_url'].iloc[0]}" if "_url" in faulty else ""
        advice = "Leave such rows out with `where`, or choose another key."
        if f"_{name}_text" in faulty:
            advice = "Its text does not fit the column's type; make that `text` under `types`."
        raise DataError(f"dataset.track: {name!r} is missing in {counted(faulty[name].isna().sum())}{place}. {advice}")
    note = f"`track` left out {counted(is_keyless.sum())} without a key: totals, or rows whose followed page was lost."
    return replace(dataset, frame=frame[~is_keyless].reset_index(drop=True), notes=[*notes, note])
