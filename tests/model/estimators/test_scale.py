import numpy as np
import pandas as pd
import pytest

import scrapefit
from scrapefit.model.estimators.auto.scale import Scale


def drives(random, count):
    rows = pd.DataFrame({"age": random.uniform(0, 20, count), "speed": random.uniform(50, 300, count)})
    return rows.assign(price=np.exp(9 - 0.3 * rows["age"] + 0.008 * rows["speed"] + random.normal(0, 0.2, count)))


def test_a_cheap_item_is_priced_as_well_in_proportion_as_a_dear_one(random):
    result, new = scrapefit.train(drives(random, 300), "price", test=0), drives(random, 1000)
    errors = np.log(result.predict(new) / new["price"]).abs().groupby(pd.qcut(new["price"], 5)).mean()
    assert errors.max() < 0.25


def test_a_skewed_sum_of_few_rows_is_partly_learnt_in_its_own_units(random):
    rows = pd.DataFrame(random.uniform(0, 1, (200, 4)), columns=list("abcd"))
    cost = rows.eval("10 + 100 * a**4 * b + 60 * c**6 * d") + random.normal(0, 1, 200)
    blend = scrapefit.train(rows.assign(cost=cost), "cost", test=0).pipeline["model"]
    assert blend.scale_.power == 0 and blend.weights_["unscaled gaussian process"] > 0


def test_only_a_target_that_was_negative_is_predicted_negative(random):
    x = random.uniform(0, 10, 80)
    beyond = pd.DataFrame({"x": [-5.0]})
    for least, is_negative in ((0, False), (-1, True)):
        rows = pd.DataFrame({"x": x, "y": (3 * x - 2 + random.normal(0, 2, 80)).clip(least)})
        assert (scrapefit.train(rows, "y", test=0).predict(beyond).iloc[0] < 0) == is_negative


@pytest.mark.parametrize(
    ("zeros", "shift", "power", "in_proportion"),
    [(0, 0, 0, True), (5, 0, 0, True), (100, 0, 0.5, False), (0, -10, 1, False)],
    ids=["prices", "a few are free", "often nothing", "losses"],
)
def test_the_scale_suits_the_target_and_can_be_undone(random, zeros, shift, power, in_proportion):
    y = np.r_[np.zeros(zeros), random.lognormal(3, 1, 300)] + shift
    scale = Scale.of(y)
    assert (scale.power, scale.in_proportion) == (power, in_proportion)
    assert scale.back(scale.forward(y)) == pytest.approx(y)
