"""`join`: a left join, which keeps our rows and their order."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scrapefit.column_names import ERROR, TOTAL, is_about_the_row
from scrapefit.dataset.batches.column import BatchedColumn
from scrapefit.dataset.batches.dataset import BatchedDataset
from scrapefit.dataset.batches.pairs import NO_KEY, Pairs, pair_rows
from scrapefit.dataset.combine.keys import Codes, KeyCodes, key_codes, rows_by_code, spelled
from scrapefit.dataset.combine.matches import Matches, count_matches, whole_keys
from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.expressions import evaluate
from scrapefit.dataset.expressions.operands import comparable_dates, is_date, is_list
from scrapefit.dataset.steps.columns import drop, rename, require_columns
from scrapefit.dataset.steps.context import Context
from scrapefit.dataset.steps.filters import where
from scrapefit.dataset.typing.arrow import from_series
from scrapefit.dataset.typing.replay import in_unit_of
from scrapefit.errors import DataError
from scrapefit.extract.rows import free_name
from scrapefit.extract.threads import map_columns
from scrapefit.job.combining import Join
from scrapefit.job.expression import columns_in
from scrapefit.job.job import DatasetSettings
from scrapefit.memory import Need
from scrapefit.phrases import counted
from scrapefit.values.column_type import ColumnType

MAX_ROWS = 50_000_000
_BYTES_PER_CODE = 8
_COMPANIONS = ("_{}_text", "_{}_local", "_{}_file")


def join(ours: BatchedDataset, theirs: BatchedDataset, block: Join, *, name: str) -> tuple[BatchedDataset, Matches]:
    """`name` is the block's, for messages. Their table and our keys are in memory, and the rest goes by batch."""
    settings = DatasetSettings(rename=block.rename, where=block.where, drop=block.drop)
    context = Context(settings=settings, block=name)
    theirs = _their_rows(theirs, context)
    on = {our: their if their in theirs.columns else block.rename.get(their, their) for our, their in block.on.items()}
    require_columns(f"{name}.on", on.values(), theirs.columns)
    our_side, their_side = _for_keys(ours, on, name), _for_keys(theirs, on.values(), name)
    size = our_side.nbytes + theirs.nbytes + _BYTES_PER_CODE * ours.row_count
    need = Need(step=name, copies=6, advice="Leave out some of their rows with its `where`, or join outside the job.")
    need.require(size=size, rows=ours.row_count + theirs.row_count)

    our_whole, their_whole = our_side.whole(), their_side.whole()
    keys = (_keys(our_whole, our, their_whole, their, name) for our, their in on.items())
    our_keys, their_keys = zip(*keys, strict=True)
    codes = key_codes(our_keys, their_keys)
    if block.many:
        our_rows, their_rows = _matching_rows(codes, ours, theirs, name)
        ours = _with_parents(ours).take(our_rows)
    else:
        _refuse_repeats(codes, their_keys, name)
        their_rows = _only_matches(codes, ours)

    theirs = drop(theirs, context)
    added = [column for column in theirs.columns if column not in on.values() and not is_about_the_row(column)]
    joined = _with_columns(ours, theirs, added, their_rows, name)
    return joined, count_matches(name, codes, ~_is_total(our_whole.frame), ours=our_keys, theirs=their_keys)


def _their_rows(theirs: BatchedDataset, context: Context) -> BatchedDataset:
    if TOTAL in theirs.columns and theirs.columns[TOTAL].type == pa.bool_():
        theirs = theirs.filtered(theirs.columns[TOTAL].map(lambda totals: pc.invert(totals.fill_null(False))))
    theirs = rename(theirs, context)
    try:
        # What `where` leaves out of their table is no loss to the dataset, so its note is not kept.
        return replace(where(theirs, context), notes=theirs.notes) if context.settings.where else theirs
    except DataError as error:
        raise DataError(f"{context.block}.where: {error}") from None


def _for_keys(dataset: BatchedDataset, keys: Iterable[str], name: str) -> BatchedDataset:
    """The columns that these keys need. One of ours may be an expression."""
    needed = []
    for key in keys:
        try:
            needed += [key] if key in dataset.columns else columns_in(key)
        except ValueError:
            needed.append(key)  # no expression, so a column was meant
    require_columns(f"{name}.on", needed, dataset.columns)
    return dataset.only([*needed, *(form.format(column) for column in needed for form in _COMPANIONS), TOTAL])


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


def _in_our_batches(codes: KeyCodes, ours: BatchedDataset) -> list[Codes]:
    return np.split(codes.ours, np.cumsum(ours.sizes)[:-1])


def _only_matches(codes: KeyCodes, ours: BatchedDataset) -> BatchedColumn:
    """For each of our rows, theirs, or null."""
    row_of_code = np.full(codes.bound + 1, -1)
    row_of_code[codes.theirs] = np.arange(len(codes.theirs))
    row_of_code[NO_KEY] = -1
    batches = (row_of_code[batch] for batch in _in_our_batches(codes, ours))
    return BatchedColumn.from_batches((pa.array(rows, mask=rows < 0) for rows in batches), ours.spill)


def _matching_rows(codes: KeyCodes, ours: BatchedDataset, theirs: BatchedDataset, name: str) -> Pairs:
    """For each joined row, ours and theirs."""
    by_key = np.argsort(codes.theirs, kind="stable")
    by_key = by_key[codes.theirs[by_key] != NO_KEY]
    their_counts = rows_by_code(codes.theirs, codes.bound)
    size = rows_by_code(codes.ours, codes.bound) @ their_counts
    if size > MAX_ROWS:
        raise DataError(
            f"{name}.many: it would make {size:,} rows, and the limit is {MAX_ROWS:,}. Add a column to `on`."
        )
    width = sum(side.nbytes / max(side.row_count, 1) for side in (ours, theirs))
    our_rows, places = pair_rows(_in_our_batches(codes, ours), their_counts, ours.spill, bytes_per_row=width)
    return Pairs(our_rows, places.map(pa.array(by_key).take))


def _with_parents(ours: BatchedDataset) -> BatchedDataset:
    """The copies of a row share a `_parent`. Rows that had one keep it, so that a family stays together."""
    rows_by_url: Counter[str] = Counter()

    def row_id(url: str) -> str:
        rows_by_url[url] += 1
        return f"{url}#row-{rows_by_url[url]}"

    parents = ours.columns["_url"].map(lambda urls: [row_id(url or "") for url in urls.to_pylist()])
    return ours.with_columns({"_parent": _filled_from(ours.columns.get("_parent"), parents)})


def _filled_from(column: BatchedColumn | None, other: BatchedColumn) -> BatchedColumn:
    return other if column is None else column.map(pc.coalesce, other)


def _with_columns(
    ours: BatchedDataset, theirs: BatchedDataset, columns: list[str], rows: BatchedColumn, name: str
) -> BatchedDataset:
    notes = [*ours.notes, *theirs.notes]
    names: dict[str, str] = {}
    for column in columns:
        taken = {*ours.columns, *names.values(), *columns}
        names[column] = new = free_name(column, taken) if column in ours.columns else column
        names |= {
            form.format(column): form.format(new) for form in _COMPANIONS if form.format(column) in theirs.columns
        }
        if new != column:
            notes.append(f"{name}: both sides have {column!r}, so theirs is {new!r}. Its `rename` or `drop` chooses.")

    def joined(column: str) -> BatchedColumn:
        return rows.map(theirs.columns[column].whole().take)

    added = dict(zip(names.values(), map_columns(joined, names, rows=ours.row_count), strict=True))
    if ERROR in theirs.columns:  # why their row lacks the values of its followed page
        added[ERROR] = _filled_from(ours.columns.get(ERROR), joined(ERROR))
    both = ours.with_columns(added)
    types = {names[old]: kind for old, kind in theirs.schema.types.items() if old in names}
    renamed = {
        old: names[new] for old, new in theirs.schema.renamed.items() if new in names and old not in both.columns
    }
    schema = replace(ours.schema, types=ours.schema.types | types, renamed=renamed | ours.schema.renamed)
    return replace(both, schema=schema, notes=notes)
