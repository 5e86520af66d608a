import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_regressor
from sklearn.datasets import make_friedman1

import scrapefit
from scrapefit.model.estimators.auto import portfolio
from scrapefit.model.evaluation import folds


def r2(result):
    return result.metrics["scores"]["test"]["r2"]


def test_auto_beats_each_simple_model_and_shows_its_members():
    features, y = make_friedman1(300, noise=1, random_state=0)
    frame = pd.DataFrame(features).assign(y=y)
    result = scrapefit.train(frame, "y")
    assert r2(result) > 0.05 + max(r2(scrapefit.train(frame, "y", algorithm=name)) for name in ("linear", "knn", "svm"))
    board = result.metrics["leaderboard"]
    assert {"auto", "linear", "random boosting"} < {entry["name"] for entry in board} and board[-1][
        "name"
    ] == "baseline"
    assert sum(entry["weight"] or 0 for entry in board) == pytest.approx(1)
    assert result.metrics["findings"] == []


def test_auto_learns_from_text_dates_and_gaps(random):
    count = 240
    luxury, when = (
        random.random(count) < 0.5,
        pd.Timestamp(2022, 1, 1) + pd.to_timedelta(random.integers(0, 700, count), "D"),
    )
    gap = random.random(count) < 0.3
    frame = pd.DataFrame(
        {
            "title": [f"{'고급 아파트' if flag else '낡은 빌라'} {random.integers(9999)}호" for flag in luxury],
            "when": when.strftime("%Y-%m-%d"),
            "floor": np.where(gap, np.nan, random.normal(size=count)),
            "y": 2.0 * luxury + 2 * (when.day_of_week > 4) + 2 * gap + random.normal(0, 0.3, count),
        }
    )
    assert r2(scrapefit.train(frame, "y")) > 0.85


def test_auto_is_repeatable_from_ten_rows_in_threads_and_as_a_plain_estimator(flats):
    rows = flats.head(10)
    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(lambda _: scrapefit.train(rows, "price"), range(2))
    assert first.metrics == second.metrics
    assert is_regressor(first.pipeline)
    assert clone(first.pipeline).fit(rows.drop(columns="price"), rows["price"]).predict(flats).shape == (240,)


def test_many_rows_are_validated_on_one_fold(flats, monkeypatch):
    monkeypatch.setattr(folds, "ONE_FOLD_ABOVE", 100)
    result = scrapefit.train(flats, "price")
    assert len(result.model.out_of_fold.rows) == 17 and r2(result) > 0.5


@pytest.mark.parametrize(
    ("rows", "has_classes", "trees"),
    [
        (300, False, {"extra trees"}),
        (3000, False, {"boosting"}),
        (3000, True, {"extra trees", "boosting"}),
        (9000, True, {"boosting"}),
    ],
)
def test_a_forest_is_tried_on_a_small_table(rows, has_classes, trees):
    names = {entry.name for entry in portfolio.portfolio(rows, 10, has_classes=has_classes)}
    assert names & {"extra trees", "boosting"} == trees


def test_without_lightgbm_the_other_members_are_blended(flats, monkeypatch):
    monkeypatch.setitem(sys.modules, "lightgbm", None)
    result = scrapefit.train(flats, "price")
    left_out = result.pipeline["model"].left_out_
    assert set(left_out) == {"random boosting"}
    assert "OpenMP" in left_out["random boosting"]
    assert r2(result) > 0.5


@pytest.mark.parametrize("algorithm", ["auto", "linear"])
def test_an_unseen_level_or_a_first_gap_gets_an_average_answer(random, algorithm):
    town, area = random.choice(5, 300, p=[0.4, 0.15, 0.15, 0.15, 0.15]), random.uniform(40, 120, 300)
    rent = np.array([300, -300, -100, 50, 100])[town] + 100 * np.sign(area - 60) + random.normal(1000, 40, 300)
    rows = pd.DataFrame({"town": np.array(list("abcde"))[town], "area": area, "rent": rent})
    result = scrapefit.train(rows, "rent", algorithm=algorithm, test=0)
    assert result.predict(rows.assign(town="z")).mean() == pytest.approx(rent.mean(), abs=40)
    assert result.predict(rows.assign(area=np.nan)).mean() == pytest.approx(rent.mean(), abs=70)


@pytest.mark.parametrize(("shape", "is_kept"), [(np.sin, False), (lambda x: np.floor(2 * x) % 2, True)])
def test_on_many_rows_a_slow_member_stays_only_if_it_keeps_up(random, monkeypatch, shape, is_kept):
    monkeypatch.setattr(portfolio, "TINY", 50)
    monkeypatch.setattr(portfolio, "SMALL", 100)
    rows = pd.DataFrame(random.uniform(-3, 3, (400, 3))).add_prefix("x")
    result = scrapefit.train(rows.assign(y=shape(rows["x0"]) + rows["x1"] / 20 + random.normal(0, 0.02, 400)), "y")
    assert ("boosting" in result.pipeline["model"].weights_) == is_kept
