"""A typed frame becomes blocks of numbers, by rules learnt from the training rows."""

import logging
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

from scrapefit.model.arrays import Array
from scrapefit.model.column_kinds import as_floats, kind_of
from scrapefit.model.features.codes import is_code
from scrapefit.model.features.ratios import ratio, telling_ratios
from scrapefit.model.features.text.cells import Cells
from scrapefit.model.features.text.embedding import TextEmbedding, Wording
from scrapefit.model.features.text.quantities import Length, Reader, find_reader
from scrapefit.model.features.text.tags import TagCount, Tags
from scrapefit.model.stored_names import stored_as

logger = logging.getLogger(__name__)

MOST_LEVELS, MOST_AXES = 1000, 64
WELL_KNOWN = 20  # rows of a level, which then needs no help from how it is spelt
FREE_TEXT = 0.3  # distinct cells for each row
LARGE = 50_000
UNSEEN = -1
LARGEST = 1e37  # near the most that a 32-bit float holds
CALENDAR_PARTS = ("month", "day_of_week", "hour")


@dataclass(frozen=True)
class Blocks:
    """Encoded rows. `codes` number each column's levels from the commonest; -1 is a rare or unseen one."""

    numbers: Array
    codes: Array
    tags: Array
    texts: list[Wording]

    def __len__(self) -> int:
        return len(self.numbers)

    def take(self, rows: slice) -> "Blocks":
        return Blocks(self.numbers[rows], self.codes[rows], self.tags[rows], [text.take(rows) for text in self.texts])


@stored_as("encoder")
class Encoder(TransformerMixin, BaseEstimator):
    """Reads the columns it was fitted on, and ignores any others. Text that repeats is a category as well.

    With `overlap`, a column is read in every way that suits it, and ratios are added. That helps a blend, but
    would leave a linear model's coefficients without a meaning of their own.
    """

    def __init__(self, overlap: bool = True, seed: int = 0) -> None:
        self.overlap = overlap
        self.seed = seed

    def fit(self, frame: pd.DataFrame, y: Any = None) -> Self:
        self.fit_transform(frame, y)
        return self

    def fit_transform(self, frame: pd.DataFrame, y: Any = None) -> Blocks:
        self.numbers_: list[str] = []
        self.dates_: list[tuple[str, str]] = []
        self.readers_: list[tuple[str, Reader]] = []
        self.ratios_: list[tuple[int, int]] = []
        self.levels_: dict[str, Array] = {}
        self.tags_: dict[str, Tags] = {}
        self.embeddings_: dict[str, TextEmbedding] = {}
        target = None if y is None else _as_numbers(y)
        for name, column in frame.items():
            kind = kind_of(column)
            if kind == "number":
                self._fit_number(name, column, target)
            elif kind == "date":
                self.dates_ += [(name, part) for part in _telling_parts(column)]
            else:
                cells = Cells.of(column)
                self._fit_text(name, cells, is_category=kind == "category" or not any(map(str.strip, cells.texts)))
        blocks = self.transform(frame)
        if self.overlap and target is not None:
            self.ratios_ = telling_ratios(blocks.numbers, target)
        if made := self.number_names()[len(self.numbers_) :]:
            logger.info("Made the features %s", made)
        return Blocks(self._with_ratios(blocks.numbers), blocks.codes, blocks.tags, blocks.texts)

    def transform(self, frame: pd.DataFrame) -> Blocks:
        worded = {*self.levels_, *self.tags_, *self.embeddings_, *(name for name, _ in self.readers_)}
        cells = {name: Cells.of(frame[name]) for name in worded}

        def by_row(name: str, read: Any) -> Array:
            return read(cells[name].texts)[cells[name].positions]

        numbers = [as_floats(frame[name]) for name in self.numbers_]
        numbers += [_date_part(frame[name], part) for name, part in self.dates_]
        numbers += [by_row(name, reader.read) for name, reader in self.readers_]
        codes = [by_row(name, pd.Index(levels).get_indexer) for name, levels in self.levels_.items()]
        return Blocks(
            numbers=self._with_ratios(_side_by_side(numbers, len(frame), float)),
            codes=_side_by_side(codes, len(frame), np.int32),
            tags=_side_by_side([by_row(name, tags.read) for name, tags in self.tags_.items()], len(frame), bool),
            texts=[embedding.transform(cells[name]) for name, embedding in self.embeddings_.items()],
        )

    def number_names(self) -> list[str]:
        """What each column of `Blocks.numbers` stands for."""
        names = [*self.numbers_, *(f"{name} ({part})" for name, part in self.dates_)]
        names += [f"{name} ({part})" for name, reader in self.readers_ for part in reader.parts]
        return names + [f"{names[top]} / {names[bottom]}" for top, bottom in self.ratios_]

    def _fit_number(self, name: str, column: pd.Series, target: Array | None) -> None:
        if is_code(column, target):
            logger.info("Column %r holds codes, so each is a level", name)
            self._fit_levels(name, Cells.of(column), least=1)
            if not self.overlap:
                return
        self.numbers_.append(name)

    def _fit_text(self, name: str, cells: Cells, *, is_category: bool) -> None:
        if is_category and not self.overlap:
            self._fit_levels(name, cells, least=1)
            return
        sample = cells.sample(self.seed)
        if reader := find_reader(sample):
            self.readers_.append((name, reader))
        if tags := Tags.fit(sample):
            logger.info("Column %r lists tags, parted by %r", name, tags.separator)
            self.tags_[name] = tags
            if not self.overlap:
                return
            self.readers_.append((name, TagCount(tags.separator)))
        self._fit_levels(name, cells, least=1 if is_category else 3)
        if not is_category and _needs_its_wording(cells):
            self._fit_wording(name, cells)

    def _fit_wording(self, name: str, cells: Cells) -> None:
        rows = len(cells.positions)
        rows_per_axis = 3 if self.overlap else 25
        most_axes = MOST_AXES if rows < LARGE else 16
        self.embeddings_[name] = TextEmbedding(int(np.clip(rows // rows_per_axis, 1, most_axes)), self.seed).fit(cells)
        if self.overlap and len(cells.texts) > FREE_TEXT * rows:
            self.readers_.append((name, Length()))

    def _fit_levels(self, name: str, cells: Cells, *, least: int) -> None:
        """Name the levels that have `least` rows, unless those rows are few."""
        counts = cells.counts
        commonest = np.argsort(-counts, kind="stable")[: (counts >= least).sum()]
        if counts[commonest].sum() > counts.sum() / 10:
            self.levels_[name] = np.array([cells.texts[at] for at in commonest[:MOST_LEVELS]], dtype=str)

    def _with_ratios(self, numbers: Array) -> Array:
        ratios = [ratio(numbers[:, top], numbers[:, bottom]) for top, bottom in self.ratios_]
        return (np.column_stack([numbers, *ratios]) if ratios else numbers).clip(-LARGEST, LARGEST)


def _needs_its_wording(cells: Cells) -> bool:
    """Whether more than a few rows have a text that is too rare to be known as a level."""
    counts = cells.counts
    rare = counts[counts < WELL_KNOWN].sum() + np.sort(counts)[:-MOST_LEVELS].sum()
    return bool(rare > len(cells.positions) / 20)


def _side_by_side(columns: list[Array], rows: int, dtype: type) -> Array:
    return np.column_stack(columns).astype(dtype, copy=False) if columns else np.empty((rows, 0), dtype)


def _as_numbers(y: Any) -> Array:
    """Classes with names become whether each row is of the commonest."""
    y = pd.Series(np.ravel(y))
    return (y if y.dtype.kind in "iuf" else y == y.mode()[0]).to_numpy(dtype=float)


def _date_part(dates: pd.Series, part: str) -> Array:
    if kind_of(dates) != "date":  # as when every cell is blank
        dates = pd.to_datetime(dates)
    return as_floats(dates if part == "days" else getattr(dates.dt, part))


def _telling_parts(dates: pd.Series) -> list[str]:
    """The day count, and each calendar part whose values come round several times."""
    cycles = [part for part in CALENDAR_PARTS if 1 < getattr(dates.dt, part).nunique() <= dates.nunique() / 3]
    return ["days", *cycles]
