"""Prices, quantities and dates as different markets write them."""

import datetime
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrapefit.dataset.batches.column import BatchedColumn
from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.schema import Schema
from scrapefit.dataset.typing.decision import Origin
from scrapefit.dataset.typing.replay import in_unit_of
from scrapefit.extract.rows import Rows
from scrapefit.job.rules import TypeRule
from scrapefit.values.column_type import ColumnType
from scrapefit.values.missing import MISSING_WORDS
from scrapefit.values.numbers.fitting import value_in_column

MANUAL = (Path(__file__).parents[3] / "docs/typing.md").read_text(encoding="utf-8")


def dataset(cells, lang=None, earlier=None, fetched_at=None, **rule):
    times = None if fetched_at is None else BatchedColumn.of(pa.array(fetched_at))
    origins = {"x": Origin(lang, earlier=earlier, fetched_at=times)}
    return Dataset.from_rows(Rows({"x": cells}, len(cells)), {"x": TypeRule(**rule)} if rule else {}, origins=origins)


def typed(*arguments, **options):
    column = dataset(*arguments, **options).frame["x"]
    return column.astype(object).where(column.notna(), None).tolist()


def kind_of(*arguments, **options):
    return dataset(*arguments, **options).schema.types["x"]


def moments(*texts):
    return [text and pd.Timestamp(text) for text in texts]


@pytest.mark.parametrize(
    ("kind", "cell", "value"), re.findall(r"^\| (\w+) \| `(.*)` \| `(.*)` \|$", MANUAL, re.MULTILINE)
)
def test_the_manuals_declared_types(kind, cell, value):
    assert str(typed([cell], type=kind)[0]).removesuffix(" 00:00:00") == value


@pytest.mark.parametrize(
    ("cells", "lang", "values"),
    [
        (["CHF 1'250.–", "CHF 80.–"], None, [1250, 80]),
        (["2.450,–", "1.100,–"], "en", [2450, 1100]),
        (["200.000 ₫", "35.000đ"], "en", [200_000, 35_000]),
        (["¥151.234", "¥149.871"], None, [151.234, 149.871]),
        (["Rp 1.250 million"], "en", [1_250_000]),
        (["€1.619", "€1.702"], None, [1.619, 1.702]),
        (["$ 129.900", "$ 89.990"], None, [129_900, 89_990]),
        (["$1.250", "$1.899"], None, [1.25, 1.899]),
        (["KWD 1.250"], None, [1.25]),
        (["1.299:-", "899:-"], None, [1299, 899]),
        (["1.5 Cr", "75 L"], "en-IN", [15_000_000, 7_500_000]),
        (["1,299 €"], None, [1299]),
        (["Rs 45 Lac", "Rs 1.1 Crore"], None, [4_500_000, 11_000_000]),
        (["₺1,2 B", "₺850"], "tr", [1200, 850]),
        (["1,5 mil millones", "300 millones"], "es", [1.5e9, 3e8]),
        (["elfu 9.3", "milioni 2"], "sw", [9300, 2e6]),
        (["9,9 þ.", "2 milljónir"], "is", [9900, 2e6]),
        (["4,6 K", "2 M"], "es-AR", [4600, 2e6]),
        (["(93,31 $ US)", "5 $ US"], "fr-CA", [-93.31, 5]),
        (["\u200f9.2 מיליון"], "he", [9.2e6]),
        (["8,8 milers de milions"], "ca", [8.8e9]),
        (["1.4bn", "216m"], None, [1.4e9, 216e6]),
        (["%12,5", "-%3"], "tr", [12.5, -3]),
        (["१,२५०", "๔๕"], None, [1250, 45]),
        (["١٬٢٥٠٫٥"], "ar", [1250.5]),
        (["1.5% ↓", "2% ↑"], None, [-1.5, 2]),
        (["▲12", "340"], "ja", [-12, 340]),
        (["▲12", "▽3", "△4"], "ja", [12, -3, 4]),
        (["1er", "2e", "3ème"], "fr", [1, 2, 3]),
        (["3rd floor", "1st floor"], None, [3, 1]),
        (["2 hrs and 21 mins", "45 mins", "1 hr"], None, [141, 45, 60]),
        (["5m30s", "1m20s"], None, [330, 80]),
        (["2h 5m", "45m", "50m"], None, [125, 45, 50]),
        (["2시간 30분", "45분"], None, [150, 45]),
        (["1 Std. 5 Min.", "20 Min."], "de", [65, 20]),
        (["7 lb 4 oz", "12 oz"], None, [116, 12]),
        (["2 years", "6 months", "18 months"], None, [24, 6, 18]),
        (["1 km", "500 m"], None, [1, 0.5]),
        (["33㎡", "121평", "84 m2"], None, [33, 400, 84]),
        (["1 gal", "2 L", "3 L"], "en-GB", [4.54609, 2, 3]),
        (["100 kW", "100 PS"], "de", [100, 73.549875]),
        (["5 kg", "500 g"] * 4 + ["3"], None, [5, 0.5] * 4 + [None]),
        (["3억 5,000", "9,500", "협의", "협의"], "ko", [350_000_000, 95_000_000, None, None]),
    ],
)
def test_numbers(cells, lang, values):
    assert typed(cells, lang) == pytest.approx(values)


@pytest.mark.parametrize(
    ("cells", "lang"),
    [
        (["▲12", "340"], None),
        (["▲12", "△30", "45"], "ja"),
        (["2019-", "2021-"], None),
        (["1/4", "3/4"], None),
        (["2y 3m", "1y 6m"], None),
        (["2y", "6m"], None),
        (["12 oz", "500 ml"], None),
        (["$5", "$6", "Red", "Large"], None),
        (["2001-05", "2003-07"], None),
        (["May-June 2024"], "en"),
        (["5 Jan 2024 10:00 CST"], "en"),
        (["2024-01-05 10:00 -12:00"], None),
        (["2024년 1월 5일 3시 30초"], "ko"),
        (["1402/10/15"], "fa"),
        (["Report for 5 May 2024, page 3"], "en"),
    ],
)
def test_what_the_evidence_does_not_decide_stays_text(cells, lang):
    assert typed(cells, lang) == cells


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("Net: -$5", -5),
        ("$5 (20% off)", 5),
        ("2 for $5", 5),
        ("$119. 95", 119.95),
        ("€1'049,95", 1049.95),
        ("1:30 h", 90),
        ("6'2", 74),
        *((cell, None) for cell in ("$5-10", "10 to 20 €", "$5 or $7", "2023/24", "7/2", "12, 15", "10:30 PM")),
    ],
)
def test_a_declared_number_is_read_or_missing_but_never_a_guess(cell, value):
    assert typed([cell, "1"], type="number")[0] == value


def test_two_parts_beside_three_end_in_seconds():
    assert typed(["59:30", "1:02:03"], unit="s") == [3570, 3723]
    assert typed(["3:45", "7"], unit="min") == [None, 7]


def test_a_conversion_is_named():
    assert "g were converted to kg" in dataset(["5 kg", "500 g"]).notes[0]


def test_the_run_before_settles_unit_mark_and_order():
    assert typed(["500 g", "250 g"], earlier=kind_of(["5 kg"])) == [0.5, 0.25]
    assert typed(["1.234"], earlier=kind_of(["2,5"])) == [1234]
    assert typed(["9,500"], earlier=kind_of(["3억 5,000"])) == [95_000_000]
    assert typed(["01/03/2024"], "en-US", earlier=kind_of(["27/02/2024"])) == moments("2024-03-01")


def test_a_typed_column_converts_to_another_types_unit():
    grams, kilos = kind_of(["5 g"]), kind_of(["5 kg"])
    assert in_unit_of(pd.Series([500, None], dtype="Int64"), grams, kilos).fillna(-1).tolist() == [0.5, -1]
    assert in_unit_of(pd.Series([5]), grams, kind_of(["5 m"])) is None
    assert in_unit_of(pd.Series([5]), kind_of(["$5"]), kind_of(["€5"])) is None


def test_new_rows_are_converted_and_their_strays_are_kept():
    schema = dataset(["5 kg", "500 g"]).schema
    with pytest.warns(UserWarning, match="heavy"):
        new = schema.apply(pd.DataFrame({"x": ["2 t", "3", "heavy"]}))
    assert new["x"].dropna().tolist() == [2000, 3]
    assert new["_x_text"].dropna().tolist() == ["heavy"]


def test_a_currency_that_format_1_took_for_a_unit_is_still_read():
    schema = Schema.from_dict({"version": 1, "types": {"x": {"kind": "number", "unit": "zł"}}, "derived": {}})
    assert schema.types["x"] == ColumnType("number", currency="PLN")
    assert schema.apply(pd.DataFrame({"x": ["12 zł"]}), strict=True)["x"].tolist() == [12]


@pytest.mark.parametrize(
    ("cell", "lang", "moment"),
    [
        ("2:21 p.m., December 11, 2014", None, "2014-12-11 14:21"),
        ("22 janvier 2015 à 14h40", "fr", "2015-01-22 14:40"),
        ("Mo., 27.02.2024, 18 Uhr", "de", "2024-02-27 18:00"),
        ("am 5. Mai 2024 um 10 Uhr", "de", "2024-05-05 10:00"),
        ("2024-01-05 10:00 -0500", None, "2024-01-05 15:00Z"),
        ("27.2.2024 klo 5.45 ip.", "fi", "2024-02-27 17:45"),
        ("2016年3月20日(日) 21時40分", "ja", "2016-03-20 21:40"),
        ("令和元年5月1日", None, "2019-05-01"),
        ("H31.4.30", "ja", "2019-04-30"),
        ("5 มกราคม 2567", "th", "2024-01-05"),
        ("23 มี.ค. 2027", "th", "2027-03-23"),
        ("2021 ဇန် 8", "my", "2021-01-08"),
        ("17 tháng 8, 2024 14:30", "vi", "2024-08-17 14:30"),
        ("2024-01-05 10:00 CST", "zh-CN", "2024-01-05 02:00Z"),
        ("2024-01-05 10:00 CST", "en-US", "2024-01-05 16:00Z"),
        ("2024-01-05 10:00 KST", None, "2024-01-05 01:00Z"),
        ("5 Jul 2024 10:00 (UTC+5:30)", None, "2024-07-05 04:30Z"),
        ("Fri Sep 23 2016 10:34:51 GMT+0800 (CST)", None, "2016-09-23 02:34:51Z"),
    ],
)
def test_dates(cell, lang, moment):
    assert typed([cell], lang) == moments(moment)


@pytest.mark.parametrize(
    "cell",
    [
        "5 Jan 2024 evening 8:00",
        "2024-W05-1",
        "Heisei 31.04.30",
        "June to July 2024",
        "yesterday 14.30",
        "2h",
        "05 01 2024",
    ],
)
def test_a_declared_date_is_missing_rather_than_guessed(cell):
    assert typed([cell, "27/02/2024"], "en-GB", type="date") == moments(None, "2024-02-27")


def test_two_digit_years_take_the_century_that_keeps_them_together(monkeypatch):
    class Today(datetime.date):
        @classmethod
        def today(cls):
            return cls(2027, 1, 1)

    monkeypatch.setattr("scrapefit.dataset.typing.dates.date", Today)
    assert [born.year for born in typed(["25/03/65", "14/07/58", "30/01/82"], "en-GB")] == [1965, 1958, 1982]
    assert [due.year for due in typed(["25/03/28", "14/07/55"], "en-GB")] == [2028, 2055]


def test_relative_dates_count_from_each_pages_fetch():
    noon, next_month = (pd.Timestamp(time).timestamp() for time in ("2024-03-10 12:00Z", "2024-03-31 08:00Z"))
    cells = ["3 days ago", "3 days ago", "Posted 2 hours ago", "yesterday 14:30", "1 month ago", "5 Jan 2024"]
    result = dataset(cells, fetched_at=np.array([noon, next_month, noon, noon, next_month, noon]), type="date")
    expected = ("2024-03-07 12:00", "2024-03-28 08:00", "2024-03-10 10:00", "2024-03-09 14:30", "2024-02-29 08:00")
    assert result.frame["x"].tolist() == moments(*expected, "2024-01-05")
    assert result.schema.types["x"].is_relative
    assert not kind_of(["5 Jan 2024"]).is_relative


def test_yesterday_is_by_the_pages_clock_and_a_day_without_a_year_is_not_relative():
    evening = np.full(3, pd.Timestamp("2024-03-10 23:00Z").timestamp())
    found = typed(["어제", "3일 전", "3월 5일"], "ko", fetched_at=evening, type="date")
    assert found == moments("2024-03-10 08:00", "2024-03-08 08:00", None)


PIECES = (
    "0|1|05|12|250|2024|123456789012345678|.|,|-|/|:| |(|)|$|€|%|▲|▼|½|'|\"|e|h|m|m2|kg|g|k|st|PT|H|만|억|년|월|일|時|٣"
    "|Jan|pm|UTC|+|T|Mio.|令和"
)
CELLS = st.lists(st.sampled_from(PIECES.split("|")), min_size=1, max_size=8).map("".join)


@settings(max_examples=150)
@given(st.lists(CELLS, min_size=1, max_size=4), st.sampled_from([None, "de", "ja"]), st.booleans())
def test_a_column_and_one_text_read_alike_and_no_cell_is_lost(cells, lang, declared):
    result = dataset([*cells, "1"], lang, **({"type": "number"} if declared else {}))
    kind = result.schema.types["x"]
    for cell, (value, *kept) in zip(cells, result.frame.itertuples(index=False), strict=False):
        if pd.isna(value):
            assert cell in kept or cell.strip() in MISSING_WORDS
        elif kind.kind == "number":
            assert value == pytest.approx(value_in_column(cell, kind), rel=1e-14)
