"""What a dataset knows of its own columns: enough to make the same columns from new raw rows."""

import json
import warnings
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from scrapefit.dataset.expressions import evaluate
from scrapefit.dataset.typing.arrow import from_series, to_pandas
from scrapefit.dataset.typing.convert import describe_strays, replay
from scrapefit.errors import DataError, DataWarning
from scrapefit.job.expression import columns_in
from scrapefit.values.column_type import ColumnType

FORMAT_VERSION = 2  # 1 lacks some keys of a column's type, and reads as it is
_DEFAULTS = ColumnType()._asdict()


@dataclass(frozen=True)
class Schema:
    types: dict[str, ColumnType] = field(default_factory=dict)
    derived: dict[str, str] = field(default_factory=dict)  # a column, to its expression

    def sources(self, column: str) -> set[str]:
        """The columns that a derived column is made from, however indirectly."""
        found: set[str] = set()
        pending = [column]
        while pending:
            expression = self.derived.get(pending.pop())
            pending += (fresh := set(columns_in(expression) if expression else ()) - found)
            found |= fresh
        return found - {column}

    def apply(self, frame: pd.DataFrame, *, strict: bool = False) -> pd.DataFrame:
        """Type the frame's columns as before, and derive those it lacks. `strict` refuses a cell that does not fit."""
        typed = frame.copy(deep=False)
        for name in frame.columns:
            if (kind := self.types.get(str(name))) is None or _is_ready(frame[name], kind):
                continue
            raw = from_series(frame[name])
            values, strays = replay(raw, kind)
            if strays is not None:
                problem = describe_strays(str(name), kind, raw, strays)
                if strict:
                    raise DataError(f"{problem}.")
                warnings.warn(f"{problem}; taken as missing.", DataWarning, stacklevel=2)
            typed[name] = to_pandas(values)
        for name, expression in self.derived.items():
            if name not in typed and all(source in typed for source in columns_in(expression)):
                typed[name] = evaluate(expression, typed)
        return typed

    def to_dict(self) -> dict[str, Any]:
        types = {
            name: {key: value for key, default in _DEFAULTS.items() if (value := getattr(kind, key)) != default}
            for name, kind in self.types.items()
        }
        return {"version": FORMAT_VERSION, "types": types, "derived": self.derived}

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Schema":
        if stored["version"] > FORMAT_VERSION:
            raise DataError(f"This data is in format {stored['version']}, from a newer scrapefit; upgrade to read it.")
        return cls({name: _column_type(kind) for name, kind in stored["types"].items()}, stored["derived"])

    @classmethod
    def from_json(cls, stored: str | None) -> "Schema":
        return cls.from_dict(json.loads(stored)) if stored else cls()


def _column_type(stored: dict[str, Any]) -> ColumnType:
    kind = ColumnType(**stored)
    return kind._replace(magnitudes=tuple(stored["magnitudes"])) if kind.magnitudes else kind


def _is_ready(series: pd.Series, kind: ColumnType) -> bool:
    """Lists, and numbers for a column of numbers, need no work."""
    if kind.kind in ("number", "integer") and pd.api.types.is_numeric_dtype(series):
        return True
    return series.dtype == object and any(isinstance(value, list | np.ndarray) for value in series)
