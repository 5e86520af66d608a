"""Counts of the words in texts, and of the runs of two to four characters within those words."""

from typing import Any
from zlib import crc32

import numpy as np
import pandas as pd
from scipy import sparse

from scrapefit.model.arrays import Array

BITS = 20
_MIXER = np.uint32(2654435761)  # Knuth's multiplier, which spreads near values far apart


def count_grams(texts: list[str], *, words_only: bool, known: Array | None = None) -> tuple[Any, Array]:
    """A sparse row for each text, and the hash that each column counts: the `known` ones, or else all that are found.

    Each word is cut up once, however often it is used.
    """
    words: dict[str, int] = {}
    by_text = [[words.setdefault(word, len(words)) for word in text.casefold().split()] for text in texts]
    used = np.array([word for text in by_text for word in text], dtype=np.int32)
    starts = np.cumsum([0, *map(len, by_text)])
    usage = sparse.csr_matrix((np.ones(len(used), np.float32), used, starts), (len(texts), len(words)))

    whole = np.array([crc32(word.strip(".,;:!?()\"'").encode(errors="replace")) for word in words], np.uint32)
    found = [(np.arange(len(words)), whole), *([] if words_only else _runs(list(words)))]
    owners, hashes = map(np.concatenate, zip(*found, strict=True))
    hashes >>= 32 - BITS
    if known is None:
        known = np.unique(hashes)
    columns = pd.Index(known).get_indexer(hashes)
    counted = columns >= 0
    cells = (np.ones(counted.sum(), np.float32), (owners[counted], columns[counted]))
    return usage @ sparse.csr_matrix(cells, (len(words), len(known))), known


def _runs(words: list[str]) -> list[tuple[Any, Any]]:
    """For each length, the word and the hash of every run. scikit-learn's `char_wb` does this a tenth as fast."""
    padded = "".join(f" {word} " for word in words)
    characters = np.frombuffer(padded.encode("utf-32-le", errors="replace"), np.uint32)
    owners = np.repeat(np.arange(len(words)), [len(word) + 2 for word in words])
    runs, hashes = [], characters * _MIXER
    for reach in (1, 2, 3):
        hashes = ((hashes[:-1] >> 15) + hashes[:-1] + characters[reach:]) * _MIXER
        within_a_word = owners[:-reach] == owners[reach:]
        runs.append((owners[reach:][within_a_word], hashes[within_a_word]))
    return runs
