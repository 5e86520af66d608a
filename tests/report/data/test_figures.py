import pandas as pd
import pytest

from scrapefit.dataset.dataset import Dataset
from scrapefit.report.data.figures import Writer
from scrapefit.report.scores.meanings import number, shortened
from scrapefit.report.scores.sentences import equation


def writer(cells):
    dataset = Dataset.from_frame(pd.DataFrame({"x": cells}))
    return Writer.of(dataset.frame["x"], dataset.schema)


@pytest.mark.parametrize(
    ("cells", "value", "written"),
    [
        (["3억 5,000만", "7억", "12억 1,000만"], 823_456_789, "8억 2,300만"),
        (["1.234,50 €", "980,00 €", "2.100,99 €"], 1500.4, "1.500 €"),
        ([1_000_001.0, 1_000_002.5, 1_000_004.0], 1_000_003.14159, "1000003.14"),
        ([10, 50_000, 900_000], 123.456, "120"),
        (["152490.0", "3300.0", "80000.0"], 123_456, "123,500"),
    ],
)
def test_an_estimate_has_the_digits_that_tell_answers_apart(cells, value, written):
    assert writer(cells).estimate(value) == written


def test_a_cell_keeps_its_digits_but_for_those_of_a_calculation():
    prices = writer([19.99, 500, 1000 / 3, 2000])
    assert [prices.cell(value) for value in (19.99, 1000 / 3, None)] == ["19.99", "333.3", "–"]
    assert writer([560001, 110001, 400050]).cell(560001) == "560001"


def test_a_difference_has_a_sign_unless_it_rounds_to_nothing():
    assert [writer(["$10", "$90"]).difference(value) for value in (4, -4, -0.001)] == ["+$4", "−$4", "$0"]


def test_figures_with_no_unit():
    assert [number(value) for value in (0, 1200, 0.012345, 4.2e17)] == ["0", "1,200", "0.01235", "4.200e17"]
    assert shortened(167_067_455) == "167.1M"
    assert equation("y", {"x": 9.102109}, -34.670621, Writer()) == "y = 9.1021 × x − 34.671"
    assert equation("y", {"x": -2}, 1, Writer()) == "y = −2 × x + 1"
