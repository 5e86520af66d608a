import pytest
from hypothesis import given
from hypothesis import strategies as st

import scrapefit


@pytest.fixture
def read(engine):
    def read(markup, **options):
        frame = scrapefit.read_table(f"<table>{markup}</table>", engine=engine, **{"types": "text", **options})
        return [list(frame), *frame.astype(object).where(frame.notna(), None).to_numpy().tolist()]

    return read


HEAD = "<tr><th>a<th>b"


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (HEAD + "<tr><td rowspan=2>x<td>1<tr><td>2", [["x", "1"], ["x", "2"]]),
        (HEAD + "<tbody><tr><td rowspan=0>x<td>1<tr><td>2<tbody><tr><td>y<td>3", [["x", "1"], ["x", "2"], ["y", "3"]]),
        (HEAD + "<tr><td>x<td rowspan=9>1<tr>", [["x", "1"], [None, "1"]]),
        (HEAD + "<tr><td>x<tr><td><td>2", [["x", None], [None, "2"]]),
        (HEAD + "<tr><td colspan=100%><hr><tr><td> <td><tr><td>x<td>1" + HEAD, [["x", "1"]]),
        (HEAD + "<tr hidden><td>no<td>0<tr><td>x<td>1", [["x", "1"]]),
        ("<tr><th>a<th hidden>id<th>b<tr><td>x<td style='display:none'>9<td>1", [["x", "1"]]),
        ("<col><col style='visibility:collapse'><tr><th>a<th>id<th>b<tr><td>x<td>9<td>1", [["x", "1"]]),
        (HEAD + "<tr><td>x<td><table><tr><td>1<td>2</table>", [["x", "1 2"]]),
        ("<tr><th colspan=2>Title" + HEAD + "<tr><td>x<td>1", [["x", "1"]]),
        ("<tr><th colspan=2>a<th>b<tr><td colspan=2>x<td>1", [["x", "1"]]),
        ("<tbody><tr><td>x<td>1<thead>" + HEAD, [["x", "1"]]),
        ("<tr><td>a<td>b<tr><td>x<td>1<tr><td>y<td>2", [["x", "1"], ["y", "2"]]),
        ("<tr><td><b>a</b><td><b>b</b><tr><td>x<td>y", [["x", "y"]]),
        ("<tr class=top><td>a<td>b<tr><td>x<td>y<tr><td>z<td>w", [["x", "y"], ["z", "w"]]),
        (HEAD + "<tr><th>x<td><tr><th>y<td>2", [["x", None], ["y", "2"]]),
    ],
)
def test_grid(read, markup, expected):
    assert read(markup) == [["a", "b"], *expected]


@pytest.mark.parametrize(
    "markup",
    ["<tr><td>x<td>1<tr><td>y<td>2", "<tr><th>x<td>1<tr><th>y<td>2", "<tr><td><b>x</b><td><b>1</b><tr><td>y<td>2"],
)
def test_a_first_row_of_data_is_not_taken_for_a_header(read, markup):
    assert read(markup) == [["column_1", "column_2"], ["x", "1"], ["y", "2"]]


def test_header_names(read):
    markup = "<tr><th rowspan=2><th colspan=2>Rain<th rowspan=2>n<th rowspan=2>n<tr><th>May<th>June<tr>" + "<td>1" * 5
    assert read(markup)[0] == ["column_1", "Rain May", "Rain June", "n", "n_2"]


def test_years_in_td_are_a_header(read):
    assert read("<tr><td><td>2019<td>2020<tr><td>x<td>5<td>6")[0] == ["column_1", "2019", "2020"]


def test_the_number_of_header_rows_can_be_stated(read):
    assert read(HEAD + "<tr><td>c<td>d<tr><td>x<td>y", header=2) == [["a c", "b d"], ["x", "y"]]
    assert read(HEAD, header=0) == [["column_1", "column_2"], ["a", "b"]]


def test_banners_become_sections(read):
    markup = HEAD + "<tr><td>w<td>0<tr><td colspan=2>North<tr><td>x<td>1<tr><th colspan=9>South<tr><td>y<td>2"
    assert read(markup) == [["a", "b", "_section"], ["w", "0", None], ["x", "1", "North"], ["y", "2", "South"]]


@pytest.mark.parametrize("last", ["<tr><td>Total<td>3", "<tr><td>합계<td>3", "<tfoot><tr><td>All years<td>3"])
def test_a_totals_row_is_marked_and_does_not_spoil_a_type(last, recwarn):
    frame = scrapefit.read_table(f"<table>{HEAD}<tr><td>2020<td>1<tr><td>2021<td>2{last}</table>")
    assert frame["_total"].tolist() == [False, False, True]
    assert frame["a"].dropna().tolist() == [2020, 2021]
    assert frame["_a_text"].notna().tolist() == [False, False, True]
    assert not recwarn


def test_average_as_a_grade_is_no_total(read):
    assert read(HEAD + "<tr><td>Average<td>1<tr><td>Good<td>2<tr><td>Average<td>3")[0] == ["a", "b"]


def test_a_table_in_a_comment_is_read_only_if_there_is_no_other(engine):
    hidden = f"<div id=d><!-- <table>{HEAD}<tr><td>x<td>1</table> --></div>"
    with pytest.warns(scrapefit.DataWarning, match="comment"):
        assert scrapefit.read_table(hidden, "#d table", engine=engine)["b"].tolist() == [1]
    live = scrapefit.read_tables(f"{hidden}<table>{HEAD}<tr><td>y<td>2</table>", engine=engine)
    assert [frame["b"].tolist() for frame in live] == [[2]]


def test_a_selector_may_name_the_tables_wrapper_or_body():
    page = f"<div><table>{HEAD}<tr><td>x<td><table><tr><td>1</table></table></div>"
    assert scrapefit.read_table(page, "div > table > tbody").shape == (1, 2)
    assert [frame.shape for frame in scrapefit.read_tables(page, "div")] == [(1, 2)]


def test_no_table_is_explained():
    with pytest.raises(scrapefit.PageError, match="#prices"):
        scrapefit.read_table("<table id=prices><tr><td>1</table>", "#price")


@pytest.mark.parametrize(
    "markup",
    ["<tr>" + "<td colspan=1000 rowspan=65534>x" * 50 + "<tr>" * 5000, "<tr>" + "<td>x" * 3000 + "<tr><td>y" * 3000],
    ids=["spans", "ragged"],
)
def test_a_table_that_would_explode_is_refused(markup):
    with pytest.raises(scrapefit.PageError, match="limit"):
        scrapefit.read_table(f"<table>{markup}</table>")


@given(st.data())
def test_any_tiling_of_spans_reads_back(data):
    height, width = data.draw(st.integers(1, 5)), data.draw(st.integers(1, 4))
    owner, markup = {}, "<tr><th>key" + "".join(f"<th>c{column}" for column in range(width))
    for row in range(height):
        markup += f"<tr><td>r{row}"
        for column in (column for column in range(width) if (row, column) not in owner):
            room = next((at for at in range(column, width) if (row, at) in owner), width) - column
            columns, rows = data.draw(st.integers(1, room)), data.draw(st.integers(1, height - row))
            markup += f"<td colspan={columns} rowspan={rows}>v{row}{column}"
            owner |= {(row + down, column + over): f"v{row}{column}" for down in range(rows) for over in range(columns)}
    cells = scrapefit.read_table(f"<table>{markup}</table>").drop(columns="key").to_numpy().tolist()
    assert cells == [[owner[row, column] for column in range(width)] for row in range(height)]


@pytest.mark.parametrize("cell", ["12<br>345", "12<sup>100</sup>", "<s>12</s><s>10</s>"])
def test_two_figures_never_become_one_number(cell):
    assert scrapefit.read_table(f"<table><tr><th>a<tr><td>{cell}</table>")["a"].dtype == "str"


def test_a_highlighted_first_row_is_data(read):
    rows = read(HEAD + "<tr><th>합계<th>3<tr><td>x<td>1<tr><td>y<td>2")
    assert rows[:2] == [["a", "b", "_total"], ["합계", "3", True]]


def test_a_row_of_units_and_a_changed_header(read):
    markup = (
        f"<thead>{HEAD}</thead><tr><td><td>kg<tr><td>x<td>1<tr><td>y<td>2<tr><td>z<td>3<tr><th>a<th>2023<tr><td>w<td>4"
    )
    rows = read(markup)
    assert (rows[0], len(rows), rows[-1]) == (["a", "b kg", "_section"], 5, ["w", "4", "2023"])


def test_subtotals_are_marked_but_not_the_company(read):
    body = "".join(f"<tr><td>r<td>{name}<td>1" for name in ["p", "{}", "q", "s", "t", "u"])
    assert [row[-1] for row in read(f"{HEAD}<th>n{body.format('소계')}")[1:3]] == [False, True]
    assert read(f"{HEAD}<th>n{body.format('Total')}")[0] == ["a", "b", "n"]


@pytest.mark.parametrize("mark", ["<html lang=de>", "<body lang=de>", "<meta http-equiv=content-language content=de>"])
def test_where_a_page_declares_its_language(mark):
    assert scrapefit.read_table(f"{mark}<table><tr><th>a<tr><td>1.234</table>")["a"].tolist() == [1234]
