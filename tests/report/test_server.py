import json
import re

import numpy as np
import pandas as pd
import pytest

import scrapefit
from scrapefit.report.server import create_app

ROW = {"면적": "60 m²", "층": 3, "자치구": "강남구"}


@pytest.fixture(scope="module")
def client(folders):
    return create_app(scrapefit.load(folders["regression"]).model).test_client()


def asking(result):
    """A function from the form's values and a selector to the texts in the page that answers."""
    client = create_app(result.model).test_client()
    return lambda values, selector: [
        match.text for match in scrapefit.select(client.get("/", query_string=values).text, selector)
    ]


def test_predict_answers_json(client, folders):
    expected = scrapefit.load(folders["regression"]).predict(pd.DataFrame([ROW]))[0]
    one = client.post("/predict", json=ROW).json
    assert one["low"] < one["prediction"] == pytest.approx(expected) and one["missing"] == []
    assert client.get("/predict", query_string=ROW).json == one
    assert client.post("/predict", json=ROW | {"면적": "60m2"}).json == one
    many = client.post("/predict", json=[ROW, {"면적": 70}]).json
    assert [answer["missing"] for answer in many] == [[], ["층", "자치구"]]


@pytest.mark.parametrize("body", ['{"층": "high"}', '{"층": [1]}', '{"층": {}}', '{"floor": 3}', "[1]", "{", ""])
def test_predict_refuses_what_it_cannot_read(client, body):
    response = client.post("/predict", data=body.encode())
    assert response.status_code == 400 and "층" in response.json["error"]


@pytest.mark.parametrize("value", ["1e308", "-1e308", "1e999", "NaN", "9" * 30, "9" * 400, "true"])
def test_an_absurd_number_gets_valid_json_and_a_page(client, value):
    response = client.post("/predict", data=f'{{"층": {value}}}'.encode())
    assert response.status_code in (200, 400)
    json.loads(response.text, parse_constant=pytest.fail)
    assert client.get("/", query_string={"층": value}).status_code == 200


def test_a_korean_amount_may_be_typed_with_its_won_but_no_other_currency(folders):
    client = create_app(scrapefit.load(folders["classification"]).model).test_client()
    bare, won, dollars = (client.post("/predict", json={"가격": text}) for text in ("9억 500만", "9억 500만원", "$9"))
    assert won.status_code == 200 and won.json == bare.json and dollars.status_code == 400


def test_the_server_answers_only_to_loopback_names(client):
    assert client.get("/", headers={"Host": "elsewhere.example"}).status_code == 400


def test_a_column_of_lists_takes_a_list(tmp_path):
    random = np.random.default_rng(0)
    has = random.random((100, 3)) < 0.5
    tags = [np.array(["pool", "spa", "pets"])[row].tolist() for row in has]
    rows = pd.DataFrame({"tags": tags, "price": 300 + has @ [50, 90, -40] + random.normal(0, 5, 100)})
    scrapefit.train(rows, "price", algorithm="linear").save(tmp_path)
    result, row = scrapefit.load(tmp_path), {"tags": ["pool", "pets"]}
    expected = result.predict(pd.DataFrame([row]))[0]
    answers = create_app(result.model).test_client().post("/predict", json=[row, {"tags": "pool, pets"}]).json
    assert [answer["prediction"] for answer in answers] == pytest.approx([expected, expected])
    assert float(*asking(result)({"tags": "pool, pets"}, "#answer strong")) == pytest.approx(expected, abs=0.1)


def test_the_parts_lead_from_the_average_to_the_answer(car_prices):
    ask, values = asking(car_prices), {"power": "180,5 kW", "fuel": "Benzin"}
    base, power, fuel = car_prices.explain(pd.DataFrame([values])).iloc[0]
    assert ask(values, "#why dt") == ["power: 180,5 kW", "fuel: Benzin"]
    assert ask(values, "#why .value") == [
        f"{sign}{round(abs(part), -1):,.0f} €".replace(",", ".") for sign, part in (("+", power), ("−", fuel))
    ]
    assert f"{round(base, -1):,.0f} €".replace(",", ".") in ask(values, "#why p")[0]


def test_similar_rows_share_the_features_that_matter(car_prices, cars):
    row = cars.iloc[40]
    ask, values = asking(car_prices), {"power": row["power"], "fuel": row["fuel"]}
    assert ask(values, "#similar a")[0] == row["title"] and ask(values, "#similar b")[0] == row["price"]
    assert all(row["fuel"] in facts for facts in ask(values, "#similar small"))


def test_an_equation_stands_under_an_answer_only_if_it_gave_it(car_prices, cars):
    values = {"power": "100", "fuel": "Diesel"}
    [equation] = asking(car_prices)(values, "#equation")
    assert f"{car_prices.metrics['coefficients']['power']:.2f} € × power".replace(".", ",")[:4] in equation
    assert asking(car_prices)({"fuel": "Diesel"}, "#equation") == []
    for keys in (
        {"algorithm": "tree"},
        {"algorithm": "GammaRegressor"},
        {"algorithm": "linear", "clip": {"max": 9000}},
    ):
        other = scrapefit.train(cars, "price", features=["power", "fuel"], **keys)
        [section] = asking(other)(values, "#predict")
        assert "Why this answer" in section and "×" not in section


def test_answers_differ_where_the_value_is_large_beside_its_spread():
    random = np.random.default_rng(0)
    north = random.uniform(0, 100, 80).round()
    rows = pd.DataFrame({"north": north, "latitude": (37.5 + north / 100_000 + random.normal(0, 5e-5, 80)).round(6)})
    ask = asking(scrapefit.train(rows, "latitude", algorithm="linear"))
    first, second = (float(*ask({"north": value}, "#answer strong")) for value in (50, 51))
    assert second - first == pytest.approx(1e-5, rel=0.2)


def test_every_figure_of_every_hint_can_be_typed_back():
    random = np.random.default_rng(0)
    rows = pd.DataFrame(
        {
            "weight": [f"1,{one} kg" for one in random.integers(100, 999, 60)[:-1]] + ["2,5 kg"],
            "deposit": [f"{one}억 {one},500" for one in random.integers(1, 9, 60)],
            "listed": [f"{day}.0{day % 9 + 1}.2024" for day in random.integers(10, 28, 60)],
            "rooms": [f"{one} Zimmer" for one in random.integers(1, 3, 60)],
            "share": [f"{one},5 %" for one in random.integers(1, 90, 60)],
            "ratio": random.uniform(0, 1, 60),
            "y": random.normal(size=60),
        }
    )
    result = scrapefit.train(rows, "y", algorithm="linear", features=list(rows)[:-1], test=0)
    ask = asking(result)
    for name, hint in zip(ask({}, "label"), ask({}, "small.hint"), strict=True):
        low, high, middle = re.fullmatch("(.*) to (.*), typically (.*)", hint).groups()
        typed = result.model.dataset.schema.apply(pd.DataFrame({name: [low, high]}), strict=True)[name]
        ends = result.data[name].agg(["min", "max"]).tolist()
        assert typed.tolist() == (pytest.approx(ends, rel=1e-3) if name == "ratio" else ends)
        assert f"{name}: {middle}" in ask({name: middle}, "#why dt")
        assert not any("stretch" in warning for warning in ask({name: high}, ".warning"))


def test_a_field_that_is_derived_in_place_hints_at_the_pages_values(cars, tmp_path):
    cars.to_csv(tmp_path / "cars.csv", index=False)
    model = {"target": "price", "features": ["power"], "algorithm": "linear"}
    job = {"url": str(tmp_path / "cars.csv"), "dataset": {"derive": {"power": "power * 1000"}}, "model": model}
    ask = asking(scrapefit.run(job))
    typical = ask({}, "small.hint")[0].split("typically ")[1]
    assert typical in cars["power"].tolist() and ask({"power": typical}, ".warning") == []


def test_a_value_beyond_the_known_ones_is_called_a_stretch(car_prices):
    [warning] = asking(car_prices)({"power": "900", "fuel": "Diesel"}, ".warning")
    assert warning.startswith("power is outside the range") and " kW to " in warning
