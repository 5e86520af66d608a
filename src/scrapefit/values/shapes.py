"""A column's cells, grouped by shape, so that a million of them are parsed by looking at a handful.

Parsers work out, once per shape, what each digit is worth; `Shapes.sum` then does the arithmetic.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scrapefit.values.digits import SPELLED_WITH_DIGITS, Weights, has_foreign_digits, with_ascii_digits
from scrapefit.values.missing import MISSING_WORDS

Mask = NDArray[np.bool_]

_ZERO, _NINE = np.uint8(ord("0")), np.uint8(ord("9"))
_NULL_IS_A_SHAPE = pc.DictionaryEncodeOptions("encode")
_MAY_BE_IN_UNITS = re.compile(b"[m/][123]")
_BLOCK = 8192  # cells at a time, so that the work stays in the processor's cache


def _places_of(spelling: bytes, data: NDArray[np.uint8], offsets: NDArray[np.int64]) -> NDArray[np.int64]:
    """The positions in `data` of each `spelling` that lies within one cell, and that no digit follows."""
    starts = np.flatnonzero(data[: 1 - len(spelling)] == spelling[0])
    for step in range(1, len(spelling)):
        starts = starts[data[starts + step] == spelling[step]]
    cell_ends = offsets[np.searchsorted(offsets, starts, "right")]
    ends = starts + len(spelling)
    is_followed = (ends < cell_ends) & (data.take(ends, mode="clip") - _ZERO < 10)
    return (starts[(ends <= cell_ends) & ~is_followed, None] + np.arange(len(spelling))).ravel()


class Shapes:
    def __init__(self, texts: Any) -> None:
        """`texts` is an Arrow array of large strings."""
        self._group(texts)
        if has_foreign_digits("".join(self.distinct)):
            self._group(pa.array([text and with_ascii_digits(text) for text in texts.to_pylist()], texts.type))
        self.readings: dict[Any, Any] = {}  # what parsers have worked out, for them to use again
        self.say_nothing = [shape.strip().lower() in MISSING_WORDS for shape in self.distinct]
        self.said = len(texts) - self.count(self.say_nothing)  # how many cells say something

    def _group(self, texts: Any) -> None:
        self.texts = texts
        validity, offset_buffer, data_buffer = texts.buffers()
        offsets = np.frombuffer(offset_buffer, np.int64)[texts.offset : texts.offset + len(texts) + 1]
        self._starts = offsets[:-1]
        self._bytes = np.frombuffer(data_buffer, np.uint8, offsets[-1]) if offsets[-1] else np.zeros(1, np.uint8)
        is_digit = self._bytes - _ZERO < 10
        follows_digit = np.empty(len(is_digit) + 1, bool)
        follows_digit[1:] = is_digit
        follows_digit[offsets] = False
        blanked = np.where(is_digit & (follows_digit[:-1] | (self._bytes != _ZERO)), _NINE, self._bytes)
        for spelling in SPELLED_WITH_DIGITS if _MAY_BE_IN_UNITS.search(data_buffer or b"") else ():
            at = _places_of(spelling.encode(), self._bytes, offsets)
            blanked[at] = self._bytes[at]
        buffers = [validity, offset_buffer, pa.py_buffer(blanked)]
        shaped = pa.Array.from_buffers(texts.type, len(texts), buffers, offset=texts.offset)
        encoded = pc.call_function("dictionary_encode", [shaped], _NULL_IS_A_SHAPE)
        self.distinct: list[str] = [shape or "" for shape in encoded.dictionary.to_pylist()]
        self._shape_of: NDArray[np.int32] = np.frombuffer(encoded.buffers()[1], np.int32, len(texts))
        self.counts: list[int] = np.bincount(self._shape_of).tolist()

    def count(self, by_shape: Sequence[Any]) -> int:
        """How many cells have a shape whose value is true."""
        return sum(compress(self.counts, by_shape))

    def spread(self, by_shape: Sequence[Any]) -> NDArray[Any]:
        """One value for each shape, to one for each cell."""
        return np.array(by_shape).take(self._shape_of, axis=0)

    def sum(self, by_shape: Sequence[Weights]) -> NDArray[np.int64]:
        """For each cell, the sum of its digits times their weights."""
        if not any(by_shape):
            return np.zeros(len(self._starts), np.int64)
        places, weights = _as_tables(tuple(by_shape))
        blocks = []
        for start in range(0, len(self._starts), _BLOCK):
            shape_of = self._shape_of[start : start + _BLOCK]
            positions = places.take(shape_of, axis=0) + self._starts[start : start + _BLOCK, None]
            blocks.append(np.vecdot(self._bytes.take(positions, mode="clip") & 15, weights.take(shape_of, axis=0)))
        return blocks[0] if len(blocks) == 1 else np.concatenate(blocks)


@lru_cache(maxsize=256)
def _as_tables(by_shape: tuple[Weights, ...]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """A row of places and a row of weights for each shape, padded with zeros."""
    most = max(map(len, by_shape))
    table = np.array([(*weights, *((0, 0),) * (most - len(weights))) for weights in by_shape], np.int64)
    return table[:, :, 0].copy(), table[:, :, 1].copy()
