import numpy as np
import pandas as pd
import pytest
from scipy.optimize import approx_fprime

from scrapefit.model.estimators.auto import covariance, process
from scrapefit.model.estimators.auto.covariance import Covariance, Points
from scrapefit.model.estimators.auto.member import Problem
from scrapefit.model.features.encoding import Encoder
from scrapefit.model.features.text.cells import Cells
from scrapefit.model.features.text.embedding import TextEmbedding
from scrapefit.model.features.views import Viewer


def errors(rows, y, new, truth):
    """The root mean squared error out of fold, and on new rows."""
    encoder, viewer, member, folds = Encoder(), Viewer(), process.GaussianProcess(), np.arange(len(y)) % 5
    views = viewer.fit_transform(encoder.fit_transform(rows), y, folds, 0)
    problem = Problem(views=views, y=y, classes=0, folds=folds, seed=0)
    out_of_fold = member.fit_predict(problem)[:, 0]
    predicted = member.predict(viewer.transform(encoder.transform(new)))[:, 0]
    return np.sqrt(np.mean((out_of_fold - y[problem.validated]) ** 2)), np.sqrt(np.mean((predicted - truth) ** 2))


@pytest.mark.parametrize(
    "limits",
    [{}, {"FEW_ROWS": 0}, {"FEW_ROWS": 0, "MOST_EXACT": 0, "LANDMARKS": 150}],
    ids=["few", "exact", "landmarks"],
)
def test_it_finds_the_columns_and_words_that_matter(random, monkeypatch, limits):
    for name, value in limits.items():
        monkeypatch.setattr(process, name, value)
    rows, is_pro = pd.DataFrame(random.uniform(-2, 2, (600, 10))).add_prefix("x"), random.random(600) < 0.5
    rows["title"] = [f"{'pro' if flag else 'lite'} {''.join(random.choice(list('abc'), 5))}" for flag in is_pro]
    y = (rows["x0"] * rows["x1"] + is_pro + random.normal(0, 0.2, 600)).to_numpy()
    assert max(errors(rows[:300], y[:300], rows[300:], y[300:])) < 0.35


def test_choosing_among_many_columns_does_not_flatter_the_folds(random):
    rows, y = pd.DataFrame(random.normal(size=(160, 60))).add_prefix("x"), random.normal(size=160)
    assert errors(rows[:80], y[:80], rows[80:], y[80:])[0] > 0.97 * y[:80].std()


def test_the_gradient_is_that_of_the_likelihood(random):
    columns, sources = random.normal(size=(25, 3)).astype(np.float32), np.array([0, 1, 1])
    cells = Cells.of(pd.Series(random.choice(["red car", "red van", "blue van"], 25)))
    text = TextEmbedding(2).fit(cells).transform(cells)
    points = Points(near=columns, near_sources=sources, additive=columns, additive_sources=sources, texts=[text])
    outputs, at = random.normal(size=(25, 2)).astype(np.float32), random.normal(-1, 0.5, 7)

    def evidence(log_variances):
        return covariance._evidence(Covariance.of(log_variances, points), points, [text.overlaps(text)], outputs)

    assert evidence(at)[1] == pytest.approx(approx_fprime(at, lambda near: evidence(near)[0], 0.005), abs=0.1)


def test_a_covariance_that_rounding_spoils_is_inverted_with_more_noise():
    inverse, _ = covariance.invert(np.full((50, 50), 1e6, np.float32), 1e-3)
    assert np.isfinite(inverse).all()


def test_it_follows_a_straight_line_through_a_long_tail(random):
    rows = pd.DataFrame(random.lognormal(0, 1, (400, 6)).clip(0, 8)).add_prefix("x")
    y = (rows.sum(axis=1).to_numpy() + random.normal(0, 0.1, 400) - 9) / 4
    assert errors(rows[:100], y[:100], rows[100:], y[100:])[1] < 0.09
