import pandas as pd
import pytest

import scrapefit


@pytest.mark.parametrize("algorithm", ["linear", "sgd", "knn", "tree", "forest", "boosting", "svm"])
def test_each_named_algorithm_learns_and_survives_saving(flats, algorithm, tmp_path):
    params = {"forest": {"n_estimators": 8}, "boosting": {"max_iter": 15}, "sgd": {}}.get(algorithm, {})
    keys = {"algorithm": algorithm, "params": params, "epochs": 10 if algorithm == "sgd" else None}
    classes = flats.assign(price=flats["price"] > flats["price"].median())
    for frame in (flats, classes):
        result = scrapefit.train(frame, "price", **keys)
        name = result.metrics["headline"]["score"]
        assert result.metrics["scores"]["test"][name] > result.metrics["scores"]["baseline"][name] + 0.1
        result.save(tmp_path)
        pd.testing.assert_series_equal(scrapefit.load(tmp_path).predict(frame), result.predict(frame))


def test_any_scikit_learn_estimator_by_name(flats, sales):
    lasso = scrapefit.train(flats, "price", algorithm="Lasso", params={"alpha": 1e9})
    assert set(lasso.metrics["coefficients"].values()) == {0}
    assert scrapefit.train(sales, "sold", algorithm="MultinomialNB").predict_proba(sales).shape == (240, 2)
    plain = scrapefit.train(sales, "sold", algorithm="RidgeClassifier")
    assert plain.metrics["scores"]["test"]["log_loss"] is None
    with pytest.raises(scrapefit.ModelError, match="no probabilities"):
        plain.predict_proba(sales)
