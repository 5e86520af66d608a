import unicodedata

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapefit.dataset.batches.dataset import BatchedDataset
from scrapefit.dataset.combine import join as joining
from scrapefit.dataset.combine.keys import Spellings
from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.schema import Schema
from scrapefit.errors import DataError
from scrapefit.job.combining import Join


def join(ours, theirs, *, on="key", typed=False, **keys):
    frames = pd.DataFrame(ours).assign(_url="ours"), pd.DataFrame(theirs).assign(_url="theirs")
    sides = [Dataset.from_frame(frame) if typed else Dataset(frame, Schema()) for frame in frames]
    joined, matches = joining.join(*map(BatchedDataset.of, sides), Join(url="theirs", on=on, **keys), name="join")
    return joined.whole(), matches


def cells(dataset, name):
    return [None if pd.isna(value) else value for value in dataset.frame[name]]


@pytest.mark.parametrize(
    ("our", "their", "is_match"),
    [
        (" MITTE ", "mitte", True),
        ("Straße\xa0", "STRASSE", True),
        (unicodedata.normalize("NFD", "강남구"), "강남구", True),
        ("\uff21\uff11", "a1", True),
        ("Höhe", "Hohe", False),
        (7, "7", True),
        (7.0, 7, True),
        (7, "007", False),
        (2**53 + 1, float(2**53), False),
        (pd.Timestamp("2024-03-01"), "2024-03-01", True),
        (pd.Timestamp("2024-03-01", tz="UTC"), pd.Timestamp("2024-03-01"), True),
        (None, None, False),
        (" ", " ", False),
    ],
)
def test_which_keys_match(our, their, is_match):
    joined, _ = join({"key": [our]}, {"key": [their], "value": [1]})
    assert cells(joined, "value") == [1 if is_match else None]


KEYS = st.lists(st.tuples(st.sampled_from(["a", "A ", "é", "b", None]), st.sampled_from([1, 2, None])), max_size=8)


@given(KEYS.filter(len), KEYS)
def test_it_agrees_with_a_loop(ours, theirs):
    def table(keys, name):
        texts, numbers = pd.array([key[0] for key in keys], "str"), pd.array([key[1] for key in keys], "Int64")
        return {"text": texts, "number": numbers, name: range(len(keys))}

    def same(our, their):
        return None not in (*our, *their) and (our[0].strip().lower(), our[1]) == (their[0].strip().lower(), their[1])

    found = [[at for at, their in enumerate(theirs) if same(our, their)] for our in ours]
    joined, matches = join(table(ours, "our"), table(theirs, "their"), on=["text", "number"], many=True)
    pairs = list(zip(cells(joined, "our"), cells(joined, "their"), strict=True))
    assert pairs == [(our, their) for our, rows in enumerate(found) for their in rows or [None]]
    assert matches.matched_rows == sum(map(bool, found))
    assert joined.frame.groupby("_parent")["our"].nunique().tolist() == [1] * len(ours)


def test_their_columns_keep_their_types_and_never_replace_ours():
    theirs = {"Name": ["b", "a"], "price": ["€5", "€6"], "id": [2**60 + 1, 3], "junk": 0}
    ours = {"key": ["a", "x", "b"], "price": [1, 2, 3]}
    joined, _ = join(ours, theirs, on={"key": "Name"}, drop="junk", typed=True)
    assert list(joined.frame) == ["key", "price", "_url", "price_2", "id"]
    assert (cells(joined, "price"), cells(joined, "price_2")) == ([1, 2, 3], [6, None, 5])
    assert cells(joined, "id") == [3, None, 2**60 + 1]
    assert joined.schema.types["price_2"].currency == "€"
    assert "theirs is 'price_2'" in joined.notes[-1]


@pytest.mark.parametrize("their_key", ["Jahr", "year"])
def test_an_expression_and_their_own_steps(their_key):
    theirs = {"Jahr": [2023, 2024, 2024], "kind": ["a", "a", "b"], "rate": [1, 2, 3]}
    keys = {"on": {"year(sold)": their_key}, "rename": {"Jahr": "year"}, "where": "kind == 'a'", "drop": "kind"}
    joined, _ = join({"sold": pd.to_datetime(["2024-05-01", "2023-01-01"])}, theirs, **keys)
    assert cells(joined, "rate") == [2, 1]


def test_strays_categories_and_units_as_keys():
    codes = [*map(str, range(10, 30)), "2A"]
    joined, _ = join({"key": codes[::-1]}, {"key": codes, "at": range(21)}, typed=True)
    assert "_key_text" in joined.frame
    assert cells(joined, "at") == list(range(21))[::-1]
    assert cells(join({"key": pd.Categorical(["B", "a"])}, {"key": ["a", "b"], "at": [0, 1]})[0], "at") == [1, 0]
    assert cells(join({"key": ["5 kg"]}, {"key": ["5 g", "5000 g"], "at": [0, 1]}, typed=True)[0], "at") == [1]


def test_the_account_of_the_keys():
    ours = {"key": ["Mitte", "Pankov", "Xyz", "pankov", None, "Total"], "_total": [False] * 5 + [True]}
    _, matches = join(ours, {"key": ["Mitte", "Pankow", "Sum", "Sum"], "_total": [False, False, True, True]})
    assert (matches.rows, matches.matched_rows, matches.keys, matches.matched_keys) == (5, 1, 3, 1)
    assert matches.misses == "join: no match for 'Pankov' (2 rows; nearest: 'Pankow'), 'Xyz' (1 row); no key in 1 row."
    assert matches.is_failure


@pytest.mark.parametrize("misspelt", ["Xistrict 1234 North", "District 1234 Nort", "district 1234-North"])
def test_the_nearest_spelling_among_many(misspelt):
    names = pa.array([f"District {number} North" for number in range(3000)], pa.large_string())
    assert Spellings(names).nearest(misspelt) == "District 1234 North"


@pytest.mark.parametrize(
    ("theirs", "keys", "message"),
    [
        ({"key": ["a", "z", "Z "]}, {}, "the key 'z' in 2 rows.*`many: true`"),
        ({"key": ["a"]}, {"on": {"kee": "key"}}, "join.on: there is no column 'kee'. Did you mean 'key'"),
        ({"Key": ["a"]}, {}, "join.on: there is no column 'key'. Did you mean 'Key'"),
        ({"key": [["a"]]}, {}, "holds lists"),
        ({"key": ["a"]}, {"rename": {"x": "y"}}, "join.rename: there is no column 'x'"),
        ({"key": ["a"]}, {"where": "x > 1"}, "join.where: "),
        ({"key": ["a"] * 3}, {"many": True}, "it would make 3 rows"),
    ],
)
def test_refusals(theirs, keys, message, monkeypatch):
    monkeypatch.setattr(joining, "MAX_ROWS", 2)
    with pytest.raises(DataError, match=message):
        join({"key": ["a"]}, theirs, **keys)
