import pytest

from scrapefit.values.dates.clock import find_clock


@pytest.mark.parametrize(
    ("text", "hours"),
    [("22:30", 22.5), ("6:30 PM", 18.5), ("01:15 22 Mar", 1.25), ("오후 3:30", 15.5), ("12 am", 0), ("at noon", 12)],
)
def test_a_time_of_day_within_a_text(text, hours):
    assert find_clock(text) == hours


@pytest.mark.parametrize("text", ["12.50", "25:70", "3 apples", "5 amps", "2시간", "27.02.2024"])
def test_other_figures_are_no_time(text):
    assert find_clock(text) is None
