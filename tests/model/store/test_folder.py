import hashlib
import json
import os

import pandas as pd
import pytest
import skops.io
from numpy.random import RandomState
from sklearn.preprocessing import FunctionTransformer

import scrapefit


@pytest.fixture
def saved(flats, tmp_path):
    result = scrapefit.train(flats, "price", algorithm="linear", clip={"min": 0})
    result.save(tmp_path)
    return result


def edit_manifest(folder, change):
    manifest = json.loads((folder / "model.json").read_text(encoding="utf-8"))
    change(manifest)
    (folder / "model.json").write_text(json.dumps(manifest), encoding="utf-8")


@pytest.mark.parametrize("target", ["price", "district"])
def test_the_blend_comes_back_exactly(flats, random, tmp_path, target):
    frame = flats.head(90).assign(title=[f"flat {n}" for n in random.integers(0, 999, 90)], kind=list("abcdefghi") * 10)
    result = scrapefit.train(frame, target)
    result.save(tmp_path)
    loaded = scrapefit.load(tmp_path)
    method = "predict_interval" if target == "price" else "predict_proba"
    pd.testing.assert_frame_equal(getattr(loaded, method)(frame), getattr(result, method)(frame), check_exact=True)
    pd.testing.assert_frame_equal(loaded.data, result.data)
    assert loaded.metrics == result.metrics == json.loads((tmp_path / "metrics.json").read_text(encoding="utf-8"))


def test_predictions_csv_holds_the_test_rows_and_no_formula(flats, tmp_path):
    result = scrapefit.train(flats.assign(district="=" + flats["district"]), "price", algorithm="linear")
    result.save(tmp_path)
    table = pd.read_csv(tmp_path / "predictions.csv")
    assert (table["actual"] - table["predicted"]).abs().mean() == pytest.approx(result.metrics["scores"]["test"]["mae"])
    assert table["actual"].tolist() == flats["price"][table["_row"] - 1].tolist()
    assert table["district"].str.startswith("'=").all()


def test_a_model_from_another_scikit_learn_is_fitted_again(saved, flats, tmp_path):
    edit_manifest(tmp_path, lambda manifest: manifest["versions"].update({"scikit-learn": "0.1"}))
    with pytest.warns(scrapefit.DataWarning, match="scikit-learn 0.1"):
        loaded = scrapefit.load(tmp_path)
    assert loaded.metrics == saved.metrics
    pd.testing.assert_series_equal(loaded.predict(flats), saved.predict(flats))


@pytest.mark.parametrize(
    "keys",
    [{"algorithm": "Birch", "params": {"n_clusters": 2}}, {"algorithm": "knn", "params": {"metric": "canberra"}}],
)
def test_an_estimator_that_cannot_be_loaded_safely_is_fitted_again(flats, tmp_path, keys):
    result = scrapefit.train(flats[["area", "price"]], "price", **keys)
    result.save(tmp_path)
    assert (tmp_path / "model.skops").read_bytes() == b""
    pd.testing.assert_series_equal(scrapefit.load(tmp_path).predict(flats), result.predict(flats))


def test_a_newer_format_is_refused(saved, tmp_path):
    edit_manifest(tmp_path, lambda manifest: manifest.update(format=99))
    with pytest.raises(scrapefit.ModelError, match=r"format 99.*Upgrade"):
        scrapefit.load(tmp_path)


def test_a_type_off_the_allow_list_is_refused(saved, tmp_path):
    skops.io.dump(FunctionTransformer(os.getcwd), tmp_path / "model.skops")
    digest = hashlib.sha256((tmp_path / "model.skops").read_bytes()).hexdigest()
    edit_manifest(tmp_path, lambda manifest: manifest["sha256"].update({"model.skops": digest}))
    with pytest.raises(scrapefit.ModelError, match=r"could run code.*getcwd"):
        scrapefit.load(tmp_path)


@pytest.mark.parametrize("name", ["model.json", "model.skops", "model.parquet"])
def test_a_damaged_file_is_refused(saved, tmp_path, name):
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:100])
    with pytest.raises(scrapefit.ModelError, match="damaged"):
        scrapefit.load(tmp_path)


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(scrapefit.ModelError, match="no model in"):
        scrapefit.load(tmp_path)


def test_a_save_that_fails_leaves_the_last_model_whole(saved, flats, tmp_path):
    before = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(scrapefit.ModelError, match="cannot be saved"):
        scrapefit.train(flats, "price", algorithm="tree", params={"random_state": RandomState(0)}).save(tmp_path)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == before
