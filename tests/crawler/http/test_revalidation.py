import pytest
from urllib3 import HTTPHeaderDict

from scrapefit.crawler.http.revalidation import conditional, confirmed, record_of
from scrapefit.crawler.request import PreparedRequest, Request
from scrapefit.crawler.response import Response
from scrapefit.crawler.secrets import Secrets

URL = "https://a.example/"
SECRETS = Secrets({"PIN": "4711"})


def asking(**headers):
    return PreparedRequest(Request(URL), method="GET", headers=headers)


def answer(status, **headers):
    return Response(URL, status, HTTPHeaderDict(headers), b"<p>page" if status == 200 else b"")


def stored(request, **headers):
    response = answer(200, ETag="1", **headers)
    return record_of(request, response, response.payload(99), SECRETS)


@pytest.mark.parametrize(
    ("vary", "first", "second", "is_reused"),
    [
        ("accept, Accept-Encoding", {"Accept": "a"}, {"Accept": "a", "Other": "b"}, True),
        ("accept", {"Accept": "a"}, {"Accept": "b"}, False),
        ("Cookie", {}, {"Cookie": "a=1"}, False),
        ("*", {}, {}, False),
        ("Key", {"Key": "pin 4711"}, {"Key": "pin 4711"}, False),
    ],
)
def test_a_page_answers_only_requests_that_match_its_vary(vary, first, second, is_reused):
    record = stored(asking(**first), Vary=vary)
    assert conditional(asking(**second), record, SECRETS).is_conditional == is_reused


def test_a_304_replaces_the_headers_that_it_has_and_no_others():
    record = stored(asking(), Link="</2>; rel=next")
    record = confirmed(record, asking(), answer(304, ETag="2"), SECRETS)
    assert conditional(asking(), record, SECRETS).headers == {"If-None-Match": "2"}
    assert record.payload(SECRETS).link_header == "</2>; rel=next"
    record = confirmed(record, asking(), answer(304, Link="</3>; rel=next"), SECRETS)
    assert (record.payload(SECRETS).link_header, record.payload(SECRETS).body) == ("</3>; rel=next", b"<p>page")
