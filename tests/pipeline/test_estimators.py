import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.utils.estimator_checks import parametrize_with_checks

import scrapefit
from scrapefit.model.estimators.auto import blend
from scrapefit.model.estimators.auto.portfolio import portfolio


@parametrize_with_checks([scrapefit.Regressor(), scrapefit.Classifier()])
def test_scikit_learns_checks(estimator, check, monkeypatch):
    # The checks fit some hundreds of times. Two members keep that quick.
    monkeypatch.setattr(blend, "portfolio", lambda *size, **_: portfolio(*size)[:2])
    check(estimator)


@pytest.fixture
def raw():
    random = np.random.default_rng(0)
    area, is_central = random.integers(30, 1500, 90), random.random(90) < 0.5
    rent = area * np.where(is_central, 12, 8) * random.lognormal(0, 0.05, 90)
    cells = {"area": [f"{one:,} m²" for one in area], "district": np.where(is_central, "Mitte", "Rand")}
    return pd.DataFrame(cells | {"_url": [f"https://flats.example/{at}" for at in range(90)]}), rent


def test_a_regressor_is_cross_validated_on_raw_columns(raw):
    assert cross_val_score(scrapefit.Regressor(), *raw, cv=2).min() > 0.9


def test_a_classifier_takes_an_array_of_text_and_keeps_its_labels(raw):
    cells, labels = raw[0][["area", "district"]].to_numpy(), np.where(raw[1] > 7000, "dear", "cheap")
    classifier = scrapefit.Classifier().fit(cells, labels)
    assert classifier.predict([["1,400 m²", "Mitte"], ["45 m²", "Rand"]]).tolist() == ["dear", "cheap"]
