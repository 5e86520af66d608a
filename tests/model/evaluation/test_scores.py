import json

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as reference
from sklearn.datasets import make_blobs

import scrapefit

TOY = pd.DataFrame({"x": range(1, 11), "y": [1, 0, 5, 4, 6, 8, 4, 8, 9, 12]})


def kinds(result):
    return {found["kind"] for found in result.metrics["findings"]}


def test_a_line_through_ten_points():
    metrics = scrapefit.train(TOY, "y", algorithm="linear", test=0).metrics
    scores = metrics["scores"]["train"]
    assert metrics["task"] == "regression"
    assert metrics["correlations"]["x"] == pytest.approx(0.89174, abs=1e-5)
    assert (metrics["coefficients"]["x"], metrics["intercept"]) == pytest.approx((179 / 165, -4 / 15))
    assert scores["sse"] + scores["ssr"] == pytest.approx(scores["sst"])
    assert scores["mape"] is None and any("MAPE" in found["message"] for found in metrics["findings"])


@pytest.mark.parametrize("scale", [1, 1e6])
def test_sgd_finds_the_same_line_in_any_unit(scale):
    metrics = scrapefit.train(TOY * scale, "y", algorithm="sgd", epochs=50, test=0).metrics
    assert metrics["coefficients"]["x"] == pytest.approx(179 / 165, rel=0.05)
    assert len(metrics["loss_by_epoch"]) == 50
    assert metrics["loss_by_epoch"][-1] == pytest.approx(metrics["scores"]["train"]["mse"])


def test_coefficients_rebuild_the_predictions(flats, sales):
    terms = pd.get_dummies(flats, prefix_sep="=").astype(float)
    for result in (
        scrapefit.train(flats, "price", algorithm="linear"),
        scrapefit.train(sales, "sold", algorithm="linear", positive="no"),
    ):
        line = result.metrics["intercept"] + sum(terms[name] * w for name, w in result.metrics["coefficients"].items())
        if result.metrics["task"] == "regression":
            np.testing.assert_allclose(line, result.predict(flats))
        else:
            np.testing.assert_allclose(1 / (1 + np.exp(-line)), result.predict_proba(sales)["no"])


def test_regression_scores_equal_scikit_learns(flats, make_flats):
    test = make_flats(60, seed=2)
    result = scrapefit.train(flats, "price", algorithm="knn", test=test)
    for part, predicted in {"test": result.predict(test), "baseline": np.full(60, flats["price"].mean())}.items():
        scores = result.metrics["scores"][part]
        assert scores["r2"] == pytest.approx(reference.r2_score(test["price"], predicted))
        assert scores["rmse"] == pytest.approx(reference.root_mean_squared_error(test["price"], predicted))
        assert scores["mae"] == pytest.approx(reference.mean_absolute_error(test["price"], predicted))
        assert scores["mape"] == pytest.approx(reference.mean_absolute_percentage_error(test["price"], predicted))


@pytest.mark.parametrize(("target", "positive"), [("sold", None), ("sold", "no"), ("district", None)])
def test_classification_scores_equal_scikit_learns(sales, target, positive):
    test = sales.tail(80)
    result = scrapefit.train(sales.head(160), target, algorithm="linear", test=test, positive=positive)
    truth, predicted, shares = test[target], result.predict(test), result.predict_proba(test)
    scores, matrix = result.metrics["scores"]["test"], reference.confusion_matrix(truth, predicted)
    assert result.metrics["confusion"] == {"labels": sorted(set(truth)), "matrix": matrix.tolist()}
    if target == "sold":
        positive = positive or sales["sold"].value_counts().idxmin()
        how, auc = (
            {"average": "binary", "pos_label": positive},
            reference.roc_auc_score(truth == positive, shares[positive]),
        )
        cells = reference.confusion_matrix(truth == positive, predicted == positive).ravel().tolist()
        assert [scores[name] for name in ("tn", "fp", "fn", "tp")] == cells
        assert scores["specificity"] == pytest.approx(reference.recall_score(truth != positive, predicted != positive))
    else:
        how, auc = {"average": "macro"}, reference.roc_auc_score(truth, shares, multi_class="ovr")
    expected = [*reference.precision_recall_fscore_support(truth, predicted, **how)[:3], auc]
    assert [scores[name] for name in ("precision", "recall", "f1", "roc_auc")] == pytest.approx(expected)
    assert scores["accuracy"] == pytest.approx(reference.accuracy_score(truth, predicted))
    assert scores["log_loss"] == pytest.approx(reference.log_loss(truth, shares))
    for label, line in reference.classification_report(truth, predicted, output_dict=True).items():
        if label in set(truth):
            ours = result.metrics["per_class"][label]
            assert [ours[name] for name in ("precision", "recall", "f1", "support")] == pytest.approx([*line.values()])
    json.dumps(result.metrics, allow_nan=False)


@pytest.mark.parametrize("algorithm", ["auto", "linear"])
def test_intervals_cover_new_rows_at_every_size(make_flats, algorithm):
    result, new = scrapefit.train(make_flats(1000), "price", algorithm=algorithm, test=0), make_flats(5000, seed=2)
    covered = new["price"].between(*result.predict_interval(new).T.to_numpy())
    assert 0.87 <= covered.mean() <= 0.93
    assert covered.groupby(new["area"] > 90).mean().between(0.85, 0.95).all()
    assert 0.46 <= new["price"].between(*result.predict_interval(new, level=0.5).T.to_numpy()).mean() <= 0.54


def test_the_headline_interval_holds_the_score_that_new_rows_give(make_flats):
    new, held = make_flats(5000, seed=99), []
    for seed in range(10):
        result = scrapefit.train(make_flats(300, seed), "price", algorithm="linear")
        low, high = result.metrics["headline"]["low"], result.metrics["headline"]["high"]
        held.append(low < reference.r2_score(new["price"], result.predict(new)) < high < low + 0.4)
    assert sum(held) >= 8


def test_clip_bounds_predictions_intervals_and_scores(flats):
    result = scrapefit.train(flats, "price", algorithm="linear", test=0, clip={"min": 300_000, "max": 500_000})
    assert result.predict(flats).agg(["min", "max"]).tolist() == [300_000, 500_000]
    assert result.predict_interval(flats).stack().between(300_000, 500_000).all()
    assert result.metrics["scores"]["train"]["r2"] == pytest.approx(result.pipeline.score(flats, flats["price"]))


def test_findings_about_the_fit(flats, sales, random):
    wave = pd.DataFrame({"x": (x := random.uniform(-3, 3, 200)), "y": x**2 + random.normal(0, 0.3, 200)})
    assert kinds(scrapefit.train(flats, "price", algorithm="linear")) == set()
    assert kinds(scrapefit.train(flats, "price", algorithm="tree")) == {"overfit"}
    assert kinds(scrapefit.train(wave, "y", algorithm="linear")) == {"underfit"}
    assert "few_rows" in kinds(scrapefit.train(flats.head(30), "price", algorithm="linear"))
    assert "imbalance" in kinds(scrapefit.train(sales.assign(sold=sales.index < 20), "sold", algorithm="linear"))


def test_k_means_finds_and_describes_the_clusters():
    points, truth = make_blobs(200, centers=[(0, 0), (0, 12), (12, 0), (12, 12)], random_state=0)
    frame = pd.DataFrame(points, columns=["a", "b"])
    result = scrapefit.train(frame, task="clustering")
    assert reference.adjusted_rand_score(truth, result.predict(frame)) == 1
    labels = {frozenset(cluster["label"].split(", ")) for cluster in result.metrics["clusters"]}
    assert labels == {frozenset([f"{a} a", f"{b} b"]) for a in ("low", "high") for b in ("low", "high")}
    assert result.metrics["scores"]["train"]["inertia"] == pytest.approx(result.pipeline[-1].inertia_)
    assert len(scrapefit.train(frame, algorithm="kmeans", params={"n_clusters": 2}).metrics["clusters"]) == 2


def test_a_few_outliers_or_gaps_do_not_become_the_clusters():
    points, _ = make_blobs(300, centers=[(0, 0), (0, 9), (9, 0)], random_state=0)
    frame = pd.DataFrame([*points, (np.nan, np.nan), (70, 70)], columns=["a", "b"])
    clusters = scrapefit.train(frame, task="clustering", test=0).metrics["clusters"]
    assert sum(cluster["rows"] >= 99 for cluster in clusters) == 3
