import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapefit.values.digits import digit_weights, shape_of, weighted_sum
from scrapefit.values.shapes import Shapes

PIECES = ["0", "1", "2", "7", "9", "m", "m2", "m3", "/100k", "/100 k", ".", " ", "억", "\0"]
CELLS = st.lists(st.none() | st.lists(st.sampled_from(PIECES), max_size=5).map("".join), min_size=1, max_size=8)


@pytest.mark.parametrize(
    ("text", "shape"), [("$1,050.00", "$9,099.09"), ("007", "099"), ("20 m2", "99 m2"), ("m20", "m99"), ("", "")]
)
def test_a_shape_keeps_leading_zeros_and_the_digits_of_units(text, shape):
    assert shape_of(text) == shape


@given(CELLS, st.sampled_from([1, 120]), st.integers(0, 2))
def test_a_column_of_any_length_gives_each_cell_its_own_shape_and_sum(cells, repeats, skipped):
    cells = cells * repeats
    shapes = Shapes(pa.array(["m"] * skipped + cells, pa.large_string())[skipped:])
    numbers = shapes.spread(range(len(shapes.distinct)))
    assert [shapes.distinct[number] for number in numbers] == [shape_of(cell or "") for cell in cells]
    weights = [digit_weights(shape, 0, len(shape)) for shape in shapes.distinct]
    sums = [weighted_sum(cell or "", weights[number]) for cell, number in zip(cells, numbers, strict=True)]
    assert shapes.sum(weights).tolist() == sums
