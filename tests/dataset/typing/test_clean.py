import json

import jsonschema
import pandas as pd
import pytest

import scrapefit
from scrapefit.dataset.schema import Schema
from scrapefit.job.loading.json_schema import job_schema
from scrapefit.pipeline.inputs.frames import dataset_of

ROOMS = r"(?P<beds>\d+) bd(?:, (?P<baths>[\d.]+) ba)?"


def as_field(cells, **keys):
    return scrapefit.read_rows("".join(f"<li><b>{cell}</b>" for cell in cells), "li", {"x": {"css": "b", **keys}})


def under_types(cells, **keys):
    return scrapefit.read_table("<table><tr><th>x" + "".join(f"<tr><td>{cell}" for cell in cells), types={"x": keys})


def columns(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("list")


def replayed(frame, **new):
    schema = Schema.from_json(dataset_of(frame).schema.to_json())
    return columns(schema.apply(pd.DataFrame(new), strict=True))


either = pytest.mark.parametrize("read", [as_field, under_types])


@either
@pytest.mark.parametrize(
    ("cells", "keys", "expected"),
    [
        (["3 bd, 2.5 ba", "1 bd", "loft"], {"regex": ROOMS}, {"beds": [3, 1, None], "baths": [2.5, None, None]}),
        (["No. 12", "No. 7"], {"regex": r"(?P<one>\d+)"}, {"x": [12, 7]}),
        (["a, b,, c", "d", ","], {"split": ","}, {"x": [["a", "b", "c"], ["d"], None]}),
        (["1|2", "3"], {"split": "|"}, {"x": [[1, 2], [3]]}),
        (["FREE", "$5", "ask"], {"map": {"Free": 0, "ask": None}}, {"x": [0, 5, None]}),
        (["halb", "1.250,5"], {"map": {"halb": 0.125}}, {"x": [0.125, 1250.5]}),
        (["In", "Out"], {"map": {"in": True, "out": False}}, {"x": [True, False]}),
        (["s: S/M", "s: L"], {"regex": "s: (.*)", "split": "/", "map": {"s": 1, "m": 2, "l": 3}}, {"x": [[1, 2], [3]]}),
        (["500 g", "2", "1 t"], {"unit": "kg"}, {"x": [0.5, 2, 1000]}),
        (["120<br>100 x"], {"regex": r"[\d ]+\d"}, {"x": ["120 100"]}),
    ],
)
def test_each_key(read, cells, keys, expected):
    assert columns(read(cells, **keys)) == expected


@either
def test_a_cell_in_no_unit_of_that_kind_is_a_stray(read):
    with pytest.warns(scrapefit.DataWarning, match="not a number in kg"):
        frame = read(["1 kg", "3 m", "$4"], unit="kg")
    assert columns(frame) == {"x": [1, None, None], "_x_text": [None, "3 m", "$4"]}


@either
def test_new_rows_may_be_raw_or_clean(read):
    stars = read(["rated One", "rated Two"], regex=r"rated (\w+)", map={"one": 1, "two": 2})
    assert replayed(stars, x=["rated two", "1", "Two"]) == {"x": [2, 1, 2]}
    prices = read(["was 900, now 1,200", "was 5, now 80"], regex=r"(\d{1,3}(?:,\d{3})*)$")
    assert replayed(prices, x=["was 1, now 2,500", "1200"]) == {"x": [2500, 1200]}
    tags = read(["a, b"], split=",")
    assert replayed(tags, x=["c, d", json.dumps(["e", "f"])]) == replayed(tags, x=[["c", "d"], ["e", "f"]])
    assert replayed(read(["5", "999"], map={999: None}), x=[999, 4]) == {"x": [None, 4]}


@either
def test_new_rows_may_hold_the_groups_or_their_source(read):
    flats = read(["3 bd, 2.5 ba", "1 bd, 1 ba"], regex=ROOMS)
    assert replayed(flats, x=["4 bd, 2 ba"]) == {"x": ["4 bd, 2 ba"], "beds": [4], "baths": [2]}
    assert replayed(flats, beds=["4"], baths=["2"]) == {"beds": [4], "baths": [2]}


def test_types_go_on_from_a_fields_cleaning():
    fields, types = {"x": {"css": "b", "regex": r"is (\w+)"}}, {"x": {"map": {"one": 1}}}
    frame = scrapefit.read_rows("<li><b>is one</b><li><b>is 2</b>", "li", fields, types=types)
    assert columns(frame) == {"x": [1, 2]}
    assert replayed(frame, x=["is one"]) == {"x": [1]}


def test_cleaning_does_not_turn_typing_back_on():
    frame = scrapefit.read_rows("<li><b>No. 12</b>", "li", {"x": {"css": "b", "regex": r"\d+"}}, types="text")
    assert columns(frame) == {"x": ["12"]}


def test_exists():
    fields = {name: {"css": css, "exists": True} for name, css in {"icon": "i", "off": "b::attr(hidden)"}.items()}
    frame = scrapefit.read_rows("<li><i></i><b>a</b><li><b hidden>b</b>", "li", fields)
    assert columns(frame) == {"icon": [True, False], "off": [False, True]}


def test_the_keys_work_from_a_job_file_inside_follow(tmp_path):
    (tmp_path / "list.html").write_text("<li><a href=1.html>a</a><li><a href=2.html>b</a>")
    (tmp_path / "1.html").write_text("<p>3 bd, 2 ba</p><b>Free</b><s>sold</s>")
    (tmp_path / "2.html").write_text("<p>1 bd, 1 ba</p><b>n.v.t.</b>")
    (tmp_path / "job.yaml").write_text(f"""
url: list.html
rows: li
fields: {{link: a::attr(href)}}
follow:
  url: "{{link}}"
  fields:
    rooms: {{css: p, regex: '{ROOMS}'}}
    fee: {{css: b, map: {{free: 0, n.v.t.: null}}}}
    sold: {{css: s, exists: true}}
""")
    frame = scrapefit.crawl(tmp_path / "job.yaml")[["beds", "baths", "fee", "sold"]]
    assert columns(frame) == {"beds": [3, 1], "baths": [2, 1], "fee": [0, None], "sold": [True, False]}


def test_the_json_schema_has_the_keys():
    keys = {"regex": "a", "split": ",", "map": {"one": 1, "yes": True, "none": None}, "unit": "kg"}
    job = {
        "url": "a.html",
        "fields": {"x": {"css": "b", **keys}, "y": {"css": "i", "exists": True}},
        "types": {"z": keys},
    }
    jsonschema.validate(job, job_schema())


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"unit": "USD"}, "unit: nothing converts to 'USD'"),
        ({"unit": "kg", "type": "date"}, "unit: 'kg' makes numbers"),
        ({"exists": True, "all": True}, "all: cannot stand beside `exists`"),
        ({"map": {"A": 1, "a": 2}}, "map: case is ignored"),
        ({"regex": "(?P<y>a)(?P<z>b)"}, "regex: there is already a column 'y'"),
    ],
)
def test_what_cannot_work_is_refused_by_its_key(keys, message):
    with pytest.raises(scrapefit.Error, match=f"fields.x.{message}"):
        scrapefit.read_rows("<li>a", "li", {"x": {"css": "b", **keys}, "y": "i"})


def test_a_saved_model_predicts_from_a_groups_raw_column(tmp_path):
    flats = as_field([f"{at % 5 + 1} bd, {at % 3 + 1} ba" for at in range(60)], regex=ROOMS)
    flats["price"] = 100 * flats["beds"] + 30 * flats["baths"] + [at * 37 % 41 for at in range(60)]
    scrapefit.train(flats, "price", algorithm="linear", features=["beds", "baths"]).save(tmp_path)
    result = scrapefit.load(tmp_path)
    clean = result.predict(pd.DataFrame({"beds": [4], "baths": [2]}))
    assert result.predict(pd.DataFrame({"x": ["4 bd, 2 ba"]})).tolist() == clean.tolist()
