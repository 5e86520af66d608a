import subprocess
import sys

import pytest

from scrapefit.values.in_text import find_numbers, is_figure, possible_values, read_number


@pytest.mark.parametrize("text", ["12", "$1,250", "1.234,50 €", "3억 5,000", "2024-01-05", "2-1", "84 m²", "(3.5%)"])
def test_figures(text):
    assert is_figure(text)


@pytest.mark.parametrize("text", ["", "Price", "Q1", "12 Main Street", "3 beds, 2 baths"])
def test_names_are_not_figures(text):
    assert not is_figure(text)


def test_a_cell_is_read_under_its_decimal_mark():
    assert read_number("1.234,50 €", ",") == (1234.5, 0, 10, "", "€")
    assert read_number("1.234,50 €", ".") is None
    assert read_number("3억 5,000").value == 350_000_000
    assert possible_values("1,250") == {1250, 1.25}


@pytest.mark.parametrize(
    ("text", "decimal", "expected"),
    [
        ("Jetzt nur 1.234,50 € inkl.", ",", [("1.234,50 €", 1234.5, "", "€")]),
        ("매매 3억 5,000, 84m2", ".", [("3억 5,000", 350_000_000, "", ""), ("84m2", 84, "m2", "")]),
        ("291.0HP 3.8L V6", ".", [("291.0HP", 291, "HP", ""), ("3.8L", 3.8, "L", ""), ("6", 6, "", "")]),
        ("iPhone 15 128GB", ".", [("15", 15, "", ""), ("128GB", 128, "GB", "")]),
        ("prix: 12 500 €", ",", [("12 500 €", 12500, "", "€")]),
        ("from -5 °C, 10-12", ".", [("-5 °C", -5, "°C", ""), ("10", 10, "", ""), ("12", 12, "", "")]),
        ("sold at $1.2M.", ".", [("$1.2M", 1_200_000, "", "$")]),
        ("rund 2,5 Mio. € wert", ",", [("2,5 Mio. €", 2_500_000, "", "€")]),
        ("5,9 l/100km, CHF 7", ",", [("5,9 l/100km", 5.9, "l/100km", ""), ("CHF 7", 7, "", "CHF")]),
        ("2100 - 2850", ".", [("2100", 2100, "", ""), ("2850", 2850, "", "")]),
        ("190Nm@ 3/15층", ".", [("190Nm", 190, "Nm", ""), ("3", 3, "", ""), ("15층", 15, "층", "")]),
        ("Golf 2.0 TDI", ",", [("2.0 TDI", 2, "TDI", "")]),
    ],
)
def test_numbers_within_a_text(text, decimal, expected):
    found = find_numbers(text, decimal)
    assert [(text[each.start : each.end], each.value, each.unit, each.currency) for each in found] == expected


def test_with_no_decimal_mark_every_reading_is_given():
    assert {number.value for number in find_numbers("was 1,250, now 1.234,50")} == {1250, 1.25, 1234.5}


def test_plain_numbers_load_no_library():
    code = "import sys, scrapefit.values.in_text as t; t.is_figure('5 kg'); t.read_number('1,250'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"numpy", "pyarrow", "pandas", "babel"}.isdisjoint(loaded)
