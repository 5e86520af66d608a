"""What is to be predicted: the task that a column calls for, and its classes."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from scrapefit.column_names import TOTAL
from scrapefit.dataset.typing.infer import why_not_numbers
from scrapefit.errors import ModelError
from scrapefit.job.model import ModelSettings, Task
from scrapefit.model.arrays import Array
from scrapefit.model.column_kinds import as_floats, as_text
from scrapefit.model.estimators.algorithms import task_of
from scrapefit.model.findings import quoted
from scrapefit.phrases import did_you_mean

MOST_NUMBERED_CLASSES = 10


@dataclass(frozen=True)
class Target:
    name: str
    task: Task
    labels: list[Any] = field(default_factory=list)
    """The classes as they were given, in the order of `keys`."""
    positive: int | None = None
    """Which label counts as positive, when there are two."""

    @property
    def keys(self) -> Array:
        """The labels as estimators see them, sorted: scikit-learn takes neither fractions nor mixed types."""
        return _keys(self.labels)

    def values(self, frame: pd.DataFrame) -> Array:
        """The target as floats, or as positions in `labels`."""
        if self.task == "regression":
            return as_floats(frame[self.name])
        return pd.Index(as_text(pd.Series(self.labels, dtype=object))).get_indexer(as_text(frame[self.name]))


def is_known(column: pd.Series) -> Array:
    if types.is_numeric_dtype(column):
        return ~np.isnan(as_floats(column))
    return (as_text(column).str.strip() != "").to_numpy()


def is_total(frame: pd.DataFrame) -> Array:
    """Marks the rows that sum others up, and so are no example of the target."""
    if TOTAL not in frame:
        return np.zeros(len(frame), bool)
    return frame[TOTAL].isin([True, "True", "true"]).to_numpy()


def read_target(column: pd.Series, settings: ModelSettings) -> Target:
    """Describe a target column that has no gaps, or say why nothing can be learnt from it."""
    name = str(column.name)
    if column.empty:
        raise ModelError(f"The target {name!r} is empty in every row. Check its selector, or choose another column.")
    if column.dtype == object and isinstance(column.iloc[0], list | np.ndarray):
        raise ModelError(f"The target {name!r} holds lists. Take one value per row, without `all`.")
    if column.nunique() == 1:
        raise ModelError(
            f"The target {name!r} is constant: every row has '{column.iloc[0]}'. There is nothing to learn."
        )
    if types.is_datetime64_any_dtype(column):
        raise ModelError(f"The target {name!r} holds dates. Predict a number instead, such as a count of days.")
    if (
        _stated_task(settings) != "classification"
        and types.is_string_dtype(column.dtype)
        and (cause := why_not_numbers(column))
    ):
        raise ModelError(
            f"The target {name!r} looks like numbers, but could not be typed: {cause}. "
            "Set its type under `types`, or use `task: classification` if these are labels."
        )
    return _numbers(column, settings) if task_for(column, settings) == "regression" else _classes(column, settings)


def _stated_task(settings: ModelSettings) -> Task | None:
    return settings.task or task_of(settings.algorithm)


def task_for(column: pd.Series, settings: ModelSettings) -> Task:
    """Unless told, numbers are classes only when they are two values, or a few small whole ones that come often."""
    if stated := _stated_task(settings):
        return stated
    if not types.is_numeric_dtype(column) or types.is_bool_dtype(column) or settings.positive is not None:
        return "classification"
    values = np.unique(as_floats(column))
    if settings.clip or not values.size or (values % 1).any():
        return "regression"
    coded = len(values) <= MOST_NUMBERED_CLASSES and np.ptp(values) <= MOST_NUMBERED_CLASSES
    return "classification" if len(values) == 2 or (coded and len(column) >= 10 * len(values)) else "regression"


def _numbers(column: pd.Series, settings: ModelSettings) -> Target:
    name = str(column.name)
    if not types.is_numeric_dtype(column):
        raise ModelError(
            f"Regression needs numbers, but the target {name!r} holds text such as '{column.iloc[0]}'. "
            "Use `task: classification`, or set its type under `types`."
        )
    if settings.positive is not None:
        raise ModelError(f"`positive` names a class, but predicting {name!r} is a regression. Remove the key.")
    return Target(name, "regression")


def _classes(column: pd.Series, settings: ModelSettings) -> Target:
    name = str(column.name)
    codes = as_text(column).factorize()[0]
    given = [_plain(label) for label in column.iloc[np.unique(codes, return_index=True)[1]].tolist()]
    counts = np.bincount(codes)
    if settings.clip:
        raise ModelError(f"`clip` bounds numbers, but predicting {name!r} is a classification. Remove the key.")
    if (counts > 1).sum() < 2 or counts[counts == 1].sum() > len(column) / 2:
        lone = [label for label, count in zip(given, counts, strict=True) if count == 1]
        raise ModelError(
            f"The target {name!r} has too few rows per class: there is only one row of {quoted(lone)}. "
            "Gather more rows, merge rare classes, or choose another target."
        )
    order = np.argsort(_keys(given))
    labels = [given[position] for position in order]
    if settings.positive is not None:
        return Target(name, "classification", labels, positive=_find_positive(settings.positive, labels))
    if len(labels) != 2:
        return Target(name, "classification", labels)
    first, second = counts[order]
    return Target(name, "classification", labels, positive=0 if first < second else 1)


def _find_positive(wanted: str, labels: list[Any]) -> int:
    if len(labels) != 2:
        raise ModelError(f"`positive` is for two classes, and there are {len(labels)}. Remove the key.")
    for spell in (str, lambda label: str(label).casefold().removesuffix(".0")):
        if spell(wanted) in (spelt := [spell(label) for label in labels]):
            return spelt.index(spell(wanted))
    raise ModelError(f"`positive` is {wanted!r}, which is not a class of the target. {did_you_mean(wanted, labels)}")


def _plain(label: Any) -> Any:
    """A label that JSON can hold."""
    label = label.item() if isinstance(label, np.generic) else label
    return label if isinstance(label, str | int | float) else str(label)


def _keys(labels: list[Any]) -> Array:
    if {type(label) for label in labels} in ({int}, {bool}):
        return np.array(labels)
    return np.array([str(label) for label in labels], dtype=object)
