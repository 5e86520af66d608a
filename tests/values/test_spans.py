import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapefit.values.spans import Span, find_span


@pytest.mark.parametrize(
    ("text", "span"),
    [
        ("2100 - 2850", Span(2100, 2850)),
        ("10-12", Span(10, 12)),
        ("$53K-$91K (estimate)", Span(53_000, 91_000, currency="$")),
        ("$50-60k", Span(50_000, 60_000, currency="$")),
        ("$900-1.2k", Span(900, 1200, currency="$")),
        ("51 to 200 employees", Span(51, 200, "employees")),
        ("500 g – 2 kg", Span(0.5, 2, "kg")),
        ("-5 to 3", Span(-5, 3)),
        ("3 - 1", None),
        ("1920x1080", None),
        ("2 rooms, 84 m²", None),
        ("2 kg - 5 km", None),
        ("2024-03-05", None),
    ],
)
def test_a_range_is_two_ends_in_order(text, span):
    assert find_span(text) == span


def test_ranges_in_other_languages():
    assert find_span("3~5만원", ".", "ko")[:2] == (30_000, 50_000)
    assert find_span("1.200,50 bis 1.400 €", ",", "de") == Span(1200.5, 1400, currency="€")


@given(st.integers(1, 10**7), st.integers(0, 10**7), st.sampled_from(["-", " - ", "–", " ~ ", "~", " to "]))
def test_any_written_range_reads_back(low, width, join):
    assert find_span(f"{low:,}{join}{low + width:,}") == Span(low, low + width)
