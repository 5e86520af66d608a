import json
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import scrapefit
from scrapefit.model.store.errors import RetiredName
from scrapefit.model.store.pipeline_file import dump_pipeline, load_pipeline

leaves = st.none() | st.booleans() | st.integers() | st.floats() | st.text()
numpy_values = arrays.arrays(arrays.scalar_dtypes(), arrays.array_shapes(min_side=0, max_side=2)) | arrays.from_dtype(
    np.dtype("float32")
)
values = st.recursive(
    leaves | numpy_values | st.lists(leaves).map(lambda cells: np.array(cells, dtype=object)),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.text() | st.integers(), inner),
    max_leaves=8,
)


def archive_of(tree, **members):
    dumped = BytesIO()
    with ZipFile(dumped, "w") as archive:
        archive.writestr("pipeline.json", json.dumps(tree))
        for name, content in members.items():
            archive.writestr(name, content)
    return dumped.getvalue()


@given(values)
def test_data_comes_back_with_its_types(value):
    assert repr(load_pipeline(dump_pipeline(value))) == repr(value)


def test_a_mapping_that_looks_like_a_node_stays_a_mapping():
    value = {"object": "encoder", "state": {"tuple": [1]}}
    assert load_pipeline(dump_pipeline(value)) == value


@pytest.mark.parametrize(
    ("keys", "needs_skops"),
    [
        ({"target": "price"}, False),
        ({"target": "district"}, False),
        ({"target": "price", "algorithm": "linear", "clip": {"min": 0}}, False),
        ({"target": "district", "algorithm": "linear"}, False),
        ({"task": "clustering"}, False),
        ({"target": "price", "algorithm": "svm"}, True),
        ({"target": "district", "algorithm": "sgd", "epochs": 2}, True),
    ],
)
def test_only_a_chosen_estimator_needs_skops(flats, keys, needs_skops):
    frame = flats.head(63).assign(title=[f"flat {n % 40} rooms" for n in range(63)], kind=list("abcdefghi") * 7)
    pipeline = scrapefit.train(frame, **keys).pipeline
    dumped = dump_pipeline(pipeline)
    assert ("schema.json" in ZipFile(BytesIO(dumped)).namelist()) == needs_skops
    pd.testing.assert_series_equal(pd.Series(load_pipeline(dumped).predict(frame)), pd.Series(pipeline.predict(frame)))


@pytest.mark.parametrize("name", ["subprocess.Popen", "sklearn.preprocessing.FunctionTransformer"])
def test_a_class_off_the_lists_is_never_built(name):
    with pytest.raises(RetiredName, match=name):
        load_pipeline(archive_of({"object": name, "state": {"keys": [], "values": []}}))


def test_a_pickled_array_is_refused():
    pickled = BytesIO()
    np.save(pickled, np.array([print], dtype=object))
    with pytest.raises(ValueError, match="allow_pickle"):
        load_pipeline(archive_of({"array": 0}, **{"arrays/0.npy": pickled.getvalue()}))
