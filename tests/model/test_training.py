import numpy as np
import pandas as pd
import pytest

import scrapefit


def r2(result):
    return result.metrics["scores"]["test"]["r2"]


@pytest.mark.parametrize("labels", [(0, 1), (False, True), ("1", "2"), (0.5, 1.5), ("네", "NA"), (1, "many")])
def test_labels_come_back_as_given(sales, labels, tmp_path):
    frame = sales.assign(sold=sales["sold"].map({"no": labels[0], "yes": labels[1]}))
    result = scrapefit.train(
        frame, "sold", algorithm="linear", task="classification" if {0.5, "many"} & {*labels} else None
    )
    result.save(tmp_path)
    for each in (result, scrapefit.load(tmp_path)):
        assert {(type(label), label) for label in each.predict(frame).tolist()} == {(type(x), x) for x in labels}
        assert set(each.predict_proba(frame).columns) == set(labels)


def test_a_class_of_one_row_is_reported_and_does_not_stop_training(sales):
    frame = sales.head(60).assign(sold=["withdrawn", *sales["sold"][1:60]])
    result = scrapefit.train(frame, "sold")
    assert any("only one row of 'withdrawn'" in found["message"] for found in result.metrics["findings"])
    np.testing.assert_allclose(result.predict_proba(frame)[["no", "withdrawn", "yes"]].sum(axis=1), 1)


def test_prediction_types_raw_columns_as_training_did(flats):
    raw = flats.assign(area=flats["area"].map("{} m²".format), price=flats["price"].map("${:,.0f}".format))
    result = scrapefit.train(raw, "price", algorithm="linear")
    new = pd.DataFrame(
        {"district": "south", "age": 5, "area": ["80 m²", "80", 80], "price": "?", "extra": 1}, [7, 8, 9]
    )
    predicted = result.predict(new)
    assert predicted.index.tolist() == [7, 8, 9] and predicted.nunique() == 1
    assert predicted.iloc[0] == pytest.approx(400_000, rel=0.15)
    assert result.predict(new.assign(district="unheard of", age=None)).notna().all()
    assert result.predict(new.head(0)).empty
    with pytest.raises(scrapefit.ModelError, match=r"needs 'area'.*Did you mean 'Area'"):
        result.predict(new.rename(columns={"area": "Area"}))


def test_cells_that_fit_no_type_are_named(flats):
    with pytest.warns(scrapefit.DataWarning, match="'ask'"):
        scrapefit.train(flats.assign(age=["ask", *flats["age"][1:].astype(str)]), "price", algorithm="linear")


def test_unusual_columns_are_taken_and_the_frame_is_untouched(flats, random, tmp_path):
    frame = flats.assign(
        tags=[["lift", "view"][: random.integers(3)] for _ in flats.index],
        wait=pd.to_timedelta(random.integers(0, 99, 240), "h"),
        band=pd.cut(flats["age"], 3),
        seen=pd.Timestamp(2024, 1, 1, tz="Asia/Seoul") + pd.to_timedelta(random.integers(0, 9999, 240), "h"),
        rooms=pd.array([1, 2, None] * 80, "Int64"),
        lift=pd.array([True, None, False, False] * 60, "boolean"),
        ratio=[np.inf, *random.random(239)],
        empty=None,
    ).set_axis([5] * 240)
    before = frame.copy()
    result = scrapefit.train(frame, "price", algorithm="linear")
    result.save(tmp_path)
    assert set(frame) - set(result.metrics["features"]) == {"price", "empty"} and r2(result) > 0.5
    pd.testing.assert_series_equal(scrapefit.load(tmp_path).predict(frame), result.predict(frame))
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize(
    ("change", "keys", "message"),
    [
        ({}, {"target": "prise"}, "no such column. Did you mean 'price'"),
        ({}, {"features": ["aria"]}, "`features` names 'aria'.*Did you mean 'area'"),
        ({}, {"target": None}, "name the column to predict"),
        ({}, {"features": ["price"]}, "is the target"),
        ({}, {"drop": ["area", "age", "district"]}, "No column is left"),
        ({}, {"algorithm": "forrest"}, "Did you mean 'forest'"),
        ({}, {"algorithm": "SVC", "task": "regression"}, "SVC is for classification"),
        ({}, {"algorithm": "StackingRegressor"}, "wraps other estimators"),
        ({}, {"algorithm": "tree", "params": {"max_dept": 2}}, "Did you mean 'max_depth'"),
        ({}, {"algorithm": "tree", "params": {"max_depth": -2}}, "could not be fitted.*max_depth"),
        ({}, {"params": {"max_depth": 2}}, "takes none"),
        ({}, {"task": "clustering", "clip": {"min": 0}}, "no use for this key"),
        ({}, {"epochs": 3}, "only `algorithm: sgd`"),
        ({}, {"clip": {"min": 2, "max": 1}}, "above max"),
        ({}, {"test": 0.999}, "Too few rows"),
        ({}, {"split_time": "district"}, "needs dates or numbers"),
        ({}, {"target": "district", "task": "regression"}, "Regression needs numbers"),
        ({"price": ["a", "b"] * 120}, {"positive": "c"}, "not a class"),
        ({"price": 5}, {}, "constant"),
        ({"price": np.nan}, {}, "empty in every row"),
        ({"price": ["a"] * 239 + ["b"]}, {}, "only one row of 'b'"),
        ({"price": [f"{'$€'[n % 2]}{n}" for n in range(240)]}, {}, "looks like numbers"),
    ],
)
def test_what_cannot_be_trained_gets_a_clear_message(flats, change, keys, message):
    with pytest.raises(scrapefit.Error, match=message):
        scrapefit.train(flats.assign(**change), **{"target": "price", **keys})


def test_each_decision_is_logged(flats, caplog):
    with caplog.at_level("INFO", "scrapefit"):
        scrapefit.train(flats.assign(cents=flats["price"] * 100).head(60), "price")
    for decision in ("task is regression", "at random: 42 to train on", "features are", "weights", "(leak): 'cents'"):
        assert decision in caplog.text


def test_a_nested_key_that_begins_with_an_underscore_is_a_feature(flats):
    frame = flats.rename(columns={"area": "_source.area", "age": "_score"}).assign(
        **{"__source.area_text": flats["age"]}
    )
    result = scrapefit.train(frame.astype({"_source.area": "str"}), "price", algorithm="linear")
    assert result.metrics["features"] == ["_source.area", "district"] and r2(result) > 0.5
