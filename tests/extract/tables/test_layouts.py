import warnings

import pytest

import scrapefit


def columns(page, selector="table", **options):
    frame = scrapefit.read_table(page, selector, **options)
    return frame.astype(object).where(frame.notna(), None).to_dict("list")


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (
            "<tr><th>Item<th><th colspan=3>2023<tr><td>Sales<td><td>$<td>1,200<td>"
            "<tr><td>Other<td><td colspan=2>(35<td>)<tr><td>Tax<td><td>$<td>—<td>",
            {"Item": ["Sales", "Other", "Tax"], "2023": [1200, -35, None]},
        ),
        ("<tr><th>a<th><th>b<th><tr><td>5<td>€<td>7<td>€<tr><td>6<td>€<td>8<td>€", {"a": [5, 6], "b": [7, 8]}),
        ("<tr><th>a<th colspan=2>b<tr><td>x<td>-<td>5<tr><td>y<td>+<td>6", {"a": ["x", "y"], "b": [-5, 6]}),
        ("<tr><th>a<th colspan=2>b<tr><td>x<td>-<td>5<tr><td>y<td><td>6", {"a": ["x", "y"], "b": [-5, 6]}),
        ("<tr><th>a<th colspan=2>b<tr><td>x<td>(5<td>)%<tr><td>y<td>6<td>%", {"a": ["x", "y"], "b": [-5, 6]}),
    ],
)
def test_a_sign_in_a_cell_of_its_own_belongs_to_its_figure(markup, expected):
    assert columns(f"<table>{markup}</table>") == expected


@pytest.mark.parametrize(
    "markup",
    [
        "<tr><th>a<th>currency<th>b<tr><td>1<td>$<td>5<tr><td>2<td>€<td>6",
        "<tr><th colspan=3>score<th>n<tr><td>1<td>-<td>5<td>x<tr><td>2<td>-<td>6<td>y",
    ],
)
def test_a_named_column_or_a_dash_between_figures_is_no_sign(markup):
    assert list(columns(f"<table>{markup}</table>").values())[2] == [5, 6]


CITIES = {"City": ["Alder", "Birch"], "People": [1200, 560]}
BODY = "<tr><td>Alder<td>1,200<tr><td>Birch<td>560"


@pytest.mark.parametrize("selector", ["table", "#body"])
@pytest.mark.parametrize("head", ["<thead><tr><th>City<th>People<th>", "<tr><td>City<td>People"])
def test_a_header_in_a_table_of_its_own_names_the_body(head, selector):
    page = f"<div><table>{head}</table></div> <div><table id=body>{BODY}</table></div>"
    assert [frame.to_dict("list") for frame in scrapefit.read_tables(page, selector)] == [CITIES]


@pytest.mark.parametrize("second", [f"<h2>Other</h2><table>{BODY}</table>", f"<table><tr><th>a<th>b{BODY}</table>"])
def test_an_empty_table_does_not_name_another(second):
    frames = scrapefit.read_tables(f"<table><tr><th>City<th>People</table>{second}")
    assert [(len(frame), "City" in frame) for frame in frames] == [(0, True), (2, False)]


def row(role, *cells, index=None, first=1):
    numbered = "".join(f"<span role={role} aria-colindex={at}>{cell}</span>" for at, cell in enumerate(cells, first))
    return f"<div role=row {f'aria-rowindex={index}' if index else ''}>{numbered}</div>"


def test_a_grid_with_table_roles_is_a_table(engine, cli, tmp_path):
    rows = row("columnheader", "City", "People") + row("cell", "Alder", "1,200") + row("cell", "Birch", "560")
    page = f"<main><div role=table>{rows}</div></main>"
    assert columns(page, engine=engine) == columns(page, "main", engine=engine) == CITIES


def test_a_numbered_grid_is_read_in_order_with_its_pinned_cells():
    pinned = row("gridcell", "Birch", index=3) + row("gridcell", "Alder", index=2)
    rest = row("gridcell", "560", index=3, first=2) + row("gridcell", "1,200", index=2, first=2)
    assert columns(f"<div role=grid>{row('columnheader', 'City', 'People', index=1)}{pinned}{rest}</div>") == CITIES


def test_roles_around_a_real_table_do_not_make_it_two():
    page = f"<div role=grid><table><tr role=row><th>City<th>People{BODY}</table></div>"
    assert [frame.to_dict("list") for frame in scrapefit.read_tables(page)] == [CITIES]


@pytest.mark.parametrize(
    ("script", "first", "second", "names", "note"),
    [
        ("<script src=more.js></script>", "", "class=more", ["a", "b"], "read with the rest"),
        ("", "", "class=more", ["a"], "left out"),
        ("<script src=more.js></script>", "", "hidden", ["a"], "left out"),
        ("", "hidden", "hidden", ["a", "b"], "read with the rest"),
    ],
)
def test_hidden_rows_are_never_lost_in_silence(script, first, second, names, note):
    rows = f"<tr><th>name<th>n<tr {first}><td>a<td>1<tr {second}><td>b<td>2"
    with pytest.warns(scrapefit.DataWarning, match=note):
        assert columns(f"<style>.more{{display:none}}</style>{script}<table>{rows}</table>")["name"] == names


def test_a_hidden_tab_gives_its_rows_and_a_hidden_column_none():
    page = "<style>.tab,.id{display:none}</style><div class=tab><table><tr><th class=id>id<th>n<tr><td class=id>9<td>1"
    with warnings.catch_warnings(action="error"):
        assert columns(page) == {"n": [1]}
        assert scrapefit.read_rows(page, ".tab", {"n": "td + td"})["n"].tolist() == [1]


def test_a_column_of_checkboxes_does_not_cost_a_later_table_its_first_row():
    head = "<tr><th><input type=checkbox><th>name"
    page = "".join(f"<table>{head}<tr><td><input type=checkbox><td>{name}</table>" for name in "ab")
    assert [frame["name"].tolist() for frame in scrapefit.read_tables(page)] == [["a"], ["b"]]


def test_a_first_row_that_starts_with_its_columns_name_is_data():
    page = "<table><tr><th>word<th>count<tr><td>word<td>120<tr><td>list<td>80</table>"
    assert columns(page) == {"word": ["word", "list"], "count": [120, 80]}


def test_a_body_in_several_pieces_keeps_one_set_of_names():
    page = "<table><tr><th>City<th>People</table>" + 2 * f"<table class=lot>{BODY}</table>"
    assert [list(frame) for frame in scrapefit.read_tables(page, ".lot")] == 2 * [["column_1", "column_2"]]


def test_a_header_in_a_table_of_its_own_may_span_the_bodys_columns():
    page = "<table><tr><th>a<th colspan=2>b</table><table><tr><td>x<td>$<td>5<tr><td>y<td>$<td>6</table>"
    assert columns(page) == {"a": ["x", "y"], "b": [5, 6]}


def test_a_dash_in_a_line_of_units_is_no_unit():
    page = "<table><tr><th>n<th>price<th>rooms<tr><td><td>$<td>-<tr><td>a<td>5<td>2<tr><td>b<td>6<td>3</table>"
    assert columns(page) == {"n": ["a", "b"], "price $": [5, 6], "rooms": [2, 3]}
