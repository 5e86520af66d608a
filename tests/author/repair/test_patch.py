import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from scrapefit.author.repair.patch import with_name, with_value, without

JOB = """\
# top
url: x  # where
rows: >
  li
fields:
    # about a
    a: h2
    b: {css: .b, type: number}  # flow
    c:
      css: .c
      map: {}

# below the fields
next:
dataset:
  unique:
  - a
  drop: [b]"""
KEYS = [
    ("url",),
    ("rows",),
    ("next",),
    ("fields", "a"),
    ("fields", "b"),
    ("fields", "b", "css"),
    ("fields", "b", "type"),
]
KEYS += [("fields", "c"), ("fields", "c", "css"), ("dataset", "unique"), ("dataset", "drop")]
NEW_KEYS = [
    ("fields", "가격: #"),
    ("fields", "b", "all"),
    ("fields", "c", "map", "no"),
    ("model", "target"),
    ("next", "from"),
]
VALUES = st.text(min_size=1) | st.lists(st.text(), max_size=2) | st.fixed_dictionaries({"css": st.text()})


def holder_of(data, key):
    for step in key[:-1]:
        data[step] = data.get(step) or {}
        data = data[step]
    return data


def has_its_comments(text):
    return all(comment in text for comment in ("# top", "# about a", "# below the fields"))


@given(st.sampled_from(KEYS + NEW_KEYS), VALUES, st.sampled_from(["\n", "\r\n"]))
def test_setting_a_key_changes_nothing_else(key, value, newline):
    wanted, text = yaml.safe_load(JOB), with_value(JOB.replace("\n", newline), key, value)
    holder_of(wanted, key)[key[-1]] = value
    assert yaml.safe_load(text) == wanted
    assert has_its_comments(text) and "# where" in text and "# flow" in text
    assert text.count("\n") == text.count(newline)


@pytest.mark.parametrize("key", KEYS)
def test_removing_and_renaming_change_nothing_else(key):
    wanted = yaml.safe_load(JOB)
    value = holder_of(wanted, key).pop(key[-1])
    assert yaml.safe_load(without(JOB, key)) == wanted and has_its_comments(without(JOB, key))
    holder_of(wanted, key)["no, really"] = value
    assert yaml.safe_load(with_name(JOB, key, "no, really")) == wanted
