import pytest
from loopback import HANG_UP, Answer, follow_job, in_turn, items, links, redirect

import scrapefit


@pytest.fixture
def logged(caplog, site):
    """The lines so far, with the site's origin left out."""
    caplog.set_level("INFO", logger="scrapefit.crawler")
    return lambda: [message.replace(site.url, "") for message in caplog.messages]


@pytest.mark.parametrize("workers", [1, 2])
def test_each_request_redirect_retry_and_skip_is_logged(site, crawl, logged, monkeypatch, workers):
    monkeypatch.setenv("KEY", "a-long-secret")
    site.pages = {
        "/robots.txt": "User-agent: *\nDisallow: /private",
        "/": links("/old", "/flaky", "/private", "/gone"),
        "/old": redirect("/new?key=a-long-secret"),
        "/new": "<h1>new</h1>",
        "/flaky": in_turn(Answer(status=503), HANG_UP, "<h1>at last</h1>"),
    }
    crawl("/?key=${KEY}", **follow_job(), options={"workers": workers})
    assert sorted(line for line in logged() if "worker" not in line) == [
        "GET /?key=${KEY} 200",
        "GET /flaky 200",
        "GET /flaky 503",
        "GET /flaky failed: the connection was reset",
        "GET /gone 404",
        "GET /new?key=${KEY} 200",
        "GET /old 302",
        "GET /robots.txt 200",
        "Gave up on /gone: HTTP 404 Not Found",
        "Redirected from /old to /new?key=${KEY}",
        "Retry 1 of 3 for /flaky in 0.0 s: HTTP 503 Service Unavailable",
        "Retry 2 of 3 for /flaky in 0.0 s: the connection was reset",
        "Skipped /private: barred by robots.txt",
    ]


def test_a_single_fetch_is_logged_in_the_same_way(site, logged):
    site.pages = {"/": in_turn(Answer(status=429, headers={"Retry-After": "0.1"}), redirect("/b")), "/b": items(1)}
    scrapefit.select(site.url + "/", "li")
    assert logged() == [
        "GET / 429",
        "Pausing  for 0.1 s, as it asks",
        "Retry 1 of 2 for / in 0.0 s: HTTP 429 Too Many Requests",
        "GET / 302",
        "Redirected from / to /b",
        "GET /b 200",
    ]


def test_a_post_and_a_page_from_the_archive(site, crawl, logged, tmp_path):
    site.pages["/"] = items(1)
    job = {"form": {"q": "x"}, "http": {"robots": False}, "out": tmp_path}
    crawl(**job)
    crawl(**job, options={"offline": True})
    assert logged() == ["POST / 200", "Read / from the archive"]


def test_a_password_written_in_the_address_is_masked(site, crawl, logged):
    site.pages["/"] = items(1)
    crawl([site.url.replace("//", "//me:hunter2@") + "/"], http={"robots": False})
    assert logged() == [f"GET {site.url.replace('//', '//***@')}/ 200"]
