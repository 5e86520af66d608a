"""The step `append`: earlier runs' rows, then this run's."""

from dataclasses import replace

import pandas as pd

from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.schema import Schema
from scrapefit.dataset.steps.context import Context
from scrapefit.dataset.steps.filters import repeats
from scrapefit.errors import DataError
from scrapefit.values.numbers import same_unit

STAMP = "_fetched_at"

_FAMILIES = {"i": "numbers", "u": "numbers", "f": "numbers", "M": "dates", "b": "booleans"}


def append(dataset: Dataset, context: Context) -> Dataset:
    """A run that is resumed or read again replaces its own rows."""
    stamp = pd.Timestamp(context.started, unit="s", tz="UTC").floor("us").as_unit("us")
    frame = dataset.frame.assign(**{STAMP: stamp})
    if context.earlier is None:
        return replace(dataset, frame=frame)
    _require_same_units(context.earlier.schema, dataset.schema)
    earlier = context.earlier.frame
    if STAMP in earlier:
        earlier = earlier[earlier[STAMP] != stamp]
    frame = pd.concat(_with_like_types(earlier, frame), ignore_index=True)
    keys = context.settings.unique
    if keys and all(name in frame for name in keys):
        frame = frame[~repeats(frame, keys, keep="last")].reset_index(drop=True)
    return replace(dataset, frame=frame)


def _require_same_units(before: Schema, now: Schema) -> None:
    for name in before.types.keys() & now.types.keys():
        old, new = before.types[name], now.types[name]
        other_currency = old.currency and new.currency and old.currency != new.currency
        if other_currency or (old.unit and new.unit and not same_unit(old.unit, new.unit)):
            units = f"was in {old.shown_unit} before and is in {new.shown_unit} now"
            raise DataError(
                f"dataset.append: {name!r} {units}. Use a new --out folder, or keep it as text under `types`."
            )


def _with_like_types(earlier: pd.DataFrame, frame: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """An empty column says nothing of its type, so it is left to the other side."""
    for name in frame.columns.intersection(earlier.columns):
        if frame[name].isna().all():
            frame = frame.drop(columns=name)
        elif earlier[name].isna().all():
            earlier = earlier.drop(columns=name)
        elif (was := _family(earlier[name])) != (now := _family(frame[name])):
            raise DataError(
                f"dataset.append: {name!r} held {was} before and holds {now} now. State its type under `types`."
            )
    return earlier, frame


def _family(column: pd.Series) -> str:
    return _FAMILIES.get(column.dtype.kind, "text")
