import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_absolute_error, r2_score

import scrapefit

DAYS = pd.date_range("2023-01-01", periods=300)


def train(frame, target="y", **keys):
    return scrapefit.train(frame, target, **{"algorithm": "linear", **keys})


def found(result, kind):
    return [finding["columns"] for finding in result.metrics["findings"] if finding["kind"] == kind]


def series(random, drift):
    x = random.normal(size=300)
    return pd.DataFrame({"day": DAYS, "x": x, "y": 3 * x + drift + random.normal(size=300)})


def panel(random, steps):
    """`steps` has a row for each week and a column for each shop."""
    weeks, shops = steps.shape
    rows = {"week": DAYS[::7][:weeks].repeat(shops), "shop": [f"shop {chr(97 + n)}" for n in range(shops)] * weeks}
    level = random.normal(100, 20, shops)
    return pd.DataFrame({**rows, "x": random.normal(size=steps.size), "y": (level + steps).ravel()})


DRIFTS = {
    "trend": lambda random: series(random, np.arange(300) / 50),
    "random walk": lambda random: series(random, random.normal(size=300).cumsum()),
    "step": lambda random: series(random, 3.0 * (np.arange(300) > 100)),
    "classes": lambda random: series(random, np.arange(-150, 150) / 20).assign(y=lambda rows: rows["y"] > 0),
    "each shop its own way": lambda random: panel(random, random.normal(size=(30, 20)).cumsum(axis=0)),
}


@pytest.mark.parametrize("drift", DRIFTS.values(), ids=DRIFTS)
def test_a_target_that_drifts_is_tested_on_the_latest_rows(random, drift):
    frame = drift(random).sample(frac=1, random_state=0)
    result, dates = train(frame), frame.iloc[:, 0]
    assert found(result, "drift") == [[dates.name]] and result.metrics["split"]["time"] == dates.name
    assert dates.iloc[result.model.train].max() < dates.iloc[result.model.test].min()
    assert train(frame, split_time=False).metrics["split"]["time"] is None


STEADY = {
    "noise": lambda random: series(random, 0),
    "weekends": lambda random: series(random, 6.0 * (DAYS.day_of_week > 4)),
    "shops that differ": lambda random: panel(random, random.normal(size=(30, 20))),
    "duplicates": lambda random: pd.concat([series(random, 0)] * 3),
    "a date of birth": lambda random: series(random, np.arange(300) / 20).rename(columns={"day": "date of birth"}),
    "only the latest rows move": lambda random: series(random, 50.0 * (np.arange(300) > 215)),
}


@pytest.mark.parametrize("steady", STEADY.values(), ids=STEADY)
def test_without_drift_in_the_training_rows_the_split_stays_random(random, steady):
    result = train(steady(random))
    assert not found(result, "drift") and "last_value" not in result.metrics["scores"]


def test_a_job_can_keep_the_split_random(cli, random, tmp_path):
    DRIFTS["trend"](random).to_csv("days.csv", index=False)
    (tmp_path / "job.yaml").write_text("url: days.csv\nmodel: {target: y, algorithm: linear, split_time: false}\n")
    assert not found(scrapefit.run("job.yaml"), "drift")


@pytest.mark.parametrize("algorithm", ["auto", "forest"])
def test_with_no_test_rows_the_verdict_is_of_a_forecast(random, algorithm):
    frame = series(random, 3 * random.normal(size=300).cumsum())
    keys = {"algorithm": algorithm, "test": 0, "params": {"n_estimators": 10} if algorithm == "forest" else {}}
    honest, flattered = (train(frame, **keys, split_time=way).metrics for way in (None, False))
    assert honest["headline"]["rows"] == "validation"
    assert (
        honest["headline"]["value"] == honest["scores"]["validation"]["r2"] < 0.5 < 0.8 < flattered["headline"]["value"]
    )


def test_validation_by_time_never_fits_on_later_rows(random):
    frame = DRIFTS["random walk"](random)
    past, latest = frame.head(240), frame.tail(60)
    expected = r2_score(latest["y"], LinearRegression().fit(past[["x"]], past["y"]).predict(latest[["x"]]))
    result = train(frame, features=["x"], split_time="day", test=0)
    assert result.metrics["scores"]["validation"]["r2"] == pytest.approx(expected)


def test_last_value_repeats_the_latest_earlier_date_and_in_a_panel_each_entitys_own(random):
    days = DRIFTS["random walk"](random)
    shops = DRIFTS["each shop its own way"](random).sample(frac=0.9, random_state=0).sort_values("week")
    for frame, last in [(days, days["y"].shift()), (shops, shops.groupby("shop")["y"].shift())]:
        result = train(frame)
        test = result.model.test
        expected = mean_absolute_error(frame["y"].iloc[test], last.iloc[test])
        assert result.metrics["scores"]["last_value"]["mae"] == pytest.approx(expected)


def test_a_panel_may_be_named_by_two_columns(random):
    frame = DRIFTS["each shop its own way"](random)
    frame = frame.assign(shop=np.tile(list("abcd"), 150), item=np.tile(np.repeat(list("vwxyz"), 4), 30))
    assert train(frame).metrics["split"] == {"time": "week", "entity": ["shop", "item"]}


def test_intervals_widen_with_the_time_ahead_and_cover_later_rows(random):
    frame = panel(random, random.normal(size=(40, 25)).cumsum(axis=0))
    result, later = train(frame.head(750), test=0), frame.tail(250)
    interval = result.predict_interval(later)
    width = (interval["high"] - interval["low"]).groupby(later["week"]).mean()
    assert width.iloc[-1] > 1.2 * width.iloc[0]
    assert 0.8 < later["y"].between(interval["low"], interval["high"]).mean() < 0.99


@pytest.mark.parametrize("dated", [True, False])
def test_recurring_entities_are_reported_with_the_score_on_new_ones(random, dated):
    frame = STEADY["shops that differ"](random)
    result = train(frame if dated else frame.drop(columns="week"))
    scores = result.metrics["scores"]
    assert found(result, "groups") == [["shop"]] and scores["test"]["r2"] > 0.9 > 0.1 > scores["unseen_entities"]["r2"]
    assert not found(train(frame, split_by="shop"), "groups")
