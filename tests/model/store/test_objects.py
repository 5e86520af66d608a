"""Estimator objects as the `algorithm`."""

import pandas as pd
import pytest
from lightgbm import LGBMClassifier
from sklearn.linear_model import Lasso
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import scrapefit


def test_an_object_of_scikit_learns_is_saved_and_the_callers_is_left_unfitted(flats, tmp_path):
    given = make_pipeline(PolynomialFeatures(), Lasso(alpha=99))
    result = scrapefit.train(flats, "price", algorithm=given)
    assert result.metrics["algorithm"] == "Pipeline" and not hasattr(given[-1], "coef_")
    result.save(tmp_path / "first")
    scrapefit.load(tmp_path / "first").save(tmp_path / "second")
    pd.testing.assert_series_equal(scrapefit.load(tmp_path / "second").predict(flats), result.predict(flats))


@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
def test_an_object_of_another_library_is_never_saved_but_fitted_again(sales, tmp_path):
    given = LGBMClassifier(n_estimators=5, verbosity=-1, n_jobs=1)
    result = scrapefit.train(sales, "sold", algorithm=given)
    result.save(tmp_path)
    assert (tmp_path / "model.skops").read_bytes() == b""
    with pytest.raises(scrapefit.ModelError, match=r"load\(folder, algorithm=LGBMClassifier"):
        scrapefit.load(tmp_path)
    loaded = scrapefit.load(tmp_path, algorithm=given)
    pd.testing.assert_frame_equal(loaded.predict_proba(sales), result.predict_proba(sales))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"algorithm": Lasso}, r"Pass an object of it: Lasso\(\)"),
        ({"algorithm": StandardScaler()}, "estimator that can predict"),
        ({"algorithm": Lasso(), "task": "classification", "target": "district"}, "is for regression"),
        ({"split_time": True}, "name the column that holds the time"),
    ],
)
def test_what_is_no_fitting_estimator_or_column_is_refused(flats, keys, message):
    with pytest.raises(scrapefit.JobError, match=message):
        scrapefit.train(flats, **{"target": "price", **keys})
