"""A saved model outlives the release that wrote it."""

import json
import os
import pkgutil
import re
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
import pytest

import scrapefit
from scrapefit.model.store import folder
from scrapefit.model.store.sklearn_private import PLAIN_TYPES, SKLEARN_TYPES
from scrapefit.model.stored_names import STORED_CLASSES

LATER_RELEASE = """
import json, sys, warnings
import scrapefit
warnings.simplefilter("error", scrapefit.DataWarning)
from scrapefit.model.store import folder
folder.fit_model = None
result = scrapefit.load(sys.argv[1])
encoder = type(result.pipeline["encode"])
print(json.dumps([scrapefit.__version__, encoder.__module__, encoder.__name__, result.predict(result.data).tolist()]))
"""


def test_a_model_predicts_the_same_after_a_class_moves_and_the_version_changes(flats, tmp_path):
    result = scrapefit.train(flats.head(60), "price")
    result.save(tmp_path / "model")
    assert b"scrapefit.model" not in ZipFile(tmp_path / "model/model.skops").read("pipeline.json")

    later = shutil.copytree(Path(scrapefit.__file__).parent, tmp_path / "scrapefit")
    (later / "model/features/encoding.py").rename(later / "model/moved.py")
    for path in later.rglob("*.py"):
        code = path.read_text(encoding="utf-8").replace("model.features.encoding", "model.moved")
        path.write_text(re.sub(r"\bEncoder\b", "Renamed", code), encoding="utf-8")
    (later / "version.py").write_text('VERSION = "9.9.9"\n', encoding="utf-8")
    printed = subprocess.check_output(
        [sys.executable, "-c", LATER_RELEASE, tmp_path / "model"], env=os.environ | {"PYTHONPATH": str(tmp_path)}
    )
    assert json.loads(printed) == ["9.9.9", "scrapefit.model.moved", "Renamed", result.predict(result.data).tolist()]


def test_a_model_of_format_1_is_fitted_again(flats, tmp_path, monkeypatch):
    result = scrapefit.train(flats, "price", algorithm="linear")
    with monkeypatch.context() as earlier:
        earlier.setattr(folder, "FORMAT", 1)
        earlier.setattr(folder, "VERSION", "0.1.0")
        earlier.setattr(folder, "dump_pipeline", lambda *_, **__: b"names modules that are gone")
        result.save(tmp_path)
    with pytest.warns(scrapefit.DataWarning, match=r"scrapefit 0\.1\.0, so it is being fitted again"):
        pd.testing.assert_series_equal(scrapefit.load(tmp_path).predict(flats), result.predict(flats))


def test_a_model_with_a_retired_estimator_is_fitted_again(flats, tmp_path, monkeypatch):
    result = scrapefit.train(flats, "price", algorithm="linear", clip={"min": 0})
    result.save(tmp_path)
    monkeypatch.delitem(STORED_CLASSES, "clipped")
    with pytest.warns(scrapefit.DataWarning, match="fitted again"):
        pd.testing.assert_series_equal(scrapefit.load(tmp_path).predict(flats), result.predict(flats))


@pytest.mark.parametrize("path", [*PLAIN_TYPES, *SKLEARN_TYPES])
def test_scikit_learn_still_has_each_allowed_type_there(path):
    found = pkgutil.resolve_name(path)
    assert f"{found.__module__}.{found.__name__}" == path
