import numpy as np
import pandas as pd
import pytest

import scrapefit


def test_a_linear_models_parts_are_its_coefficients_times_the_distance_from_the_mean(flats):
    result = scrapefit.train(flats, "price", algorithm="linear", test=0)
    rows, weights = flats.iloc[[7, 3, 7]], result.metrics["coefficients"]
    parts = result.explain(rows)
    assert list(parts) == ["base", "area", "age", "district"] and parts.index.equals(rows.index)
    np.testing.assert_allclose(parts["base"], flats["price"].mean())
    for name in ("area", "age"):
        np.testing.assert_allclose(parts[name], weights[name] * (rows[name] - flats[name].mean()), rtol=1e-6)
    assert result.explain(rows.head(0)).shape == (0, 4)


def test_an_interaction_is_shared_and_an_idle_feature_gets_little(random, tmp_path):
    frame = pd.DataFrame(random.uniform(-1, 1, (500, 3)), columns=["a", "base", "idle"])
    result = scrapefit.train(frame.assign(y=frame["a"] * frame["base"] + random.normal(0, 0.05, 500)), "y", test=0)
    rows = pd.DataFrame({"a": [0.8, 0.1], "base": 0.8, "idle": 0.5})
    parts = result.explain(rows)
    assert parts.iloc[0].to_dict() == pytest.approx({"base": 0, "a": 0.32, "base_2": 0.32, "idle": 0}, abs=0.06)
    np.testing.assert_allclose(parts.sum(axis=1), result.predict(rows))
    np.testing.assert_allclose(parts["base"], result.predict(frame).mean())
    result.save(tmp_path)
    pd.testing.assert_frame_equal(scrapefit.load(tmp_path).explain(rows.tail(1)), parts.tail(1), atol=1e-6)


@pytest.mark.parametrize("algorithm", ["linear", "RidgeClassifier"])
def test_for_classes_the_parts_add_up_to_the_share_of_the_predicted_class(sales, algorithm):
    result = scrapefit.train(sales, "sold", algorithm=algorithm)
    rows = pd.DataFrame({"area": [35, 145, None], "age": 9, "district": ["east", "east", "nowhere"]})
    parts = result.explain(rows)
    wanted = result.predict_proba(rows).max(axis=1) if algorithm == "linear" else 1
    np.testing.assert_allclose(parts.sum(axis=1), wanted)
    assert parts["base"][0] + parts["base"][1] == pytest.approx(1)
    assert parts.drop(columns="base").head(2).idxmax(axis=1).tolist() == ["area", "area"]


def test_a_plain_date_is_explained_against_times_with_a_zone(flats):
    seen = pd.Timestamp(2024, 1, 1, tz="Asia/Seoul") + pd.to_timedelta(flats["age"], "D")
    result, row = (
        scrapefit.train(flats.assign(seen=seen), "price", algorithm="linear"),
        flats.head(1).assign(seen="2024-02-01"),
    )
    assert result.explain(row).sum(axis=1).item() == pytest.approx(result.predict(row).item())


def test_a_cluster_is_explained_like_a_class(random):
    frame = pd.DataFrame({"a": random.normal(size=100) + [0, 20] * 50, "b": random.normal(size=100)})
    parts = scrapefit.train(frame, task="clustering", params={"n_clusters": 2}, test=0).explain(frame.head(1))
    assert parts.iloc[0].to_dict() == pytest.approx({"base": 0.5, "a": 0.5, "b": 0}, abs=0.02)


def test_importance_is_what_shuffling_takes_from_the_score(random):
    frame = pd.DataFrame(random.normal(size=(3000, 3)), columns=["weak", "strong", "idle"])
    frame["y"] = frame["weak"] + 2 * frame["strong"] + random.normal(size=3000)
    importance = scrapefit.train(frame, "y", algorithm="linear").metrics["importance"]
    assert list(importance) == ["strong", "weak", "idle"]
    assert importance == pytest.approx({"strong": 8 / 6, "weak": 2 / 6, "idle": 0}, abs=0.15)
