import datetime
import json

import pandas as pd
import pytest
from babel.dates import format_date
from babel.numbers import format_decimal
from hypothesis import given
from hypothesis import strategies as st

import scrapefit
from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.schema import Schema
from scrapefit.dataset.typing.infer import why_not_numbers
from scrapefit.extract.rows import Rows
from scrapefit.job.rules import TypeRule


def dataset(cells, lang=None, locale=None, beside=None, **rule):
    columns = {"x": list(cells), **({"other": beside} if beside else {})}
    return Dataset.from_rows(Rows(columns, len(cells), lang=lang), {"x": TypeRule(**rule)} if rule else {}, locale)


def typed(*arguments, **options):
    column = dataset(*arguments, **options).frame["x"]
    return column.astype(object).where(column.notna(), None).tolist()


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234", "12"], [1234, 12]),
        (["1,7", "1,234"], [1.7, 1.234]),
        (["0,123", "1,234"], [0.123, 1.234]),
        (["1.234.567", "1.234"], [1234567, 1234]),
        (["1 234,5", "1\u202f000", "2\u00a0000"], [1234.5, 1000, 2000]),
        (["1'234.50", "12,34,567"], [1234.5, 1234567]),
        (["$5", "-$6", "$-7", "($8)", "$ (9)", "10"], [5, -6, -7, -8, -9, 10]),
        (["5 €", "EUR 6", "7,- €"], [5, 6, 7]),
        (["−3.5%", "+12.5 %", "- 1%", "4"], [-3.5, 12.5, -1, 4]),
        (["1.1k", "850", "2.5M"], [1100, 850, 2500000]),
        (["$5m", "$1.2bn", "$3 million"], [5000000, 1200000000, 3000000]),
        (["１２５０．５", "#DIV/0!", "7"], [1250.5, None, 7]),
        (["5m", "12m"], [5, 12]),
        (["84 m2", "59 m2"], [84, 59]),
        (["6,5 l/100km", "7 l/100km"], [6.5, 7]),
        (["1.", "2."], [1, 2]),
        (["€5 t", "€7 t"], [5, 7]),
        (["1999.99", "2024.10", "2001.01"], [1999.99, 2024.1, 2001.01]),
        (["$1.2T", "$850B"], [1.2e12, 8.5e11]),
        (["1.2M", "850"], [1200000, 850]),
        (["45 k€", "2 M€", "38 000 €"], [45000, 2000000, 38000]),
        (["1,2 Mio. €", "850.000 €", "5 Tsd. €"], [1200000, 850000, 5000]),
        (["3억 5,000", "12,000", "5천"], [350000000, 120000000, 50000000]),
        (["364조 1,234", "9,876"], [364123400000000, 987600000000]),
        (["1 room", "3 rooms"], [1, 3]),
        (["1억 2,000만원", "9,500만원", "3만 5,000원", "1.5조원"], [120000000, 95000000, 35000, 1500000000000]),
        (["3억 5,000", "9,500", "2억", "3억 5천"], [350000000, 95000000, 200000000, 350000000]),
        (["2천5백만", "1만 5천", "500"], [25000000, 15000, 500]),
        ([".642", "1e-3", "2.5E+4"], [0.642, 0.001, 25000]),
        (["0.30000000000000004", "1,000.12345678901234"], [0.30000000000000004, 1000.12345678901234]),
        (["1", "—", "N/A", "None", "", "NA"], [1, None, None, None, None, None]),
    ],
)
def test_numbers(cells, values):
    assert typed(cells) == values


@pytest.mark.parametrize(
    "cells",
    [
        ["00417", "73005"],
        ["76-47", "3-12"],
        ["1,2,3", "4,5"],
        ["10–20", "5"],
        ["4111111111111111", "1"],
        ["$5", "€6"],
        ["5 kg", "5 m"],
        ["5 m2", "5 m3"],
        ["12 Main St", "14 Main St"],
        ["10 May", "12 May"],
        ["+4915112345678", "+4915112345679"],
        ["99p", "£1.50", "50p"],
        ["15.10.", "16.10."],
        ["2024-01-05 10:00-12:00"],
        ["NA", "NO"],
        ["yes", "no"],
        ["1.2.10", "1.3.11"],
        ["2011-12", "2012-13"],
        ["10:30", "11:45"],
        ["010-1234-5678", "010-2222-3333"],
        ["12E345", "13E101"],
        ["4th Avenue", "5th Avenue"],
        ["2024-02-30", "2024-13-01"],
        ["-", "-"],
    ],
)
def test_what_stays_text(cells):
    assert typed(cells) == cells


def test_doubt_is_settled_by_values_then_neighbours_then_language_and_locale_overrides():
    assert typed(["1.234"]) == [1.234]
    assert typed(["1.234"], lang="de-AT") == [1234]
    assert typed(["1.234"], lang="en", beside=["2,5"]) == [1234]
    assert typed(["1.234", "1.5"], lang="de", beside=["2,5", "1"]) == [1.234, 1.5]
    assert typed(["1.234"], lang="en", beside=["2.5"], locale="de") == [1234]
    assert typed(["1.234"], lang="no such language") == [1.234]


def test_one_typo_does_not_change_the_decimal_mark():
    assert typed(["1,107"] * 30 + ["12,34"]) == [1107] * 30 + [None]
    assert typed(["1.107"] * 30 + ["1.234.567"])[0] == 1107


def test_neighbours_that_go_against_the_language_are_pointed_out():
    assert "locale" in dataset(["12.500 €"], lang="de", beside=["1.6"]).notes[0]


def test_brackets_are_no_loss_in_german_statistics():
    assert typed(["(1,2)", "3,4"], lang="de") == ["(1,2)", "3,4"]


def test_months_written_as_decimals():
    assert typed(["2024.1", "2024.9", "2024.10", "N/A"]) == [*pd.to_datetime(["2024-01", "2024-09", "2024-10"]), None]


def test_a_real_number_among_text_keeps_its_value():
    assert typed([1.125] * 9 + ["k.A."], lang="de") == [1.125] * 9 + [None]


def test_a_few_strays_become_missing_and_are_kept():
    result = dataset([*map(str, range(10, 29)), "12a", "sold"])
    assert result.frame["x"].count() == 19
    assert result.frame["_x_text"].dropna().tolist() == ["12a", "sold"]
    assert "'12a', 'sold'" in result.notes[0]


@pytest.mark.parametrize(
    ("cell", "moment"),
    [
        ("2024-02-03", "2024-02-03"),
        ("2024. 2. 3.", "2024-02-03"),
        ("2024년 2월 3일 (토)", "2024-02-03"),
        ("2024.02.03 오후 1:05", "2024-02-03 13:05"),
        ("27/02/2024", "2024-02-27"),
        ("2/27/2024 12:30 A.M.", "2024-02-27 00:30"),
        ("Sat, Feb 3rd, 2024", "2024-02-03"),
        ("Sept. 3, 2024", "2024-09-03"),
        ("3-Feb-24", "2024-02-03"),
        ("3. März 2024", "2024-03-03"),
        ("1er février 2024", "2024-02-01"),
        ("March 2024", "2024-03-01"),
        ("2024-02-03T10:00:01.5+09:00", "2024-02-03 01:00:01.5Z"),
        ("Sat, 03 Feb 2024 10:00:00 GMT", "2024-02-03 10:00Z"),
    ],
)
def test_dates(cell, moment):
    assert typed([cell, "—"]) == [pd.Timestamp(moment), None]


def test_the_order_of_day_and_month_is_never_guessed():
    undecided = dataset(["03/02/2024"], lang="en")
    assert undecided.frame["x"].tolist() == ["03/02/2024"]
    assert "locale" in undecided.notes[0]
    for hint in ({"lang": "en-GB"}, {"locale": "de"}, {"beside": ["27/02/2024"]}, {"format": "%d/%m/%Y"}):
        assert typed(["03/02/2024"], **hint) == [pd.Timestamp("2024-02-03")]
    assert typed(["03/02/2024"], lang="en-US") == [pd.Timestamp("2024-03-02")]
    assert typed(["24.02.03"], lang="ko") == [pd.Timestamp("2024-02-03")]
    with pytest.raises(scrapefit.DataError, match="day or the month"):
        dataset(["03/02/2024"], type="date")


def test_declared_types():
    assert typed(["007", "In stock (22 available)"], type="integer") == [7, 22]
    assert typed(["from $5", "Price: $1,200.50"], type="number") == [5, 1200.5]
    assert typed(["ca.50", "Rs.500", "▼300", "△1"], type="number") == [50, 500, -300, 1]
    assert typed(["1,234"], decimal=",") == [1.234]
    assert typed(["Yes", "nein", "-"], type="boolean") == [True, False, None]
    assert typed(["1", "2.5"], type="integer") == [1, None]
    assert typed(["12"], type="text") == ["12"]
    assert dataset(["a"], type="category").frame["x"].dtype == "category"
    with pytest.raises(scrapefit.DataError, match="not a number"):
        dataset(["none of it"], type="number")


def test_a_decision_is_replayed_on_new_rows():
    schema = Schema.from_dict(json.loads(json.dumps(dataset(["1.200,5 kg", "7 kg"]).schema.to_dict())))
    assert schema.apply(pd.DataFrame({"x": ["1.234 kg", "8"]}))["x"].tolist() == [1234, 8]
    assert schema.apply(pd.DataFrame({"x": ["2.5"]}))["x"].tolist() == [2.5]
    assert schema.apply(pd.DataFrame({"x": [1.234]}))["x"].tolist() == [1.234]
    with pytest.raises(scrapefit.DataError, match="'5 km'"):
        schema.apply(pd.DataFrame({"x": ["5 km"]}), strict=True)
    prices = dataset(["3억 5,000", "9,500"]).schema
    assert prices.apply(pd.DataFrame({"x": ["8,000", "95000000"]}))["x"].tolist() == [80000000, 95000000]


def test_a_newer_schema_is_refused():
    with pytest.raises(scrapefit.DataError, match="newer"):
        Schema.from_dict({"version": 99})


def test_why_a_column_is_not_numbers():
    assert "currencies" in why_not_numbers(pd.Series(["$5", "€6"]))
    assert "'ask'" in why_not_numbers(pd.Series(["5", "6", "ask"]))
    assert why_not_numbers(pd.Series(["red", "green"])) is None


@given(st.lists(st.integers(0, 400), min_size=1, max_size=8), st.sampled_from([" m", "m2", " kg", " l/100 km", "개"]))
def test_a_unit_never_disturbs_the_next_cell(numbers, unit):
    assert typed([f"{number}{unit}" for number in numbers]) == numbers


LOCALES = st.sampled_from(["en_US", "en_GB", "de", "fr", "de_CH", "ko", "it", "pl", "sv", "es", "nl"])


@given(st.lists(st.decimals(-(10**11), 10**11, places=3), min_size=1, max_size=8), LOCALES)
def test_numbers_as_any_locale_writes_them_read_back_exactly(numbers, locale):
    cells = [format_decimal(number, locale=locale) for number in numbers]
    assert typed(cells, locale=locale) == list(map(float, numbers))


@given(
    st.lists(st.dates(datetime.date(1900, 1, 1), datetime.date(2099, 12, 31)), min_size=1, max_size=8),
    LOCALES,
    st.sampled_from(["medium", "long", "full"]),
)
def test_dates_as_any_locale_writes_them_read_back(dates, locale, style):
    assert typed([format_date(date, style, locale) for date in dates], lang=locale) == list(map(pd.Timestamp, dates))


@given(st.lists(st.text("0123456789.,-+ $%()/:eEkm억만천원년T", max_size=12), min_size=1, max_size=9))
def test_no_cell_is_ever_lost_in_typing(cells):
    frame = dataset(cells).frame
    kept = frame.notna().any(axis=1)
    assert all(is_kept or cell.strip() in ("", "-", "--") for cell, is_kept in zip(cells, kept, strict=True))


@pytest.mark.parametrize(
    "cells",
    [["3 days ago", "12 days ago"], ["3d ago", "5d ago"], ["3일 전", "5일 전"], ["3日前", "5日前"], ["3 dni temu"]],
)
def test_relative_dates_are_no_numbers(cells):
    assert typed(cells) == cells


@pytest.mark.parametrize(
    ("cells", "values"),
    [(["500 years ago", "12,000 years ago"], [500, 12000]), (["2人前", "4人前"], [2, 4]), (["3전", "5전"], [3, 5])],
)
def test_what_only_resembles_a_relative_date_is_a_number(cells, values):
    assert typed(cells) == values
