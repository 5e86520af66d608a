"""New rows go through the steps that the training rows did, and through none of them twice."""

import json

import numpy as np
import pandas as pd
import pytest

import scrapefit


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("lamps"), np.random.default_rng(0)
    rows = "".join(f"<tr><td>{grams} g<td>{grams / 100 + rng.normal():.1f}" for grams in rng.integers(1000, 5000, 60))
    (folder / "page.html").write_text(f"<table><tr><th>Gewicht<th>price{rows}</table>")
    steps = {"rename": {"Gewicht": "weight"}, "derive": {"heavy": "weight > 2500", "weight": "weight / 1000"}}
    model = {"target": "price", "algorithm": "linear"}
    scrapefit.run({"url": str(folder / "page.html"), "table": "table", "dataset": steps, "model": model}, folder)
    return folder


@pytest.fixture(scope="module")
def result(folder):
    return scrapefit.load(folder)


@pytest.mark.parametrize("row", [{"Gewicht": "3000 g"}, {"weight": "3000 g"}, {"weight": 3000}])
def test_a_raw_row_is_renamed_and_derived(result, row):
    assert result.predict(pd.DataFrame([row]))[0] == pytest.approx(30, abs=1)


def test_the_datasets_own_rows_are_not_derived_again(result, folder, cli):
    expected = pytest.approx(result.data["price"].tolist(), abs=4)
    assert result.predict(result.data).tolist() == expected
    assert result.predict(result.data[["weight", "heavy"]]).tolist() == expected
    assert result.predict(pd.read_csv(folder / "dataset.csv")).tolist() == expected
    assert [
        row["predicted"] for row in json.loads(cli("predict", folder, folder / "dataset.csv", "--json").stdout)
    ] == expected


@pytest.mark.parametrize("source", [[], ["dataset.csv"]])
def test_a_value_that_is_set_is_raw(folder, cli, source):
    done = cli("predict", folder, *(folder / name for name in source), "--set", "weight=3000 g", "--json")
    assert {round(row["predicted"]) for row in json.loads(done.stdout)} == {30}


def test_the_unit_stays_with_the_raw_values(result):
    types = result.model.dataset.schema.types
    assert (types["weight"].unit, types["_weight_raw"].unit) == ("", "g")
    assert list(result.data) == ["weight", "price", "heavy", "_url", "_weight_raw"]
