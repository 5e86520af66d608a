import warnings

import numpy as np

import scrapefit


def test_the_largest_floats_count_as_missing_and_overflow_nothing(flats):
    rows = flats.assign(
        views=np.r_[1.7e308, -1.7e308, np.arange(len(flats) - 2) % 17], price=np.r_[flats["price"][:-1], 1e308]
    )
    with warnings.catch_warnings(action="error", category=RuntimeWarning):
        metrics = scrapefit.train(rows, "price").metrics
    assert metrics["scores"]["test"]["r2"] > 0.5
    assert "missing_target" in [found["kind"] for found in metrics["findings"]]
