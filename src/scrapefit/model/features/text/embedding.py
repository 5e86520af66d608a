"""A text's wording, as a point in a space where like texts lie close."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.utils.extmath import randomized_svd

from scrapefit.model.arrays import Array
from scrapefit.model.stored_names import stored_as

MANY_TEXTS, LONG_TEXT = 50_000, 200
MOST_FITTED, MOST_GRAMS = 10_000, 4000


@stored_as("text_embedding")
class TextEmbedding(BaseEstimator):
    """TF-IDF of character n-grams, which suits any script, reduced by SVD. It takes distinct texts."""

    def __init__(self, dimensions: int = 16, seed: int = 0) -> None:
        self.dimensions = dimensions
        self.seed = seed

    def fit(self, texts: list[str]) -> Self:
        sample = [texts[at] for at in np.random.default_rng(self.seed).permutation(len(texts))[:MOST_FITTED]]
        self.by_word_ = len(texts) > MANY_TEXTS or bool(np.mean(list(map(len, sample))) > LONG_TEXT)
        counts = self._count(sample)
        spread = np.bincount(counts.indices, minlength=counts.shape[1])
        shared = np.flatnonzero(spread > 1) if (spread > 1).sum() > 1 else np.argsort(-spread)[:2]
        self.grams_ = shared[np.argsort(-spread[shared], kind="stable")[:MOST_GRAMS]]
        counts = counts[:, self.grams_]
        self.weights_ = TfidfTransformer(sublinear_tf=True).fit(counts)
        weighted = self.weights_.transform(counts)
        *_, axes = randomized_svd(weighted, min(self.dimensions, *weighted.shape), n_iter=2, random_state=self.seed)
        self.axes_ = np.ascontiguousarray(axes.T)
        return self

    def transform(self, texts: list[str]) -> Array:
        return self.weights_.transform(self._count(texts)[:, self.grams_]) @ self.axes_

    def _count(self, texts: list[str]) -> Any:
        """No n-gram crosses a space, so each word is cut up once, however many texts hold it."""
        words: dict[str, int] = {}
        by_text = [[words.setdefault(word, len(words)) for word in text.split()] for text in texts]
        columns = np.array([word for text in by_text for word in text], dtype=np.int32)
        starts = np.cumsum([0, *map(len, by_text)])
        usage = sparse.csr_matrix((np.ones(len(columns), np.float32), columns, starts), (len(texts), len(words) + 1))
        grams = {"token_pattern": r"\w+"} if self.by_word_ else {"analyzer": "char_wb", "ngram_range": (2, 4)}
        hasher = HashingVectorizer(n_features=2**18, alternate_sign=False, norm=None, dtype=np.float32, **grams)
        return usage @ hasher.transform([*words, ""])
