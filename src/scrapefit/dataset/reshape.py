"""The job's `dataset` block: rename, derive, where, unique, drop and append, in that order."""

from collections.abc import Iterable

import pandas as pd

from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.expressions import evaluate, holds
from scrapefit.dataset.schema import Schema
from scrapefit.errors import DataError
from scrapefit.job.job import DatasetSettings
from scrapefit.phrases import did_you_mean
from scrapefit.values.numbers import same_unit

STAMP = "_fetched_at"


def reshaped(dataset: Dataset, settings: DatasetSettings) -> Dataset:
    frame, notes = dataset.frame, list(dataset.notes)
    require_columns("dataset.rename", settings.rename, frame)
    renames = {f"_{old}_text": f"_{new}_text" for old, new in settings.rename.items()} | settings.rename
    frame = frame.rename(columns=renames)
    if not frame.columns.is_unique:
        raise DataError(f"dataset.rename: two columns would be named {frame.columns[frame.columns.duplicated()][0]!r}.")
    for name, expression in settings.derive.items():
        frame[name] = evaluate(expression, frame)
    steps = [
        ("where", lambda: holds(settings.where or "", frame)),
        ("unique", lambda: ~_repeats(frame, settings, "first")),
    ]
    for key, kept_rows in steps:
        if getattr(settings, key):
            before, frame = len(frame), frame[kept_rows()]
            if len(frame) < before:
                notes.append(f"`{key}` left out {before - len(frame):,} of {before:,} rows.")
    require_columns("dataset.drop", [name for name in settings.drop if not name.startswith("_")], frame)
    frame = frame.drop(columns=[name for name in settings.drop if name in frame])
    frame = frame[sorted(frame.columns, key=lambda name: name.startswith("_"))].reset_index(drop=True)
    types = {renames.get(name, name): kind for name, kind in dataset.schema.types.items()}
    return Dataset(frame, Schema(types, dataset.schema.derived | settings.derive), notes)


def appended(before: Dataset | None, dataset: Dataset, settings: DatasetSettings, started: float) -> Dataset:
    """Earlier runs' rows, then this run's. A run that is resumed or read again replaces its own rows."""
    stamp = pd.Timestamp(started, unit="s", tz="UTC").floor("us").as_unit("us")
    frame = dataset.frame.assign(**{STAMP: stamp})
    if before is not None:
        _require_same_units(before.schema, dataset.schema)
        earlier = before.frame
        earlier = earlier[earlier[STAMP] != stamp] if STAMP in earlier else earlier
        earlier, frame = _with_like_types(earlier, frame)
        frame = pd.concat([earlier, frame], ignore_index=True)
        if settings.unique and all(name in frame for name in settings.unique):
            frame = frame[~_repeats(frame, settings, "last")].reset_index(drop=True)
    return Dataset(frame, dataset.schema, dataset.notes)


def require_columns(key: str, names: Iterable[str], frame: pd.DataFrame) -> None:
    for name in names:
        if name not in frame:
            raise DataError(f"{key}: there is no column {name!r}. {did_you_mean(name, frame.columns)}")


def _repeats(frame: pd.DataFrame, settings: DatasetSettings, keep: str) -> pd.Series:
    """Rows that have no key at all are not known to be the same."""
    require_columns("dataset.unique", settings.unique, frame)
    keys = frame[list(settings.unique)]
    comparable = keys.astype({name: "str" for name in keys if keys[name].dtype == object})
    return comparable.duplicated(keep=keep) & keys.notna().any(axis=1)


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
    def family(column: pd.Series) -> str:
        return {"i": "numbers", "u": "numbers", "f": "numbers", "M": "dates", "b": "booleans"}.get(
            column.dtype.kind, "text"
        )

    for name in frame.columns.intersection(earlier.columns):
        if frame[name].isna().all():
            frame = frame.drop(columns=name)
        elif earlier[name].isna().all():
            earlier = earlier.drop(columns=name)
        elif (was := family(earlier[name])) != (now := family(frame[name])):
            raise DataError(
                f"dataset.append: {name!r} held {was} before and holds {now} now. State its type under `types`."
            )
    return earlier, frame
