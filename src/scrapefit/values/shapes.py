"""A column's cells, grouped by shape, so that a million of them are parsed by looking at a handful.

Parsers work out, once per shape, what each digit is worth; `Shapes.sum` then does the arithmetic.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import compress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scrapefit.values.digits import SPELLED_WITH_DIGITS, Weights, has_foreign_digits, shape_of, with_ascii_digits
from scrapefit.values.missing import MISSING_WORDS

Mask = NDArray[np.bool_]

_ZERO, _NINE, _DIGIT_BITS = np.uint8(ord("0")), np.uint8(ord("9")), np.uint8(15)
_NULL_IS_A_SHAPE = pc.DictionaryEncodeOptions("encode")
_FEW_CELLS = 100  # that Python groups sooner than NumPy and Arrow start
_SHAPES_OF_UNITS = {spelling: re.sub("[0-9]", "9", spelling) for spelling in SPELLED_WITH_DIGITS}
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


class Tally(ABC):
    """A column's shapes, in the order of its cells, and how many cells have each. Its type is decided from these."""

    def __init__(self, distinct: list[str], counts: list[int]) -> None:
        self.distinct, self.counts, self.size = distinct, counts, sum(counts)
        self.readings: dict[Any, Any] = {}  # what parsers have worked out, for them to use again
        self.say_nothing = [shape.strip().lower() in MISSING_WORDS for shape in distinct]
        self.said = self.size - self.count(self.say_nothing)  # how many cells say something

    def count(self, by_shape: Sequence[Any]) -> int:
        """How many cells have a shape whose value is true."""
        return sum(compress(self.counts, by_shape))

    @abstractmethod
    def batches(self) -> Iterable["Shapes"]:
        """For what only the cells themselves can tell. Each batch has its own `distinct`."""


class Shapes(Tally):
    """Of cells that are in memory."""

    def __init__(self, texts: Any) -> None:
        """`texts` is an Arrow array of large strings."""
        self._group(pa.concat_arrays([texts]) if texts.offset else texts)
        if has_foreign_digits("".join(self.distinct)):
            self._group(pa.array([text and with_ascii_digits(text) for text in texts.to_pylist()], texts.type))
        super().__init__(self.distinct, np.bincount(self._shape_of).tolist())

    def batches(self) -> Iterable["Shapes"]:
        return [self]

    def _group(self, texts: Any) -> None:
        self.texts = texts
        _, offset_buffer, data_buffer = texts.buffers()
        offsets = np.frombuffer(offset_buffer, np.int64, len(texts) + 1)
        self._starts = offsets[:-1]
        self._bytes = np.frombuffer(data_buffer or b"\0", np.uint8)
        if len(texts) > _FEW_CELLS or not self._group_few():
            self._group_many(offsets)

    def _group_few(self) -> bool:
        """False if a cell holds the NUL that is to part them."""
        shapes = shape_of("\0".join([text or "" for text in self.texts.to_pylist()])).split("\0")
        self.distinct = list(dict.fromkeys(shapes))
        self._shape_of: NDArray[np.intp] = np.fromiter(map(self.distinct.index, shapes), np.intp, len(shapes))
        return len(shapes) == len(self.texts)

    def _group_many(self, offsets: NDArray[np.int64]) -> None:
        """This is `shape_of` for a whole column."""
        data = self._bytes[: offsets[-1]]
        is_digit = data - _ZERO < 10
        is_blanked = np.empty(len(data) + 1, bool)
        is_blanked[1:] = is_digit  # a digit is blanked if it follows one in its cell, or is no zero
        is_blanked[offsets] = False
        blanked = np.maximum(data, ((is_blanked[:-1] | (data != _ZERO)) & is_digit).view(np.uint8) * _NINE)
        self._group_by(blanked)
        shapes = " ".join(self.distinct)
        if spellings := [spelling for spelling, shape in _SHAPES_OF_UNITS.items() if shape in shapes]:
            for spelling in spellings:
                at = _places_of(spelling.encode(), data, offsets)
                blanked[at] = data[at]
            self._group_by(blanked)

    def _group_by(self, blanked: NDArray[np.uint8]) -> None:
        buffers = [*self.texts.buffers()[:2], pa.py_buffer(blanked)]
        shaped = pa.Array.from_buffers(self.texts.type, len(self.texts), buffers)
        encoded = pc.call_function("dictionary_encode", [shaped], _NULL_IS_A_SHAPE)
        self.distinct = [shape or "" for shape in encoded.dictionary.to_pylist()]
        self._shape_of = np.frombuffer(encoded.buffers()[1], np.int32, len(shaped)).astype(np.intp)

    def spread(self, by_shape: Sequence[Any]) -> NDArray[Any]:
        """One value for each shape, to one for each cell."""
        return np.array(by_shape).take(self._shape_of, axis=0)

    def sum(self, by_shape: Sequence[Weights]) -> NDArray[np.int64]:
        """For each cell, the sum of its digits times their weights."""
        if not any(by_shape):
            return np.zeros(len(self._starts), np.int64)
        places, weights = _as_tables(tuple(by_shape))
        sums = np.empty(len(self._starts), np.int64)
        for start in range(0, len(sums), _BLOCK):
            block = slice(start, start + _BLOCK)
            positions = places.take(self._shape_of[block], axis=1)
            positions += self._starts[block]
            worths = weights.take(self._shape_of[block], axis=1)
            worths *= self._bytes.take(positions, mode="clip") & _DIGIT_BITS
            np.add.reduce(worths, out=sums[block])
        return sums


@lru_cache(maxsize=256)
def _as_tables(by_shape: tuple[Weights, ...]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """A column of places and a column of weights for each shape, padded with zeros."""
    most = max(map(len, by_shape))
    table = np.array([(*weights, *((0, 0),) * (most - len(weights))) for weights in by_shape], np.int64)
    return table[:, :, 0].T.copy(), table[:, :, 1].T.copy()
