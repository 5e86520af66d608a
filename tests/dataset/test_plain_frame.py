from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import scrapefit

rng = np.random.default_rng(0)
PLAIN = pd.DataFrame({"a": rng.normal(size=80).round(2), "c": rng.choice(list("xyz"), 80)})
PLAIN["y"] = 3 * PLAIN["a"] + 4 * (PLAIN["c"] == "x") + rng.normal(size=80)
DECIMALS = PLAIN.assign(a=[Decimal(str(value)) for value in PLAIN["a"]])


class Stream:
    """Has the Arrow interface and nothing else, with the types that polars gives."""

    def __arrow_c_stream__(self, requested_schema=None):
        words = pa.array(PLAIN["c"].tolist(), pa.string_view())
        return pa.table({"a": PLAIN["a"], "c": words, "y": PLAIN["y"]}).__arrow_c_stream__(requested_schema)


SAME_ROWS = {
    "decimal": DECIMALS,
    "sparse": PLAIN.astype({"a": pd.SparseDtype(float, 0)}),
    "two levels": PLAIN.set_axis(pd.MultiIndex.from_tuples([("a", "mean"), ("c", "first"), ("y", "")]), axis=1),
    "arrow dtypes": DECIMALS.astype({"a": pd.ArrowDtype(pa.decimal128(9, 2)), "c": pd.ArrowDtype(pa.string())}),
    "arrow table": pa.Table.from_pandas(DECIMALS.astype({"c": "category"})),
    "arrow stream": Stream(),
}


def linear(data, **keys):
    return scrapefit.train(data, "y", algorithm="linear", **keys)


@pytest.mark.parametrize("form", SAME_ROWS)
def test_another_kind_of_frame_gives_the_same_model(form, tmp_path):
    linear(SAME_ROWS[form], test=0).save(tmp_path)
    expected = linear(PLAIN, test=0).predict(PLAIN)
    assert scrapefit.load(tmp_path).predict(SAME_ROWS[form]).tolist() == pytest.approx(expected.tolist())


@pytest.mark.parametrize("by_file", [False, True])
def test_periods_are_dates_and_bytes_are_text(by_file, tmp_path):
    frame = DECIMALS.assign(month=pd.period_range("2000-01", periods=80, freq="M"), shape=b"\x01\xf0")
    frame.to_parquet(tmp_path / "rows.parquet")
    first = linear(tmp_path / "rows.parquet" if by_file else frame, test=0).data.iloc[0]
    assert (first["month"], first["shape"], first["a"]) == (pd.Timestamp("2000-01-01"), "01f0", PLAIN["a"][0])


def test_the_callers_frame_is_left_as_it_was():
    frame = DECIMALS.copy()
    linear(frame)
    pd.testing.assert_frame_equal(frame, DECIMALS)


def test_a_frame_without_the_arrow_interface_is_named():
    with pytest.raises(scrapefit.UsageError, match=r"other\.DataFrame. Give a pandas frame"):
        linear(type("DataFrame", (), {"__module__": "other.frame"})())
