"""Intervals and class shares hold for the row at hand, and the answer says why they are wide."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss

import scrapefit
from scrapefit.model.answers import answer_records, type_values


def rents(count, seed, towns=range(12)):
    random = np.random.default_rng(seed)
    town, area = random.choice(towns, count), random.uniform(30, 150, count).round(1)
    rent = 600 + 5 * area + 200 * np.sin(town) + random.normal(0, 30, count)
    names = [f"town {chr(97 + number)}" for number in town]
    return pd.DataFrame({"town": names, "area": area, "floor": random.integers(1, 9, count), "rent": rent.round()})


def covered(result, rows, target="rent"):
    interval = result.predict_interval(rows)
    return rows[target].between(interval["low"], interval["high"])


def answer(result, **values):
    typed = type_values(result.model, [values])
    return answer_records(result.model, typed, result.model.predict(typed))[0]


@pytest.fixture(scope="module", params=["auto", "linear", "tree"])
def result(request):
    return scrapefit.train(rents(500, seed=0), "rent", algorithm=request.param, test=0)


@pytest.mark.parametrize("blank", [[], ["floor"], ["area"], ["town"], ["area", "town", "floor"]], ids=str)
def test_an_interval_holds_whatever_is_blank(result, blank):
    assert 0.83 < covered(result, rents(2000, seed=1).assign(**dict.fromkeys(blank))).mean() < 0.97


def test_an_interval_holds_in_towns_never_seen_and_they_are_named(result):
    with pytest.warns(scrapefit.DataWarning, match="No training row has 'town [m-z]', .* for 'town'"):
        assert 0.8 < covered(result, rents(2000, seed=1, towns=range(12, 26))).mean() < 0.98


def test_an_answer_says_why_it_is_wide(result):
    usual = {"town": "town a", "area": 80, "floor": 3}
    assert answer(result, **usual)["reason"] == ""
    assert answer(result, **usual | {"area": None})["reason"] == "wide, because area is blank"
    found = answer(result, town="Atlantis", floor=3)
    assert found["reason"] == "wide, because town 'Atlantis' was never seen and area is blank"
    assert (found["missing"], found["unseen"]) == (["area"], ["town"])


def test_a_blank_that_costs_nothing_is_no_reason_and_the_command_line_gives_reasons(cli):
    scrapefit.train(rents(500, seed=0), "rent", algorithm="linear").save("model")
    pd.DataFrame({"town": "town a", "area": [80, None], "floor": [None, 3]}).to_csv("new.csv", index=False)
    printed = pd.read_csv(io.StringIO(cli("predict", "model", "new.csv").stdout), keep_default_na=False)
    assert printed["reason"].tolist() == ["", "wide, because area is blank"]


def test_a_row_gets_the_same_interval_alone_as_among_others(result):
    rows = rents(6, seed=1).assign(area=[None, 50, None, 70, 80, 90], floor=[1, None, None, 4, 5, 6])
    alone = pd.concat(result.predict_interval(rows.iloc[[row]]) for row in range(6))
    pd.testing.assert_frame_equal(alone, result.predict_interval(rows), rtol=1e-4)


def test_blanks_that_are_common_in_training_get_their_own_width():
    def holed(count, seed):
        return rents(count, seed).assign(area=lambda rows: rows["area"].mask(rows.index % 5 == 0))

    result, new = scrapefit.train(holed(1000, 0), "rent", algorithm="linear", test=0), holed(4000, 1)
    assert covered(result, new).groupby(new["area"].isna()).mean().between(0.85, 0.97).all()
    assert answer(result, town="town a", floor=3)["reason"] == "wide, because area is blank"


def test_a_new_title_is_not_an_unseen_category():
    rows = rents(200, seed=0).assign(
        title=lambda rows: [f"flat with view number {row} of the sea" for row in rows.index]
    )
    found = answer(scrapefit.train(rows, "rent", algorithm="linear"), town="town a", area=50, floor=1, title="new")
    assert (found["unseen"], found["reason"]) == ([], "")


@pytest.mark.parametrize("algorithm", ["auto", "linear"])
def test_class_shares_are_no_surer_than_what_is_left_allows(algorithm):
    def dear(count, seed):
        return rents(count, seed).assign(rent=lambda rows: rows["rent"] > 1200)

    result, new = scrapefit.train(dear(600, 0), "rent", algorithm=algorithm), dear(3000, 1)
    guessing = log_loss(new["rent"], np.full(len(new), new["rent"].mean()))
    assert log_loss(new["rent"], result.predict_proba(new.assign(area=None))) < guessing
    assert log_loss(new["rent"], result.predict_proba(new.assign(area=None, town=None))) < guessing + 0.02
    assert log_loss(new["rent"], result.predict_proba(new.assign(floor=None))) < guessing / 2
    assert answer(result, floor=2)["reason"] == "less sure, because town and area are blank"


def test_intervals_fit_the_cheap_and_the_dear_and_are_never_negative(random):
    def cars(count):
        age = random.uniform(0, 20, count)
        return pd.DataFrame({"age": age, "price": np.exp(10 - 0.25 * age + random.normal(0, 0.5, count))})

    result, new = scrapefit.train(cars(1500), "price", test=0), cars(4000)
    assert covered(result, new, "price").groupby(pd.qcut(new["age"], 5)).mean().between(0.84, 0.96).all()
    assert result.predict_interval(pd.concat([new, new.head(1) * np.nan]), level=0.999)["low"].min() >= 0
