import json
import pickle

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import scrapefit
from scrapefit.dataset.batches.column import concatenated
from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.typing.arrow import to_arrow
from scrapefit.extract.rows import Rows
from scrapefit.pipeline.inputs.data import read_data
from scrapefit.values.hinted import Hinted, hint_of


@pytest.mark.parametrize(
    ("page", "rules"),
    [
        ("<table><tr><th>x<th>y<tr><td>120<br>100<td>a</table>", {"table": "table"}),
        ("<table><tr><th>x<th colspan=2>y<tr><td>120<br>100<td>a<td>b</table>", {"table": "table"}),
        ("<p><b>120<br>100</b>", {"rows": "p", "fields": {"x": "b"}}),
        ("<table><tr><th>x<td>120<br>100</table>", {"pairs": "table"}),
        ("<dl><dt>x<dd>120<br>100</dl>", {"pairs": "dl"}),
        ("<ul><li>x: 120<br>100</ul>", {"pairs": "ul"}),
    ],
)
def test_two_figures_on_two_lines_stay_apart_with_no_mark_between(tmp_path, page, rules):
    (tmp_path / "page.html").write_text(page)
    frame = scrapefit.crawl({"url": str(tmp_path / "page.html"), **rules})
    assert frame["x"].tolist() == ["120 100"]
    assert read_data(frame).frame["x"].tolist() == ["120 100"]


def test_a_number_among_words_shows_its_own_digits():
    assert Dataset.from_rows(Rows({"x": [1.125, "small"]}, 2)).frame["x"].tolist() == ["1.125", "small"]


@given(st.floats(-1e14, 1e14))
def test_a_number_among_texts_is_exact_under_any_decimal_mark(number):
    assert Dataset.from_rows(Rows({"x": [number, "2,5"]}, 2)).frame["x"].tolist() == pytest.approx([number, 2.5], 1e-15)


def test_a_number_in_new_rows_is_exact_under_a_stored_decimal_comma(tmp_path):
    (tmp_path / "new.json").write_text(json.dumps([{"x": 1.125}, {"x": "1.250"}]))
    schema = Dataset.from_rows(Rows({"x": ["2,5"]}, 1)).schema
    assert schema.apply(read_data(tmp_path / "new.json", typed=False).frame)["x"].tolist() == [1.125, 1250]


def test_hints_last_through_workers_and_assembly():
    cell = pickle.loads(pickle.dumps(Hinted("1 200", "1\n200")))
    column = concatenated([to_arrow([cell, ""]), to_arrow(["7"]), pa.nulls(1)]).take([2, 0, 1])
    assert [text and hint_of(text) for text in column.to_pylist()] == ["7", "1\n200", None]
    assert Dataset.from_rows(Rows({"x": column}, 3)).frame["x"].dtype == pd.Series(["a"]).dtype
