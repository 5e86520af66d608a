import io
import zipfile
from pathlib import Path

import pytest
from xlsxwriter import Workbook

import scrapefit
from scrapefit.pipeline.inputs.data import read_data


def workbook(fill):
    file = io.BytesIO()
    with Workbook(file) as book:
        book.add_worksheet("About").write(0, 0, "Shops")
        sheet = book.add_worksheet("Data")
        sheet.write_column(2, 1, ["shop", "North", "South", "East"])
        sheet.write(2, 2, "rate")
        fill(sheet, lambda code: book.add_format({"num_format": code}))
    return file.getvalue()


@pytest.mark.parametrize("code", ["0%", "0.0 %", "[Red]0.000%"])
@pytest.mark.parametrize("last", [0.4, "40%"])
def test_a_percentage_is_what_the_cell_shows(code, last):
    dataset = read_data(workbook(lambda sheet, shown: sheet.write_column(3, 2, [0.07, -0.01125, last], shown(code))))
    assert dataset.frame["rate"].tolist() == [7, -1.125, 40]
    assert dataset.schema.types["rate"].unit == "%"


def test_a_percent_sign_that_is_only_a_label_scales_nothing():
    content = workbook(lambda sheet, shown: sheet.write_column(3, 2, [7, 8, 9], shown('0"%"')))
    assert read_data(content).frame["rate"].tolist() == [7, 8, 9]


@pytest.mark.parametrize("place", [(1_048_575, 13), (1_048_575, 16_383), (9_000, 600)])
def test_a_stray_cell_far_away_is_refused(place):
    with pytest.raises(scrapefit.DataError, match=r"'Data' spans .* rows and .* columns, nearly all empty"):
        read_data(workbook(lambda sheet, _: sheet.write(*place, "x")))


def test_a_far_cell_that_has_only_a_format_does_no_harm():
    content = workbook(lambda sheet, shown: sheet.write_blank(1_048_575, 16_383, None, shown("0%")))
    assert read_data(content).frame["shop"].tolist() == ["North", "South", "East"]


def open_document(*rows):
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        return f'<table:table-cell office:value-type="percentage" office:value="{value}"/>'

    gap = '<table:table-row table:number-rows-repeated="900000"><table:table-cell/></table:table-row>'
    lines = [f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" if row else gap for row in rows]
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as package:
        package.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        package.writestr("META-INF/manifest.xml", "<manifest/>")
        package.writestr("content.xml", f'<all><table:table table:name="Data">{"".join(lines)}</table:table></all>')
    return file.getvalue()


def test_percentages_in_an_open_document_share_one_scale():
    content = open_document(["shop", "rate"], ["North", 0.1], ["South", "40%"], None)
    assert read_data(content).frame["rate"].tolist() == [10, 40]


@pytest.mark.parametrize("name", ["rates.xls", "rates.ods"])
def test_a_percentage_is_what_the_cell_shows_in_files_that_libreoffice_saved(name):
    dataset = read_data(Path(__file__).with_name(name))
    assert dataset.frame.to_dict("list") == {
        "shop": ["North", "South", "East"],
        "rate": [7, 7, -1.125],
        "again": [7, 7, 40],
        "share": [0.07, 0.5, 0.25],
        "label": [7, 8, 9],
    }
    assert dataset.schema.types["rate"].unit == "%"


def test_a_stray_cell_in_an_open_document_is_refused():
    with pytest.raises(scrapefit.DataError, match="'Data' spans 900,002 rows and 200 columns"):
        read_data(open_document(["shop", "rate"], None, ["x"] * 200))
