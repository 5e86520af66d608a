import pytest

from scrapefit.author.drafting.examples import Example, Fit


@pytest.mark.parametrize(
    ("typed", "shown", "fit"),
    [
        ("1234.5", "1.234,50 €", Fit.ALIKE),
        ("350000000", "3억 5,000만원", Fit.ALIKE),
        ("1 hour 5 minutes", "1 hr 5 mins", Fit.ALIKE),
        ("60 min", "60 g", Fit.NONE),
        ("lamp", "LAMP", Fit.ALIKE),
        ("51", "ships in 51 days or less", Fit.WITHIN),
        ("51", "1,510", Fit.NONE),
    ],
)
def test_an_example_fits_a_value_however_its_number_is_written(typed, shown, fit):
    assert Example("x", typed).fit(shown) == fit
