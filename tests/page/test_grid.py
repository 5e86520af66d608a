from hypothesis import given
from hypothesis import strategies as st

from scrapefit.page.grid import Grid
from scrapefit.page.page import Page
from scrapefit.page.payload import Payload

CELLS = st.tuples(st.sampled_from([1, 1, 1, 1, 2, 3]), st.sampled_from([1, 1, 1, 1, 0, 2]))


def grid(rows):
    page = Page(Payload.from_text(f"<table>{rows}</table>"))
    return Grid(page, page.select("table")[0])


def lines(found):
    return [found.row_texts(row) for row in range(len(found.rows))]


def test_rows_with_spans_or_gaps_keep_their_places_among_the_rest():
    found = grid("<tr><td rowspan=2>a<td colspan=2>b<tr><td>c<td>d<tr><td>e<td>f<td>g<tr><td>h<tr><td>i<td>j<td>k")
    assert lines(found) == [list("abb"), list("acd"), list("efg"), ["h", "", ""], list("ijk")]


def test_cells_within_a_cell_take_no_slot():
    found = grid("<tr><td>a<td><table><tr><td>b<td>c</table><tr><td>d<td>e")
    assert lines(found) == [["a", "b c"], ["d", "e"]]
    assert lines(grid("<tr><td>a<svg><td></td></svg><td>b<tr><td>c<td>d")) == [["a", "b"], ["c", "d"]]


@given(st.lists(st.lists(CELLS, max_size=4), min_size=1, max_size=6))
def test_each_slot_has_its_cells_text_however_the_table_is_read(rows):
    written = "".join(
        "<tr>" + "".join(f"<td colspan={wide} rowspan={high}>r{row}c{at}" for at, (wide, high) in enumerate(cells))
        for row, cells in enumerate(rows)
    )
    found = grid(written)
    slots = [found.row_slots(row) for row in range(len(rows))]
    assert lines(found) == [["" if cell is None else cell.text for cell in line] for line in slots]
    assert lines(grid(f"{written}<tr hidden><th>unseen")) == lines(found)
