"""A text's wording, as a point in a space where like texts lie close."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.preprocessing import normalize
from sklearn.utils import gen_batches
from sklearn.utils.extmath import randomized_svd

from scrapefit.model.arrays import Array, sampled
from scrapefit.model.features.text.cells import Cells
from scrapefit.model.features.text.grams import count_grams
from scrapefit.model.stored_names import stored_as

MANY_TEXTS, LONG_TEXT = 50_000, 200
MOST_FITTED, MOST_GRAMS = 10_000, 10_000
TEXTS_AT_ONCE = 128


@dataclass(frozen=True)
class Wording:
    """A text column, encoded."""

    axes: Array
    """For each row, its place in a few dimensions."""
    grams: Any
    """For each distinct text, the weight of each n-gram, as a sparse matrix."""
    positions: Array
    """For each row, which distinct text it holds."""

    def take(self, rows: Any) -> "Wording":
        distinct, positions = np.unique(self.positions[rows], return_inverse=True)
        return Wording(self.axes[rows], self.grams[distinct], positions)

    def overlaps(self, other: "Wording", scale: Any = 1) -> Array:
        """The cosine of each of these rows' n-grams with each of the other's, times `scale`."""
        batches = (other.grams[batch] for batch in gen_batches(other.grams.shape[0], TEXTS_AT_ONCE))
        by_text = np.hstack([self.grams @ (scale * batch).T.toarray(order="C") for batch in batches])
        return by_text.take(other.positions, axis=1).take(self.positions, axis=0)


@stored_as("text_embedding")
class TextEmbedding(BaseEstimator):
    """TF-IDF of words and of character n-grams, which suit any script, and its reduction by SVD."""

    def __init__(self, dimensions: int = 16, seed: int = 0) -> None:
        self.dimensions = dimensions
        self.seed = seed

    def fit(self, cells: Cells) -> Self:
        sample = sampled(len(cells.texts), MOST_FITTED, seed=self.seed)
        texts = [cells.texts[at] for at in sample]
        self.words_only_ = len(cells.texts) > MANY_TEXTS or bool(np.mean(list(map(len, texts))) > LONG_TEXT)
        counts, hashes = count_grams(texts, words_only=self.words_only_)
        gram = counts.indices
        # A gram that only one row has cannot make two rows alike.
        rows = np.bincount(gram, cells.counts[sample].repeat(np.diff(counts.indptr)), len(hashes))
        kept = np.sort(np.argsort(-rows, kind="stable")[: np.clip((rows > 1).sum(), 2, MOST_GRAMS)])
        self.hashes_ = hashes[kept]
        self.rarity_ = (1 + np.log((1 + len(texts)) / (1 + np.bincount(gram)[kept]))).astype(np.float32)
        grams = self._weighted(counts[:, kept])
        *_, axes = randomized_svd(grams, min(self.dimensions, *grams.shape), n_iter=1, random_state=self.seed)
        self.axes_ = np.ascontiguousarray(axes.T, dtype=np.float16)
        return self

    def transform(self, cells: Cells) -> Wording:
        counts, _ = count_grams(cells.texts, words_only=self.words_only_, known=self.hashes_)
        grams = self._weighted(counts)
        axes = grams @ self.axes_.astype(np.float32)
        return Wording(axes=axes[cells.positions], grams=grams, positions=cells.positions)

    def _weighted(self, grams: Any) -> Any:
        grams.data = (1 + np.log(grams.data)) * self.rarity_[grams.indices]
        return normalize(grams, copy=False)
