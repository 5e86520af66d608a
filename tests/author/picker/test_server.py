import pytest

from scrapefit.author.picker.server import create_app


@pytest.fixture
def client(sit):
    return create_app(sit("<h1>Arc</h1>", "fields: {name: h1}\n").picker, "right").test_client()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"X-Token": "right"}, 200),
        ({"X-Token": "right", "Origin": "http://localhost"}, 200),
        ({}, 403),
        ({"X-Token": "wrông"}, 403),
        ({"X-Token": "right", "Origin": "http://localhost:1"}, 403),
        ({"X-Token": "right", "Origin": "null"}, 403),
        ({"X-Token": "right", "Host": "shop.example"}, 400),
    ],
)
def test_only_the_picker_s_own_page_may_act(client, headers, status):
    assert client.post("/act", json={"name": "show"}, headers=headers).status_code == status


def test_the_token_in_an_address_opens_the_page_and_nothing_else(client):
    assert [client.get(path).status_code for path in ("/", "/?token=wrong", "/?token=right")] == [403, 403, 200]
    assert client.post("/act?token=right", json={"name": "save"}).status_code == 403


def test_no_action_names_a_file(client):
    asked = client.post("/act", json={"name": "save", "path": "other.yaml"}, headers={"X-Token": "right"})
    assert asked.status_code == 400
