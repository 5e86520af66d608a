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
