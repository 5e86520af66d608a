import pandas as pd
import pytest

import scrapefit
from scrapefit.report.sentences import brief, equation, number, verdict
from scrapefit.report.server import create_app

ROW = {"면적": "60 m²", "층": 3, "자치구": "강남구"}


@pytest.fixture(scope="module")
def client(folders):
    return create_app(scrapefit.load(folders["regression"]).model).test_client()


def test_predict_answers_json(client, folders):
    expected = scrapefit.load(folders["regression"]).predict(pd.DataFrame([ROW]))[0]
    one = client.post("/predict", json=ROW).json
    assert one["low"] < one["prediction"] == pytest.approx(expected) and one["missing"] == []
    assert client.get("/predict", query_string=ROW).json == one
    many = client.post("/predict", json=[ROW, {"면적": 70}]).json
    assert [answer["missing"] for answer in many] == [[], ["층", "자치구"]]


@pytest.mark.parametrize("body", ['{"층": "high"}', '{"층": [1]}', '{"floor": 3}', "[1]", "{", ""])
def test_predict_refuses_what_it_cannot_read(client, body):
    response = client.post("/predict", data=body.encode())
    assert response.status_code == 400 and "층" in response.json["error"]


def test_the_server_answers_only_to_loopback_names(client):
    assert client.get("/", headers={"Host": "elsewhere.example"}).status_code == 400


def test_the_verdict_admits_a_model_that_is_no_use(homes):
    assert "no better than" in verdict(scrapefit.train(homes, "층", algorithm="tree").metrics)
    assert "In validation" in verdict(scrapefit.train(homes, "가격", algorithm="linear", test=0).metrics)


def test_numbers_in_words():
    assert [number(value) for value in (0, 1200, 0.012345, -9.10211, None)] == ["0", "1,200", "0.01235", "-9.102", "–"]
    assert brief(167_067_455) == "167.1M"
    assert equation("y", {"x": 9.102109}, -34.670621) == "y = 9.1021 × x - 34.671"
    assert equation("y", {"x": -2}, 1) == "y = -2 × x + 1"
