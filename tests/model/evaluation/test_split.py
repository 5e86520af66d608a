import numpy as np
import pandas as pd
import pytest

import scrapefit


def sides(frame, target="price", **keys):
    model = scrapefit.train(frame, target, algorithm="linear", **keys).model
    return frame.iloc[model.train], frame.iloc[model.test]


def test_the_split_is_seeded(flats):
    assert len(sides(flats)[1]) == 72
    assert sides(flats)[1].equals(sides(flats, seed=0)[1])
    assert not sides(flats)[1].equals(sides(flats, seed=1)[1])


def test_classes_are_stratified(flats):
    _, test = sides(flats.assign(kind=["rare"] * 20 + ["common"] * 220), "kind")
    assert test["kind"].value_counts().to_dict() == {"common": 66, "rare": 6}


def test_a_group_stays_on_one_side_and_is_no_feature(flats, random):
    frame = flats.assign(agent=random.choice(list("abcdefghij"), len(flats)))
    train, test = sides(frame, split_by="agent")
    assert len(test) and not set(train["agent"]) & set(test["agent"])
    assert "agent" not in scrapefit.train(frame, "price", algorithm="linear", split_by="agent").metrics["features"]


@pytest.mark.parametrize(
    "moments",
    [
        pd.date_range("2024-01-01", periods=10),
        range(2010, 2020),
        [f"{year}-{year - 1999}" for year in range(2010, 2020)],
    ],
)
def test_the_latest_rows_are_the_test_rows(flats, random, moments):
    train, test = sides(flats.assign(when=random.permutation(np.repeat(moments, 24))), split_time="when")
    assert train["when"].max() < test["when"].min() and len(test) == 72


def test_totals_and_rows_without_a_target_are_left_out(flats):
    frame = flats.assign(_total=flats.index == 0, price=flats["price"].mask(flats.index > 229))
    metrics = scrapefit.train(frame, "price", algorithm="linear", test=0).metrics
    assert metrics["rows"] == {"train": 229, "test": 0}
    assert "test" not in metrics["scores"] and metrics["headline"]["rows"] == "validation"
    assert [found["kind"] for found in metrics["findings"]] == ["totals", "missing_target"]
