import csv
import datetime
import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from xlsxwriter import Workbook

import scrapefit
from scrapefit.pipeline.inputs.data import read_data

CLEAN = "이름,price,day\n사과,1200.5,2024-02-03\n배,7,2024-02-27\n"
EXPECTED = {
    "이름": ["사과", "배"],
    "price": [1200.5, 7],
    "day": [pd.Timestamp("2024-02-03"), pd.Timestamp("2024-02-27")],
}


def read(content):
    return read_data(content.encode() if isinstance(content, str) else content).frame.to_dict("list")


def workbook():
    file = io.BytesIO()
    with Workbook(file, {"default_date_format": "dd.mm.yyyy"}) as book:
        book.add_worksheet("About").write(0, 0, "Prices of fruit")
        sheet = book.add_worksheet("Data")
        sheet.write(0, 1, "A title")
        sheet.write_row(2, 1, list(EXPECTED))
        sheet.write_row(3, 1, ["사과", 1200.5, datetime.date(2024, 2, 3)])
        sheet.write_row(5, 1, ["배", 7, datetime.date(2024, 2, 27)])
    return file.getvalue()


SAVED_AS = {
    "clean": CLEAN,
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "cp949": CLEAN.encode("cp949"),
    "excel unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "german": "이름;price;day\n사과;1.200,5;03.02.2024\n배;7;27.02.2024\n",
    "sep hint": "sep=|\n" + CLEAN.replace(",", "|"),
    "title": "Fruit, by price\nExported: today\n\n" + CLEAN,
    "title of as many commas": "Exported on Monday, January 4, 2021\n" + CLEAN,
    "title of more commas": "Fruit of the year, red, green, and yellow\n" + CLEAN,
    "commented json": "// today\n/* [1]\n */\n" + pd.read_csv(io.StringIO(CLEAN)).to_json(orient="records", indent=1),
    "padded title": "Fruit,,\n,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,\n\n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "spaces": CLEAN.replace(",", ", ").replace("1200.5", '"1,200.5"'),
    "repeated header": CLEAN.replace("배", "이름,price,day\n배"),
    "footnote": CLEAN + "\nSource: our own\n",
    "html named xls": pd.DataFrame(EXPECTED).to_html(index=False),
    "json lines": pd.read_csv(io.StringIO(CLEAN)).to_json(orient="records", lines=True),
    "json": pd.read_csv(io.StringIO(CLEAN)).to_json(orient="records", indent=1),
    "parquet": pd.DataFrame(EXPECTED).to_parquet(),
    "xlsx": workbook(),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_as_people_save_it(form):
    assert read(SAVED_AS[form]) == EXPECTED


def test_two_header_levels_are_joined():
    assert list(read("site,Rain,Rain\nsite,May,June\nx,1,2\n")) == ["site", "Rain May", "Rain June"]


def test_a_line_of_units_joins_the_header():
    assert read("name,mass\n,kg\nx,1\ny,2\n") == {"name": ["x", "y"], "mass kg": [1, 2]}


def test_a_blank_corner_or_a_blank_line_does_not_hide_the_header():
    assert read(",n\n\nx,1\ny,2\n") == {"column_1": ["x", "y"], "n": [1, 2]}


def test_one_column_with_decimal_commas():
    assert read("price\n1,5\n2,25\n") == {"price": [1.5, 2.25]}


def test_a_file_without_a_header_loses_no_row():
    assert read("1,2\n3,4\n") == {"column_1": [1, 3], "column_2": [2, 4]}


def test_a_last_row_with_only_its_first_value_is_kept():
    assert read("name,n\nx,1\ny,\n")["name"] == ["x", "y"]


def test_a_totals_row_is_marked():
    assert read("name,n\nx,1\ny,2\nTotal,3\n")["_total"] == [False, False, True]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\n1,2\n3,4\n5,6,7\n8,9\n", "line 4"),
        ('a,b\n1,"2\n3,4\n', "line 2"),
        ('a,b\n1,"x\n2,y\n3,"z\n4,w\n', "line 2"),
        (b"SQLite format 3\0 broken", "SQLite"),
        ('a,b\r1,"x\r2,y\r3,"z\r4,w\r', "line 2"),
        ("", "empty"),
        ('{"a": 1}\n{"a": 2}\n{"a": \n', "record 3"),
        ('{"items": [{"a": 1}]}', r"rows: \$.items"),
        ("<html><p>Please log in", "web page"),
        (b"PK\x03\x04 broken", "workbook"),
        (b"PAR1 broken", "Parquet"),
    ],
)
def test_a_broken_file_names_the_cause(content, message):
    with pytest.raises(scrapefit.DataError, match=message):
        read(content)


cells = st.text('ab ,;"\n\t가', max_size=6).map(lambda text: f"x{text}x")


@given(st.lists(st.tuples(cells, cells, cells), min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_whatever_csv_writes_reads_back(rows, delimiter):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([("one", "two", "three"), *rows])
    assert list(zip(*read(file.getvalue()).values(), strict=True)) == rows


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("name,score\r\r\nKim,absent\r\r\nLee,2\r\r\nPark,3\r\r\n", ["name", "score"]),
        ("name,n,n\nKim,absent,absent\nLee,2,3\nPark,3,4\n", ["name", "n", "n_2"]),
        ("a,b\n,?\nx,1\ny,2\n", ["a", "b"]),
        ("Land;2023\nx;13369\ny;3755\nz;1\n", ["Land", "2023"]),
        ("Land;31.12.2021\nx;13369\ny;3755\nz;1\n", ["Land", "31.12.2021"]),
        ("시도,2022,2023\n시도,인구,인구\n시도,명,명\nx,1,2\ny,3,4\nz,5,6\n", ["시도", "2022 인구 명", "2023 인구 명"]),
    ],
)
def test_the_header_and_the_first_row_are_told_apart(content, names):
    columns = read(content)
    assert (list(columns), len(columns[names[0]])) == (names, 3)


def test_open_quotes_in_tsv_are_part_of_the_text():
    content = 'id\ttext\n1\t"Great phone\n2\tok\n3\t"Meh" at best\n'
    assert read(content) == {"id": [1, 2, 3], "text": ['"Great phone', "ok", '"Meh" at best']}


def test_quotes_that_may_have_swallowed_rows_are_reported():
    assert "join 3 lines into 1 row" in read_data(b'id\ttext\n1\t"Great\n2\tok\n3\tabout 12"\n').notes[0]


@pytest.mark.parametrize("last_line", ["3,short\n", "3\n"])
def test_a_long_field_is_read(last_line):
    text = 'He said, "no". ' + "word " * 30_000 + "end"
    assert read(pd.DataFrame({"id": [1, 2], "text": text}).to_csv(index=False) + last_line)["text"][:2] == [text] * 2


def test_a_header_with_spaces_after_its_commas_is_no_title():
    assert list(read("first name, test score\nKim,absent\nLee,2\nPark,3\n")) == ["first name", "test score"]


def test_a_new_key_in_every_record_is_refused():
    with pytest.raises(scrapefit.DataError, match="6,000 different keys"):
        read("".join(f'{{"k{number}": 1}}\n' for number in range(6000)))


def test_only_a_guess_among_code_pages_is_noted():
    text = "item,note\nTea,from £3.50 a pot\n"
    assert "encoding was taken to be cp125" in read_data(text.encode("cp1252")).notes[0]
    assert read_data(text.encode()).notes == read_data(CLEAN.encode("cp949")).notes == []
