"""Values as Babel writes them in many locales, read back given the page's language."""

import datetime
import random
from decimal import Decimal

import pandas as pd
import pytest
from babel import Locale
from babel.dates import format_date, format_datetime
from babel.numbers import (
    format_compact_decimal,
    format_currency,
    format_decimal,
    format_percent,
    get_territory_currencies,
)

from scrapefit.dataset.dataset import Dataset
from scrapefit.extract.rows import Rows
from scrapefit.values.numbers.writing import write_number

_LOCALES = """
af_ZA am_ET ar_EG ar_MA ar_SA az_AZ be_BY bg_BG bn_BD ca_ES cs_CZ da_DK de_AT de_CH de_DE el_GR en_AU en_CA en_GB en_IE
en_IN en_US en_ZA es_AR es_CL es_CO es_ES es_MX es_PE et_EE eu_ES fa_IR fi_FI fil_PH fr_CA fr_CH fr_FR he_IL hi_IN hr_HR
hu_HU hy_AM id_ID is_IS it_IT ja_JP ka_GE kk_KZ ko_KR lt_LT lv_LV mk_MK ms_MY nb_NO nl_BE nl_NL pl_PL pt_BR pt_PT ro_RO
ru_RU sk_SK sl_SI sq_AL sr_RS sv_SE sw_KE ta_IN th_TH tr_TR uk_UA ur_PK uz_UZ vi_VN zh_CN zh_HK zh_TW
"""
LOCALES = _LOCALES.split()


def number_columns(locale, draw):
    """Each way of writing numbers: its cells, and what they are worth."""
    currency = get_territory_currencies(Locale.parse(locale).territory)[0]
    numbers = [Decimal(draw.randint(-(10**digits), 10**digits)) / 1000 for digits in draw.choices(range(3, 12), k=4)]
    amounts = [Decimal(draw.randint(-(10**digits), 10**digits)) for digits in draw.choices(range(2, 8), k=4)]
    rounded = [draw.randint(11, 99) * 10**digits for digits in draw.choices(range(4, 9), k=4)]
    yield [format_decimal(number, locale=locale) for number in numbers], numbers
    yield [format_percent(amount / 100, locale=locale) for amount in amounts], amounts
    for style in ("standard", "accounting"):
        yield [format_currency(amount, currency, locale=locale, format_type=style) for amount in amounts], amounts
    cells = [format_compact_decimal(number, format_type="long", locale=locale, fraction_digits=2) for number in rounded]
    if not all(cell.endswith("M") for cell in cells):  # alone, a letter is the column's unit
        yield cells, rounded


def date_columns(locale, draw):
    start = datetime.datetime(2000, 1, 1)
    times = [start + datetime.timedelta(seconds=draw.randrange(30 * 365 * 86400)) for _ in range(4)]
    for style in ("short", "medium", "long", "full"):
        yield [format_date(time, style, locale) for time in times], [time.date() for time in times]
    yield [format_datetime(time, "medium", locale=locale) for time in times], times


def read_back(locale, columns, as_value):
    """For each cell, whether it was read. One that is read must be right."""
    for cells, values in columns(locale, random.Random(locale)):
        dataset = Dataset.from_rows(Rows({"x": cells}, len(cells), lang=locale.replace("_", "-")))
        for cell, found, value in zip(cells, dataset.frame["x"], values, strict=True):
            is_read = not isinstance(found, str) and not pd.isna(found)
            assert not is_read or found == as_value(value), (locale, cell, cells)
            yield is_read


@pytest.mark.parametrize(
    ("columns", "as_value", "least_share"),
    [(number_columns, lambda value: pytest.approx(float(value), rel=1e-12), 0.95), (date_columns, pd.Timestamp, 0.9)],
    ids=["numbers", "dates"],
)
def test_nothing_comes_back_as_another_value_and_most_is_read(columns, as_value, least_share):
    read = [is_read for locale in LOCALES for is_read in read_back(locale, columns, as_value)]
    assert sum(read) >= least_share * len(read)


def test_a_figure_written_as_its_column_writes_reads_back():
    for locale in LOCALES:
        draw = random.Random(locale)
        for cells, _ in number_columns(locale, draw):
            schema = Dataset.from_rows(Rows({"x": cells}, len(cells), lang=locale)).schema
            if schema.types["x"].kind == "number":
                value = round(draw.uniform(-1, 1) * 10 ** draw.randint(0, 10), draw.randint(0, 4))
                written = pd.DataFrame({"x": [write_number(value, schema.types["x"])]})
                assert schema.apply(written, strict=True)["x"][0] == pytest.approx(value, rel=1e-14), (cells, written)
