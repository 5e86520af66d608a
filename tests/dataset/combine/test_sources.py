import pandas as pd
import pytest

from scrapefit.dataset.batches.dataset import BatchedDataset
from scrapefit.dataset.combine.sources import stack_sources
from scrapefit.dataset.dataset import Dataset
from scrapefit.errors import DataError


def stack(**sources):
    typed = {name: Dataset.from_frame(pd.DataFrame(columns)) for name, columns in sources.items()}
    return stack_sources({name: BatchedDataset.of(source) for name, source in typed.items()}).whole()


def test_units_become_those_of_the_first_source_that_names_one():
    stacked = stack(bare={"w": ["3"]}, north={"w": ["2 kg"], "id": [2**60 + 1]}, south={"w": ["500 g"]})
    assert stacked.frame["source"].tolist() == ["bare", "north", "south"]
    assert stacked.frame["w"].tolist() == [3, 2, 0.5]
    assert stacked.frame["id"].dropna().tolist() == [2**60 + 1]
    assert (stacked.schema.types["w"].kind, stacked.schema.types["w"].unit) == ("number", "kg")
    assert stacked.notes == [
        "sources.bare: 'w' has no unit, and is taken as kg, as in north.",
        "sources.south: 'w' was converted from g to kg, as in north.",
    ]


def test_an_empty_column_has_no_say():
    stacked = stack(north={"price": pd.array([None], "str")}, south={"price": ["€5"]})
    assert stacked.frame["price"].dropna().tolist() == [5]
    assert stacked.schema.types["price"].currency == "€"


@pytest.mark.parametrize(
    ("north", "south", "message"),
    [
        ("€5", "£5", "is in € in north, and in £ in south"),
        ("5 kg", "5 km", "is in kg in north, and in km in south"),
        ("€5", "5 €/m²", "is in € in north, and in € /m² in south"),
        ("5", "on request", "holds numbers in north and text in south"),
    ],
)
def test_a_column_must_mean_one_thing(north, south, message):
    with pytest.raises(DataError, match=f"'x' {message}"):
        stack(north={"x": [north]}, south={"x": [south]})


def test_a_column_named_source_is_not_overwritten():
    with pytest.raises(DataError, match=r"sources\.north: .*rename"):
        stack(north={"source": ["a"]})
