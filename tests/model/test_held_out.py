import io

import numpy as np
import pandas as pd
import pytest

import scrapefit
from scrapefit.model.evaluation import folds


def memoriser(frame, target="price", **keys):
    """A tree gives each row that it has seen its own target back."""
    return scrapefit.train(frame, target, algorithm="tree", **keys)


@pytest.mark.parametrize("keys", [{}, {"test": 0}, {"split_time": "age"}, {"split_by": "age"}], ids=str)
def test_no_row_is_predicted_by_a_model_that_saw_it_or_its_duplicate(flats, keys, tmp_path):
    frame = pd.concat([flats, flats]).set_axis(range(1000, 1480))
    result = memoriser(frame, **keys)
    table = result.held_out
    pd.testing.assert_frame_equal(table[list(frame)], result.data)
    assert list(table)[4:] == ["predicted", "low", "high", "residual"]
    assert table["residual"].tolist() == (table["price"] - table["predicted"]).tolist()
    assert (result.predict(frame) == frame["price"]).mean() > 0.3 and (table["residual"] != 0).all()
    result.save(tmp_path)
    pd.testing.assert_frame_equal(scrapefit.load(tmp_path).held_out, table.reset_index(drop=True))


def test_folds_that_training_did_not_validate_are_fitted_on_demand(flats, monkeypatch):
    monkeypatch.setattr(folds, "ONE_FOLD_ABOVE", 100)
    assert (memoriser(flats).held_out["residual"].abs() > 0).all()


def test_the_bargain_comes_first(flats):
    cheap = flats["area"].idxmax()
    table = scrapefit.train(flats.assign(price=flats["price"].mask(flats.index == cheap, 9000)), "price").held_out
    assert table["residual"].idxmin() == cheap and table["price"][cheap] < table["low"][cheap]
    assert 0.84 < table["price"].between(table["low"], table["high"]).mean() < 0.96


def test_rows_without_a_target_get_a_prediction_and_totals_get_none(flats):
    frame = flats.assign(price=flats["price"].mask(flats.index == 0), _total=flats.index == 1, low=flats["age"] + 0.5)
    table = memoriser(frame.head(200), test=frame.tail(40), features=["area"]).held_out
    assert len(table) == 200 and table["low_2"].equals(frame["low"].head(200))
    assert table[["predicted", "residual"]].head(3).isna().to_numpy().tolist() == [[0, 1], [1, 1], [0, 0]]


def test_classes_keep_their_labels_and_clusters_have_nothing_to_hold_out(sales, tmp_path):
    memoriser(sales, "sold").save(tmp_path)
    table = scrapefit.load(tmp_path).held_out
    assert list(table) == [*sales, "predicted"] and 0.5 < np.mean(table["predicted"] == table["sold"]) < 0.85
    with pytest.raises(scrapefit.ModelError, match="no target"):
        _ = scrapefit.train(sales, task="clustering").held_out


def test_predict_with_no_data_prints_them(cli, flats):
    result = memoriser(flats)
    result.save("model")
    printed = pd.read_csv(io.StringIO(cli("predict", "model").stdout))
    pd.testing.assert_frame_equal(printed, result.held_out, check_dtype=False, check_categorical=False)
