import gzip
import json

import pytest
from loopback import HANG_UP, Answer, follow_job, in_turn, items, links, raw, redirect

import scrapefit

OK = b"HTTP/1.1 200 OK\r\n"
PACKED = gzip.compress(items(*range(2000)).encode())
GZIP = {"Content-Encoding": "gzip"}
FAULTS = {
    "HTTP 503": Answer(status=503),
    "reset": HANG_UP,
    "cut short": raw(OK + b"Content-Length: 99\r\n\r\n<li>0"),
    "was cut short": Answer(PACKED[: len(PACKED) // 2], headers=GZIP),
    "body was cut short": raw(OK + b"Transfer-Encoding: chunked\r\n\r\n5\r\n<li>0\r\n"),
    "damaged": Answer(b"not gzip at all", headers=GZIP),
    "within 0.5 s": raw(OK + b"Content-Length: 999\r\n\r\n", *[b" "] * 999, pause=0.05),
    "response within": raw(OK, *[b"X"] * 999, pause=0.05),
    "empty": "",
    "loop": redirect("/"),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_fault_is_retried_then_reported_and_never_archived(site, crawl, tmp_path, cause):
    http = {"timeout": 0.5, "retries": 1}
    site.pages["/"] = in_turn(FAULTS[cause], items(1))
    assert crawl(http=http)["n"].tolist() == [1]
    site.pages["/"] = FAULTS[cause]
    with pytest.raises(scrapefit.CrawlError, match=f"{cause}.*{site.url}"):
        crawl(http=http | {"retries": 0}, out=tmp_path)
    (problem,) = json.loads((tmp_path / "crawl.json").read_text())["problems"]
    assert problem["failed"]
    with pytest.raises(scrapefit.CrawlError, match="not in the archive"):
        crawl(out=tmp_path, options={"offline": True})


@pytest.mark.parametrize(("status", "requests"), [(500, 4), (403, 1)])
def test_only_what_may_pass_is_retried(site, crawl, status, requests):
    site.pages["/"] = Answer(status=status)
    with pytest.raises(scrapefit.CrawlError, match=f"HTTP {status}"):
        crawl()
    assert len(site.targets()) == requests


@pytest.mark.parametrize(
    "answer",
    [items(*range(2000)), Answer(gzip.compress(b" " * 10**7), headers=GZIP), gzip.compress(b" " * 10**7)],
    ids=["plain", "gzip encoding", "gzip file"],
)
def test_the_size_limit_counts_decoded_bytes(site, crawl, answer):
    site.pages["/"] = answer
    with pytest.raises(scrapefit.CrawlError, match="max_size"):
        crawl(http={"max_size": 20_000})


def test_a_redirects_body_is_not_inflated_and_a_bad_location_is_a_failed_page(site, crawl):
    site.pages = {"/": Answer(b"junk" * 50_000, 302, {"Location": "/b", **GZIP}), "/b": Answer(PACKED, headers=GZIP)}
    assert len(crawl(http={"max_size": 50_000})) == 2000
    site.pages["/"] = redirect("http://[bad")
    with pytest.raises(scrapefit.CrawlError, match="1 of 1 pages failed"):
        crawl()


def test_a_failed_detail_page_fails_the_run_unless_tolerated(site, crawl):
    site.pages = {"/": links("/a", "/b"), "/a": "<h1>A</h1>", "/b": Answer(status=500)}
    with pytest.raises(scrapefit.CrawlError, match="1 of 3 pages failed"):
        crawl(**follow_job())
    with pytest.warns(scrapefit.DataWarning, match="HTTP 500"):
        frame = crawl(**follow_job(), expect={"failed": 0.4})
    assert frame["_error"].notna().tolist() == [False, True]


def test_html_in_place_of_json_is_retried(site, crawl):
    site.pages["/"] = in_turn("<p>Back soon", '[{"n": 1}]')
    assert crawl(rows="$", fields={"n": "$.n"})["n"].tolist() == [1]


def test_a_host_that_never_answers_is_given_up(site, crawl):
    site.pages["*"] = HANG_UP
    with pytest.raises(scrapefit.CrawlError, match="2,000 of 2,000 pages failed"):
        crawl("/{p}", each={"p": "1..2000"})
    assert len(site.targets()) < 300
