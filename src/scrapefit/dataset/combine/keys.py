"""Which keys of two tables are the same, and which key a misspelt one may have meant."""

import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scrapefit.dataset.batches.pairs import NO_KEY
from scrapefit.dataset.typing.arrow import TEXT, as_text, to_arrow, to_pandas

_FEW_KEYS = 500  # that can all be compared with a misspelt one
_NEIGHBOURS = 20  # of more, those that begin most like it, and as many that end so

Codes = NDArray[np.int64]


class KeyCodes(NamedTuple):
    """A number for each row: the same where the keys are, and `NO_KEY` where any part of the key is missing."""

    ours: Codes
    theirs: Codes
    bound: int  # every code is below it


def rows_by_code(codes: Codes, bound: int) -> NDArray[np.intp]:
    return np.bincount(codes - NO_KEY, minlength=bound + 1)[1:]


def key_codes(ours: Sequence[Any], theirs: Sequence[Any]) -> KeyCodes:
    """Each side has one Arrow array for each part of the key."""
    return reduce(_paired, map(_codes_of_part, ours, theirs))


def spelled(keys: Any) -> Any:
    """Keys as text. A whole number has no decimals, and a day no time."""
    if pa.types.is_integer(keys.type):
        return keys.cast(TEXT)
    texts = as_text(keys)
    return pc.replace_substring(texts, " 00:00:00", "") if pa.types.is_timestamp(keys.type) else texts


class Spellings:
    def __init__(self, keys: Any) -> None:
        self._written = keys.drop_null()
        self._folded = _folded(self._written)

    def nearest(self, key: str) -> str | None:
        wanted, candidates = _fold(key), self._folded.drop_null()
        if len(candidates) > _FEW_KEYS:
            beginning = _narrowed(candidates, pc.starts_with, [wanted[:end] for end in range(1, len(wanted) + 1)])
            ending = _narrowed(candidates, pc.ends_with, [wanted[-size:] for size in range(1, len(wanted) + 1)])
            candidates = pa.concat_arrays([beginning, ending])
        close = get_close_matches(wanted, candidates.to_pylist(), n=1, cutoff=0.5)
        return self._written[self._folded.index(close[0]).as_py()].as_py() if close else None


def _narrowed(candidates: Any, has: Any, ever_longer_parts: list[str]) -> Any:
    """The few that share the longest of these parts. It is found by bisection, since each try reads them all."""
    while ever_longer_parts and len(candidates) > _NEIGHBOURS:
        middle = len(ever_longer_parts) // 2
        shares = has(candidates, ever_longer_parts[middle])
        if shares.true_count:
            candidates, ever_longer_parts = candidates.filter(shares), ever_longer_parts[middle + 1 :]
        else:
            ever_longer_parts = ever_longer_parts[:middle]
    return candidates[:_NEIGHBOURS]


def _codes_of_part(ours: Any, theirs: Any) -> KeyCodes:
    """Only the distinct values are spelled and folded."""
    sides = [
        to_arrow(keys.dictionary_decode()) if pa.types.is_dictionary(keys.type) else keys for keys in (ours, theirs)
    ]
    if sides[0].type == sides[1].type != TEXT:  # pandas hashes numbers several times as fast as Arrow
        codes, values = pd.factorize(to_pandas(pa.concat_arrays(sides)), size_hint=len(theirs))
        return KeyCodes(codes[: len(ours)], codes[len(ours) :], bound=len(values))
    encoded = [keys.dictionary_encode() for keys in sides]
    distinct = [_folded(spelled(side.dictionary)) for side in encoded]
    shared = pa.concat_arrays(distinct).dictionary_encode()
    ours_codes, theirs_codes = (
        # The index `NO_KEY` picks the last entry.
        np.append(codes, NO_KEY)[_indexes(side)]
        for side, codes in zip(encoded, np.split(_indexes(shared), [len(distinct[0])]), strict=True)
    )
    return KeyCodes(ours_codes, theirs_codes, bound=len(shared.dictionary))


def _indexes(encoded: Any) -> Codes:
    return np.asarray(encoded.indices.fill_null(NO_KEY), np.int64)


def _paired(first: KeyCodes, second: KeyCodes) -> KeyCodes:
    ours, theirs = (
        np.where((one == NO_KEY) | (other == NO_KEY), NO_KEY, one * second.bound + other)
        for one, other in ((first.ours, second.ours), (first.theirs, second.theirs))
    )
    if (bound := first.bound * second.bound) <= len(ours) + len(theirs):
        return KeyCodes(ours, theirs, bound)
    # Most pairs do not occur, so those that do are numbered afresh.
    return _codes_of_part(pa.array(ours, mask=ours == NO_KEY), pa.array(theirs, mask=theirs == NO_KEY))


def _folded(texts: Any) -> Any:
    """Without case, outer spaces or Unicode form. What is then empty is missing."""
    if pc.string_is_ascii(texts).false_count:
        return to_arrow([text and _fold(text) for text in texts.to_pylist()])
    return to_arrow(pc.ascii_lower(pc.ascii_trim_whitespace(texts)))


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold()).strip()
