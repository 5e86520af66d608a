"""A typed frame becomes blocks of numbers, by rules learnt from the training rows."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

from scrapefit.model.arrays import Array
from scrapefit.model.column_kinds import as_floats, as_text, kind_of
from scrapefit.model.stored_names import stored_as

MOST_LEVELS = 1000
LARGE = 50_000
UNSEEN = -1
LARGEST = 1e37  # near the most that a 32-bit float holds
DATE_PARTS = ("days", "month", "day_of_week", "hour")


@dataclass(frozen=True)
class Blocks:
    """Encoded rows. `codes` number each column's levels from the commonest; -1 is a rare or unseen one."""

    numbers: Array
    codes: Array
    texts: list[Array]

    def __len__(self) -> int:
        return len(self.numbers)


@stored_as("text_embedding")
class TextEmbedding(TransformerMixin, BaseEstimator):
    """TF-IDF of character n-grams, which suits any script, reduced by SVD."""

    def __init__(self, dimensions: int = 16, seed: int = 0) -> None:
        self.dimensions = dimensions
        self.seed = seed

    def fit(self, texts: pd.Series, y: None = None) -> Self:
        distinct = texts.drop_duplicates()
        self.by_word_ = len(distinct) > LARGE or distinct.str.len().mean() > 200
        counts = self._count(distinct.sample(min(len(distinct), 10_000), random_state=self.seed))
        spread = np.bincount(counts.indices, minlength=counts.shape[1])
        self.grams_ = np.argsort(-spread, kind="stable")[: np.clip((spread > 1).sum(), 2, 4000)]
        self.weights_ = TfidfTransformer(sublinear_tf=True).fit(counts[:, self.grams_])
        weighted = self.weights_.transform(counts[:, self.grams_])
        with np.errstate(invalid="ignore", divide="ignore"):
            svd = TruncatedSVD(min(self.dimensions, *weighted.shape), n_iter=2, random_state=self.seed).fit(weighted)
        self.axes_ = svd.components_.T
        return self

    def transform(self, texts: pd.Series) -> Array:
        positions, distinct = texts.factorize()
        return (self.weights_.transform(self._count(distinct)[:, self.grams_]) @ self.axes_)[positions]

    def _count(self, texts: Any) -> Any:
        grams = {"token_pattern": r"\w+"} if self.by_word_ else {"analyzer": "char_wb", "ngram_range": (2, 4)}
        hasher = HashingVectorizer(n_features=2**18, alternate_sign=False, norm=None, dtype=np.float32, **grams)
        return hasher.transform(texts)


@stored_as("encoder")
class Encoder(TransformerMixin, BaseEstimator):
    """Reads the columns it was fitted on, and ignores any others. Text that repeats is a category as well."""

    def __init__(self, rows_per_text_dimension: int = 3, seed: int = 0) -> None:
        self.rows_per_text_dimension = rows_per_text_dimension
        self.seed = seed

    def fit(self, frame: pd.DataFrame, y: Any = None) -> Self:
        dimensions = int(np.clip(len(frame) // self.rows_per_text_dimension, 1, 128 if len(frame) < LARGE else 16))
        self.numbers_: list[tuple[str, str | None]] = []
        self.levels_: dict[str, Array] = {}
        self.embeddings_: dict[str, TextEmbedding] = {}
        for name, column in frame.items():
            kind = kind_of(column)
            if kind == "number":
                self.numbers_.append((name, None))
            elif kind == "date":
                self.numbers_ += [(name, part) for part in _telling_parts(column)]
            else:
                counts = as_text(column).value_counts()
                if kind == "text":
                    counts = counts[counts > 2]
                    self.embeddings_[name] = TextEmbedding(dimensions, self.seed).fit(as_text(column))
                if counts.sum() > len(frame) / 10:
                    self.levels_[name] = counts.index[:MOST_LEVELS].to_numpy(dtype=str)
        return self

    def transform(self, frame: pd.DataFrame) -> Blocks:
        numbers = np.empty((len(frame), len(self.numbers_)))
        for position, (name, part) in enumerate(self.numbers_):
            numbers[:, position] = _date_part(frame[name], part) if part else as_floats(frame[name])
        codes = np.empty((len(frame), len(self.levels_)), dtype=np.int32)
        for position, (name, levels) in enumerate(self.levels_.items()):
            codes[:, position] = pd.Index(levels).get_indexer(as_text(frame[name]))
        texts = [embedding.transform(as_text(frame[name])) for name, embedding in self.embeddings_.items()]
        return Blocks(numbers.clip(-LARGEST, LARGEST), codes, texts)


def _date_part(dates: pd.Series, part: str) -> Array:
    dates = pd.to_datetime(dates)
    return as_floats(dates if part == "days" else getattr(dates.dt, part))


def _telling_parts(dates: pd.Series) -> list[str]:
    """The day count, and each calendar part whose values come round several times."""
    cycles = [part for part in DATE_PARTS[1:] if 1 < getattr(dates.dt, part).nunique() <= dates.nunique() / 3]
    return ["days", *cycles]
