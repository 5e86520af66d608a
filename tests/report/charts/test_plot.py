import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapefit.model.column_kinds import as_floats
from scrapefit.report.charts.plot import Plot, Series
from scrapefit.report.charts.scales import Dates, Logarithms
from scrapefit.report.data.figures import Writer


def plot(values, **scales):
    return Plot(title="", x_name="", y_name="", series=[Series(np.array(values), np.array(values), "line")], **scales)


@given(st.integers(-(10**12), 10**12), st.integers(0, 10**6), st.integers(-6, 3))
def test_each_tick_says_the_value_at_its_place(start, length, power):
    chart = plot([start * 10.0**power, (start + length) * 10.0**power])
    assert len(chart.y_ticks) >= 2
    for axis, ticks in ((chart.x, chart.x_ticks), (chart.y, chart.y_ticks)):
        assert [axis.at(float(text)) for _, text in ticks] == pytest.approx([place for place, _ in ticks], abs=0.2)


@pytest.mark.parametrize(
    ("end", "first"),
    [("2024-01-01 09:00", "00:00"), ("2024-01-20", "2024-01-01"), ("2024-11-01", "2024-01"), ("2031-01-01", "2024")],
)
def test_dates_get_ticks_of_the_calendar(end, first):
    ticks = plot(as_floats(pd.Series([pd.Timestamp("2024-01-01"), pd.Timestamp(end)])), x_scale=Dates()).x_ticks
    assert ticks[0][1] == first and len(ticks) >= 3


def test_a_logarithmic_axis_is_labelled_with_the_values():
    assert [text for _, text in plot([1, 3], y_scale=Logarithms(Writer())).y_ticks][::3] == ["10", "100", "1000"]
