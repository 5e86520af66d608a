"""The shapes of a column, counted over all its batches."""

from collections import Counter
from collections.abc import Iterable
from itertools import compress

from scrapefit.dataset.batches.column import BatchedColumn
from scrapefit.dataset.typing.decision import NEARLY_ALL
from scrapefit.spill import Spool
from scrapefit.values.shapes import Shapes, Tally

_MOST_SHAPES = 5000  # numbers and dates come in few shapes, however many there are
_BYTES_PER_SHAPE = 150


class _Summed(Tally):
    def __init__(self, texts: BatchedColumn, counts: Iterable[dict[str, int]]) -> None:
        total: Counter[str] = Counter()
        for of_batch in counts:
            total.update(of_batch)
        super().__init__(list(total), list(total.values()))
        self._texts = texts

    def batches(self) -> Iterable[Shapes]:
        return map(Shapes, self._texts)


def tally_of(texts: BatchedColumn) -> Tally:
    if len(texts.sizes) == 1:
        return Shapes(texts.whole())  # which serve again to convert it
    return _Summed(texts, (_counts(Shapes(batch)) for batch in texts))


def tally_if_regular(texts: BatchedColumn) -> Tally | None:
    """None if the cells have too many shapes to be numbers or dates."""
    if len(texts.sizes) == 1:
        tally = tally_of(texts)
    else:
        # Free text has a shape for every cell. It shows itself before they are all in memory.
        counts, rare = Spool[dict[str, int]](texts.spill, lambda of_batch: _BYTES_PER_SHAPE * len(of_batch)), 0
        for shapes in map(Shapes, texts):
            rare += _cells_of_rare_shapes(shapes)
            if rare > (1 - NEARLY_ALL) * texts.filled:
                return None
            counts.append(_counts(shapes))
        tally = _Summed(texts, counts)
    return None if not tally.said or _cells_of_rare_shapes(tally) > (1 - NEARLY_ALL) * tally.said else tally


def _counts(shapes: Shapes) -> dict[str, int]:
    return dict(zip(shapes.distinct, shapes.counts, strict=True))


def _cells_of_rare_shapes(tally: Tally) -> int:
    if len(tally.distinct) <= _MOST_SHAPES:
        return 0
    saying = compress(tally.counts, [not says_nothing for says_nothing in tally.say_nothing])
    return sum(sorted(saying)[:-_MOST_SHAPES])
