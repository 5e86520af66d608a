"""How well a join's keys matched, for the closing summary."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scrapefit.dataset.combine.keys import KeyCodes, Spellings, rows_by_code, spelled
from scrapefit.dataset.typing.arrow import TEXT
from scrapefit.phrases import counted

MOST_LISTED = 20


@dataclass(frozen=True, kw_only=True)
class Unmatched:
    key: str
    rows: int
    nearest: str | None

    def __str__(self) -> str:
        hint = f"; nearest: {self.nearest!r}" if self.nearest else ""
        return f"{self.key!r} ({counted(self.rows)}{hint})"


@dataclass(frozen=True, kw_only=True)
class Matches:
    """Of our rows, less any totals."""

    name: str
    rows: int
    matched_rows: int
    rows_without_key: int
    keys: int
    matched_keys: int
    unmatched: list[Unmatched]  # the commonest

    @property
    def is_failure(self) -> bool:
        unmatched_rows = self.rows - self.matched_rows - self.rows_without_key
        return unmatched_rows > self.rows / 2 or 0 < self.rows == self.rows_without_key

    @property
    def misses(self) -> str | None:
        """A sentence on the rows that gained nothing, if there are any."""
        said = []
        if self.unmatched:
            more = self.keys - self.matched_keys - len(self.unmatched)
            listed = ", ".join(map(str, self.unmatched)) + (f" and {counted(more, 'more key')}" if more else "")
            said.append(f"no match for {listed}")
        if self.rows_without_key:
            said.append(f"no key in {counted(self.rows_without_key)}")
        return f"{self.name}: {'; '.join(said)}." if said else None


def count_matches(
    name: str, codes: KeyCodes, is_counted: NDArray[np.bool_], *, ours: Sequence[Any], theirs: Sequence[Any]
) -> Matches:
    """`ours` and `theirs` are the keys that the codes stand for."""
    counted_codes = codes.ours if is_counted.all() else codes.ours[is_counted]
    rows_by_key = rows_by_code(counted_codes, codes.bound)
    is_theirs = rows_by_code(codes.theirs, codes.bound) > 0
    missed = np.flatnonzero((rows_by_key > 0) & ~is_theirs)
    commonest = missed[np.argsort(-rows_by_key[missed], kind="stable")[:MOST_LISTED]]

    unmatched = []
    if len(commonest):
        is_listed = np.zeros(codes.bound + 1, bool)  # the last is for `NO_KEY`
        is_listed[commonest] = True
        listed_rows = np.flatnonzero(is_listed[codes.ours])
        first_rows = [listed_rows[np.argmax(codes.ours[listed_rows] == code)] for code in commonest]
        keys = whole_keys([part.take(first_rows) for part in ours])
        # The figure that is spelled most like another says nothing.
        spellings = Spellings(whole_keys(theirs)) if any(map(_is_text, [*ours, *theirs])) else None
        for key, rows in zip(keys.to_pylist(), rows_by_key[commonest].tolist(), strict=True):
            unmatched.append(Unmatched(key=key, rows=rows, nearest=spellings.nearest(key) if spellings else None))
    return Matches(
        name=name,
        rows=len(counted_codes),
        matched_rows=int(rows_by_key[is_theirs].sum()),
        rows_without_key=len(counted_codes) - int(rows_by_key.sum()),
        keys=int(np.count_nonzero(rows_by_key)),
        matched_keys=int(np.count_nonzero(rows_by_key[is_theirs])),
        unmatched=unmatched,
    )


def whole_keys(parts: Sequence[Any]) -> Any:
    return pc.binary_join_element_wise(*map(spelled, parts), pa.scalar(", ", TEXT))


def _is_text(keys: Any) -> bool:
    return bool(keys.type == TEXT or pa.types.is_dictionary(keys.type))
