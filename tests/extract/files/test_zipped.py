import io
import struct
import unicodedata
import zipfile

import pytest
import xlsxwriter
from loopback import links

import scrapefit
from scrapefit.errors import PageError
from scrapefit.extract.files import zipped
from scrapefit.extract.files.data_file import read_data_file
from scrapefit.page.payload import Payload

JANUARY, FEBRUARY = "city,price\nSeoul,10\nBusan,20\n", "price,city\n30,Daegu\n"


def zip_of(members, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as package:
        for name, body in members.items():
            package.writestr(name, body)
    return content.getvalue()


def workbook_of(sheets, hidden=()):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        for name, lines in sheets.items():
            sheet = book.add_worksheet(name)
            for row, line in enumerate(lines):
                sheet.write_row(row, 0, line)
            if name in hidden:
                sheet.hide()
    return content.getvalue()


def read(body, **keys):
    rows = read_data_file(Payload(body), **keys)
    return {name: rows.values(name) for name in rows.columns}


BOOK = workbook_of(
    {
        "Notes": [["by", "on"], ["us", "Monday"], ["them", "Friday"]],
        "2023": [["city", "price"], ["Ulsan", 40]],
        "2024": [["city", "price"], ["Jeju", 50]],
        "2025": [],
        "2022": [["city", "price"], ["Draft", 0]],
    },
    hidden=["2022"],
)


def test_members_with_the_same_columns_are_stacked_and_the_rest_is_passed_over():
    body = zip_of({"a/1.csv": JANUARY, "a/": "", "2.CSV": FEBRUARY, "__MACOSX/a/._1.csv": "\0", "README.txt": "Hello"})
    rows = read(body)
    assert (rows["city"], rows["price"]) == (["Seoul", "Busan", "Daegu"], ["10", "20", "30"])
    assert rows["_file"] == ["a/1.csv", "a/1.csv", "2.CSV"]
    assert read(body, members=["1.*"])["city"] == ["Seoul", "Busan"]


def test_sheets_are_picked_by_name_or_glob():
    assert list(read(BOOK, sheets=["2024"])) == ["city", "price"]
    assert read(BOOK, sheets=["2022"])["city"] == ["Draft"]
    rows = read(zip_of({"book.xlsx": BOOK}), sheets=["20*"])
    assert (rows["city"], rows["_sheet"], rows["_file"]) == (["Ulsan", "Jeju"], ["2023", "2024"], ["book.xlsx"] * 2)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("서울특별시 아파트 실거래가.csv", "cp949"),
        (unicodedata.normalize("NFD", "서울.csv"), "utf-8"),
        ("Übersicht.csv", "cp437"),
    ],
)
def test_a_name_is_read_as_its_system_wrote_it(name, encoding):
    raw = name.encode(encoding)
    body = zip_of({"x" * len(raw): JANUARY}).replace(b"x" * len(raw), raw)
    assert read(body, members=[f"{name[:-4]}*"])["_file"][0] == unicodedata.normalize("NFC", name)


def lying_about_its_size():
    body = zip_of({"a.csv": JANUARY * 1000})
    return body.replace(struct.pack("<I", len(JANUARY) * 1000), struct.pack("<I", len(JANUARY)))


@pytest.mark.parametrize(
    ("body", "keys", "says"),
    [
        (
            zip_of({"1.csv": JANUARY, "codes.csv": "a,b\n1,2\n"}),
            {},
            r"`file`:\n  1.csv: city, price\n  codes.csv: a, b",
        ),
        (zip_of({"1.csv": JANUARY}), {"members": ["*.tsv"]}, "matches nothing. The file has: 1.csv"),
        (BOOK, {"sheets": ["Data"]}, "has: Notes, 2023, 2024, 2025$"),
        (BOOK, {"sheets": ["*"]}, "sheets have different columns"),
        (BOOK, {"sheets": ["2025"]}, "is empty"),
        (zip_of({}), {}, "is empty"),
        (zip_of({"in.zip": zip_of({"1.csv": JANUARY})}), {}, "inside a ZIP"),
        (zip_of({"1.csv": JANUARY}, zipfile.ZIP_BZIP2), {}, "another method"),
        (zip_of({"1.csv": JANUARY})[:-30], {}, "not a ZIP file"),
        (zip_of({"1.csv": JANUARY}, zipfile.ZIP_STORED).replace(b"Seoul,10", b"Seoul,11"), {}, "1.csv: it is damaged"),
        (lying_about_its_size(), {}, "a.csv: it is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_says_why(body, keys, says):
    with pytest.raises(PageError, match=says):
        read(body, **keys)


def test_the_limits_count_members_and_the_workbooks_inside(monkeypatch):
    monkeypatch.setattr(zipped, "MAX_UNPACKED_BYTES", 2 * len(BOOK))
    with pytest.raises(PageError, match="unpacks to more than"):
        read(zip_of({"book.xlsx": BOOK}))
    monkeypatch.setattr(zipped, "MAX_MEMBERS", 1)
    with pytest.raises(PageError, match="more than 1 members"):
        read(zip_of({"1.csv": JANUARY, "2.csv": JANUARY}))


def test_a_job_follows_links_into_files_and_writes_no_member_out(site, tmp_path):
    site.pages = {
        "/": links("a.zip", "b.xlsx", "c.csv"),
        "/a.zip": zip_of({"../../out.csv": JANUARY, "codes.json": "[]"}),
        "/b.xlsx": BOOK,
        "/c.csv": FEBRUARY,
    }
    follow = {"url": "{link}", "file": "*.csv", "sheet": 2024}
    job = {"url": site.url, "rows": "a", "fields": {"link": "::attr(href)"}, "follow": follow}
    rows = scrapefit.crawl(job | {"http": {"rate": "unlimited"}}, tmp_path / "a/b")
    assert (rows["city"].tolist(), rows["price"].tolist()) == (["Seoul", "Busan", "Jeju", "Daegu"], [10, 20, 50, 30])
    assert rows["_file"].fillna("").tolist() == ["../../out.csv"] * 2 + [""] * 2
    assert not list(tmp_path.rglob("out.csv"))


def test_a_zip_that_unpacks_past_max_size_is_refused(tmp_path):
    (tmp_path / "a.zip").write_bytes(zip_of({"a.csv": JANUARY * 1000}))
    with pytest.raises(scrapefit.CrawlError, match=r"unpacks to 29,000 bytes.*http\.max_size"):
        scrapefit.crawl({"url": tmp_path / "a.zip", "http": {"max_size": "20KB"}})


def test_a_part_cannot_be_picked_beside_other_rules():
    with pytest.raises(scrapefit.JobError, match="sheet: picks a part"):
        scrapefit.crawl({"url": "a.xlsx", "sheet": "Data", "table": "table"})
