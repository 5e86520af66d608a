import numpy as np
import pytest
from scipy.special import expit

from scrapefit.model.estimators.auto.mixture import Average, Pool
from scrapefit.model.estimators.auto.scale import Scale


@pytest.mark.parametrize(("rows", "least", "most"), [(8, 0.7, 1), (8000, 0, 0.1)])
def test_the_prior_counts_until_rows_outweigh_it(random, rows, least, most):
    truth = random.normal(size=rows)
    predictions = np.stack([0.3 * truth, 0.4 * truth])[:, :, None]
    weights = Average.choose(predictions, truth, np.array([9, 1]), Scale()).weights
    assert least <= weights[0] <= most


def test_a_member_without_error_takes_all_the_weight(random):
    truth = random.normal(size=50)
    predictions = np.stack([np.zeros(50), truth])[:, :, None]
    assert Average.choose(predictions, truth, np.array([9, 1]), Scale()).weights.tolist() == [0, 1]


def test_members_that_each_know_a_part_are_surer_together(random):
    parts = random.normal(size=(2, 3000))
    truth = (random.random(3000) < expit(parts.sum(axis=0))).astype(int)
    predictions = np.stack([expit(-parts), expit(parts)], axis=2)
    pool = Pool.choose(predictions, truth, np.ones(2))
    assert pool.sharpness > 1.3
    assert np.abs(pool.mix(predictions)[:, 1] - expit(parts.sum(axis=0))).mean() < 0.06
