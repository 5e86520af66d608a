import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapefit.dataset.dataset import Dataset
from scrapefit.extract.rows import Rows
from scrapefit.values.numbers.writing import write_number

EXAMPLES = [
    (["$1,250.00", "$3.50"], -1234.5, "-$1,234.50"),
    (["1.234,50 €", "7,00 €"], 12500, "12.500,00 €"),
    (["1.200 kg", "2,5 kg"], 1.234, "1,234 kg"),
    (["CHF 1'250"], 12500, "CHF 12'500"),
    (["₹12,34,567"], 7250000, "₹72,50,000"),
    (["84m²", "59m²"], 72.5, "72.5m²"),
    (["12.5%"], 3, "3.0%"),
    (["1999", "2024"], 2010, "2010"),
    (["$5m", "$1.2bn"], 2500000, "$2500000"),
    (["1,2 Mio. €", "850.000 €"], 2500000, "2.500.000 €"),
    (["1h 42min", "51min"], 90, "90 min"),
    (["3억 5,000", "9,500"], 1_234_000_000, "12억 3,400만"),
    (["3억 5,000", "9,500"], 500, "0.05만"),
    (["1억 2,000만원"], 95_003_000, "9,500만 3,000원"),
    (["3,480万円"], 120_000_000, "1億2,000万円"),
]


def schema_of(cells):
    return Dataset.from_rows(Rows({"x": cells}, len(cells))).schema


@pytest.mark.parametrize(("cells", "value", "written"), EXAMPLES)
def test_a_figure_is_written_as_its_column_wrote_them(cells, value, written):
    assert write_number(value, schema_of(cells).types["x"]) == written


def test_places_round_and_a_missing_value_is_blank():
    assert write_number(351_234_567.8, schema_of(["3억 5,000"]).types["x"], places=-4) == "3억 5,123만"
    assert write_number(1 / 3, places=2) == "0.33"
    assert write_number(float("nan")) == ""


@given(st.sampled_from([cells for cells, _, _ in EXAMPLES]), st.floats(-1e18, 1e18, allow_subnormal=False))
def test_what_is_written_reads_back(cells, value):
    schema = schema_of(cells)
    written = pd.DataFrame({"x": [write_number(value, schema.types["x"])]})
    assert schema.apply(written, strict=True)["x"][0] == pytest.approx(value, rel=1e-14, abs=0)
