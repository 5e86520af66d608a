"""`join`: a left join, which keeps our rows and their order."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scrapefit.column_names import is_about_the_row
from scrapefit.dataset.assemble.follow import matching_rows
from scrapefit.dataset.combine.keys import NO_KEY, KeyCodes, key_codes, rows_by_code, spelled
from scrapefit.dataset.combine.matches import Matches, count_matches, whole_keys
from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.expressions import evaluate
from scrapefit.dataset.expressions.operands import comparable_dates, is_date, is_list
from scrapefit.dataset.steps.columns import drop, rename, require_columns
from scrapefit.dataset.steps.context import Context
from scrapefit.dataset.steps.filters import where
from scrapefit.dataset.tracking.compare import ERROR
from scrapefit.dataset.typing.arrow import from_series, to_pandas
from scrapefit.dataset.typing.columns import TOTAL
from scrapefit.dataset.typing.replay import in_unit_of
from scrapefit.errors import DataError
from scrapefit.extract.rows import free_name
from scrapefit.job.combining import Join
from scrapefit.job.expression import columns_in
from scrapefit.job.job import DatasetSettings
from scrapefit.phrases import counted
from scrapefit.values.column_type import ColumnType

MAX_ROWS = 50_000_000
_COMPANIONS = ("_{}_text", "_{}_local", "_{}_file")


def join(ours: Dataset, theirs: Dataset, block: Join, *, name: str) -> tuple[Dataset, Matches]:
    """`name` is the block's, for messages."""
    settings = DatasetSettings(rename=block.rename, where=block.where, drop=block.drop)
    context = Context(settings=settings, block=name)
    theirs = _their_rows(theirs, context)
    on = {our: their if their in theirs.frame else block.rename.get(their, their) for our, their in block.on.items()}
    require_columns(f"{name}.on", on.values(), theirs.frame)

    our_keys, their_keys = zip(*(_keys(ours, our, theirs, their, name) for our, their in on.items()), strict=True)
    codes = key_codes(our_keys, their_keys)
    if not block.many:
        _refuse_repeats(codes, their_keys, name)
    our_rows, their_rows = _matching_rows(codes, name) if block.many else (None, _only_matches(codes))

    theirs = drop(theirs, context)
    added = [column for column in theirs.frame if column not in on.values() and not is_about_the_row(column)]
    joined = ours if our_rows is None else _repeated(ours, our_rows)
    joined = _with_columns(joined, theirs, added, their_rows, name)
    return joined, count_matches(name, codes, ~_is_total(ours.frame), ours=our_keys, theirs=their_keys)


def _their_rows(theirs: Dataset, context: Context) -> Dataset:
    theirs = rename(replace(theirs, frame=theirs.frame[~_is_total(theirs.frame)]), context)
    try:
        # What `where` leaves out of their table is no loss to the dataset, so its note is not kept.
        return replace(where(theirs, context), notes=theirs.notes) if context.settings.where else theirs
    except DataError as error:
        raise DataError(f"{context.block}.where: {error}") from None


def _is_total(frame: pd.DataFrame) -> NDArray[np.bool_]:
    has_totals = TOTAL in frame and frame[TOTAL].dtype == bool
    return np.asarray(frame[TOTAL]) if has_totals else np.zeros(len(frame), bool)


def _keys(ours: Dataset, our_key: str, theirs: Dataset, their_key: str, name: str) -> tuple[Any, Any]:
    """One part of the key, on each side, in terms that compare."""
    our, their = _our_values(ours.frame, our_key, name), theirs.frame[their_key]
    for key, values in ((our_key, our), (their_key, their)):
        if is_list(values):
            raise DataError(f"{name}.on: {key!r} holds lists, and a key is one value. Take out `all` or `split`.")
    if is_date(our) and is_date(their):
        our, their = comparable_dates(our, their, ours.frame)
    our_kind, their_kind = (
        ours.schema.types.get(our_key, ColumnType()),
        theirs.schema.types.get(their_key, ColumnType()),
    )
    converted = in_unit_of(their, their_kind, our_kind)
    if converted is None:
        units = f"{our_key!r} is in {our_kind.shown_unit}, and their {their_key!r} in {their_kind.shown_unit}"
        raise DataError(f"{name}.on: {units}, so they cannot match. Choose other columns.")
    return _with_strays(our, ours.frame, our_key), _with_strays(converted, theirs.frame, their_key)


def _our_values(frame: pd.DataFrame, key: str, name: str) -> pd.Series:
    if key in frame:
        return frame[key]
    try:
        needed = columns_in(key)
    except ValueError:
        needed = [key]  # no expression, so a column was meant
    require_columns(f"{name}.on", needed, frame)
    try:
        return evaluate(key, frame)
    except DataError as error:
        raise DataError(f"{name}.on: {error}") from None


def _with_strays(values: pd.Series, frame: pd.DataFrame, column: str) -> Any:
    """A code such as `2A` among numbers is missing from its typed column, but it is still a key."""
    keys, strays = from_series(values), f"_{column}_text"
    return pc.coalesce(spelled(keys), spelled(from_series(frame[strays]))) if strays in frame else keys


def _refuse_repeats(codes: KeyCodes, their_keys: tuple[Any, ...], name: str) -> None:
    counts = rows_by_code(codes.theirs, codes.bound)
    if len(repeated := np.flatnonzero(counts > 1)):
        rows = np.flatnonzero(codes.theirs == repeated[0])
        key = whole_keys([part.take(rows[:1]) for part in their_keys])[0].as_py()
        others = f", and {counted(len(repeated) - 1, 'other key')} in several" if len(repeated) > 1 else ""
        raise DataError(
            f"{name}.on: their table has the key {key!r} in {len(rows):,} rows{others}. Add a column to `on`, "
            "choose rows with `where`, or say `many: true` to get a row for each."
        )


def _only_matches(codes: KeyCodes) -> Any:
    """For each of our rows, theirs, or null."""
    row_of_code = np.full(codes.bound + 1, -1)
    row_of_code[codes.theirs] = np.arange(len(codes.theirs))
    row_of_code[NO_KEY] = -1
    rows = row_of_code[codes.ours]
    return pa.array(rows, mask=rows < 0)


def _matching_rows(codes: KeyCodes, name: str) -> tuple[NDArray[np.int64], Any]:
    """For each joined row, ours and theirs."""
    by_key = np.argsort(codes.theirs, kind="stable")
    by_key = by_key[codes.theirs[by_key] != NO_KEY]
    size = rows_by_code(codes.ours, codes.bound) @ rows_by_code(codes.theirs, codes.bound)
    if size > MAX_ROWS:
        raise DataError(
            f"{name}.many: it would make {size:,} rows, and the limit is {MAX_ROWS:,}. Add a column to `on`."
        )
    our_rows, places = matching_rows(codes.ours, codes.theirs[by_key])
    return our_rows, pa.array(by_key).take(places)


def _repeated(ours: Dataset, rows: NDArray[np.int64]) -> Dataset:
    """The copies of a row share a `_parent`. Rows that had one keep it, so that a family stays together."""
    frame = ours.frame
    numbers = frame.groupby("_url", dropna=False).cumcount() + 1
    parents = frame["_url"].fillna("") + "#row-" + numbers.astype("str")
    frame = frame.assign(_parent=frame["_parent"].fillna(parents) if "_parent" in frame else parents)
    return replace(ours, frame=frame.take(rows).reset_index(drop=True))


def _with_columns(ours: Dataset, theirs: Dataset, columns: list[str], rows: Any, name: str) -> Dataset:
    notes = [*ours.notes, *theirs.notes]
    names: dict[str, str] = {}
    for column in columns:
        taken = {*ours.frame, *names.values(), *columns}
        names[column] = new = free_name(column, taken) if column in ours.frame else column
        names |= {form.format(column): form.format(new) for form in _COMPANIONS if form.format(column) in theirs.frame}
        if new != column:
            notes.append(f"{name}: both sides have {column!r}, so theirs is {new!r}. Its `rename` or `drop` chooses.")

    added = {new: to_pandas(from_series(theirs.frame[old]).take(rows)) for old, new in names.items()}
    frame = pd.concat([ours.frame, pd.DataFrame(added, ours.frame.index, copy=False)], axis=1)
    if ERROR in theirs.frame:  # why their row lacks the values of its followed page
        causes = pd.Series(to_pandas(from_series(theirs.frame[ERROR]).take(rows)), frame.index)
        frame[ERROR] = frame[ERROR].fillna(causes) if ERROR in frame else causes
    types = {names[old]: kind for old, kind in theirs.schema.types.items() if old in names}
    renamed = {old: names[new] for old, new in theirs.schema.renamed.items() if new in names and old not in frame}
    schema = replace(ours.schema, types=ours.schema.types | types, renamed=renamed | ours.schema.renamed)
    return Dataset(frame, schema, notes)
