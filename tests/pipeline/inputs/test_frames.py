import pandas as pd
import pytest

import scrapefit
from scrapefit.pipeline.inputs.frames import dataset_of


def table(cells):
    rows = "".join(f"<tr><td>{at}<td>{cell}" for at, cell in enumerate(cells))
    return scrapefit.read_table(f"<table><tr><th>key<th>x{rows}</table>")


def merged(cells):
    return table(cells).merge(pd.DataFrame({"key": range(len(cells))}))


def new_values(frame, cells):
    return dataset_of(frame).schema.apply(pd.DataFrame({"x": cells}), strict=True)["x"].tolist()


def test_a_frame_that_comes_back_knows_how_it_was_written():
    assert new_values(table(["3억 5,000", "9,500"]), ["8,000"]) == [80_000_000]


def test_after_a_merge_new_rows_are_read_in_their_own_form():
    assert new_values(merged(["90 hp", "200 hp"]), ["150 hp", "120"]) == [150, 120]
    assert new_values(merged(["9.000,50 €", "20.000 €"]), ["12.500 €"]) == [12500]
    assert new_values(merged(["$1.50", "$20"]), ["$12.500"]) == [12.5]


def test_after_a_merge_two_units_are_refused_with_the_cause():
    with pytest.raises(scrapefit.DataError, match="its own unit is unknown"):
        new_values(merged(["90 hp", "200 hp"]), ["150 hp", "110 kW"])


def test_after_a_merge_a_unit_of_another_size_is_not_taken_at_face_value():
    assert new_values(merged(["2 kg", "7 kg"]), ["5 kg"]) == [5]
    with pytest.raises(scrapefit.DataError, match="its own unit is unknown"):
        new_values(merged(["2 kg", "7 kg"]), ["500 g"])
