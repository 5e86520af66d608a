import pytest
from scipy import constants

from scrapefit.values.numbers.units import SIZES, conversion, measures

BY_SCIPY = {
    "mi": constants.mile,
    "yd": constants.yard,
    "ft": constants.foot,
    "in": constants.inch,
    "acres": constants.acre,
    "ha": constants.hectare,
    "sq ft": constants.foot**2,
    "lbs": constants.pound,
    "oz": constants.ounce,
    "st": constants.stone,
    "t": constants.metric_ton,
    "gal": constants.gallon,
    "fl oz": constants.fluid_ounce,
    "Imp. gallons": constants.gallon_imp,
    "l": constants.litre,
    "weeks": constants.week,
    "years": constants.Julian_year,
    "hp": constants.horsepower,
    "GiB": constants.gibi,
}


@pytest.mark.parametrize("unit", BY_SCIPY)
def test_sizes_agree_with_scipy(unit):
    assert float(measures(unit)[0].size) == pytest.approx(BY_SCIPY[unit], rel=1e-12)


def test_every_unit_has_its_english_name():
    from babel.units import format_unit

    for dimension, sizes in SIZES.items():
        for unit in sizes:
            assert measures(format_unit(5, f"{dimension}-{unit}", locale="en")[2:])[0].dimension == dimension


def test_case_is_ignored_only_where_it_does_not_matter():
    assert conversion("KG", "g") == 1000
    assert conversion("MW", "mW") == 10**9
    assert conversion("mw", "W") is None
