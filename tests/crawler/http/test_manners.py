import threading
import time
from email.utils import formatdate

import pytest
from loopback import HANG_UP, Answer, in_turn, items, redirect

import scrapefit
from scrapefit.crawler.http.retries import status_error

PAGES = {"url": "/{p}", "each": {"p": "1..5"}}


def span(site):
    """From the first request that the server saw, which is robots.txt, to the last."""
    return site.log[-1].time - site.log[0].time


def test_the_default_rate_is_four_a_second(site):
    site.pages["*"] = items(1)
    scrapefit.crawl({"url": site.url + "/{p}", "each": {"p": "1..3"}, "rows": "li"})
    assert span(site) > 0.65
    assert site.log[0].headers["User-Agent"] == f"scrapefit/{scrapefit.__version__}"


def test_crawl_delay_slows_even_an_unlimited_rate(site, crawl):
    site.pages = {"/robots.txt": "User-agent: *\nCrawl-delay: 0.1", "*": items(1)}
    crawl(**PAGES)
    assert span(site) > 0.4


@pytest.mark.parametrize("workers", [1, 2])
def test_concurrency_holds_across_workers(site, crawl, workers):
    site.pages["*"] = lambda _: time.sleep(0.02) or items(1)
    assert len(crawl("/{p}", each={"p": "1..40"}, http={"concurrency": 3}, options={"workers": workers})) == 40
    assert 2 <= site.most_in_flight <= 3


@pytest.mark.parametrize("workers", [1, 2])
def test_retry_after_pauses_the_whole_host(site, crawl, workers):
    site.pages["*"] = lambda _: time.sleep(0.02) or items(1)
    site.pages["/30"] = in_turn(Answer(status=429, headers={"Retry-After": "0.9"}), items(1))
    assert len(crawl("/{p}", each={"p": "1..120"}, options={"workers": workers})) == 120
    refused = next(asked.time for asked in site.log if asked.path == "/30")
    assert not [asked.path for asked in site.log if 0.3 < asked.time - refused < 0.9]


def test_retry_after_as_a_date_as_nonsense_and_beyond_patience():
    assert status_error(503, formatdate(time.time() + 100, usegmt=True)).retry_after == pytest.approx(100, abs=5)
    assert status_error(503, "soon").retry_after is None
    assert not status_error(429, "86400").retryable


def test_a_slow_host_does_not_hold_up_the_others(site, new_site, crawl):
    quick, quick_is_done = new_site(), threading.Event()
    site.pages["*"] = lambda _: items(quick_is_done.wait(20))
    quick.pages = {"*": items(True), "/20": lambda _: quick_is_done.set() or items(True)}
    frame = crawl([site.url + "/{p}", quick.url + "/{p}"], each={"p": "1..20"})
    assert set(frame["n"]) == {"True"}


@pytest.mark.parametrize(
    "robots",
    [
        "\ufeffUser-agent: *\nDisallow: /",
        "User-agent: *\nAllow: /\n\nUser-agent: ScrapeFit\nDisallow: /",
        "# padding\n" * 50_000 + "User-agent: *\nDisallow: /*?",
        redirect("/hop/1"),
        Answer(status=503),
        HANG_UP,
    ],
    ids=["bom", "product token", "500 KiB", "five redirects", "server error", "unreachable"],
)
def test_robots_bars(site, crawl, robots):
    site.pages = {f"/hop/{hop}": redirect(f"/hop/{hop + 1}") for hop in range(1, 5)}
    site.pages |= {"/hop/5": "User-agent: *\nDisallow: /", "/robots.txt": robots, "/": items(1)}
    with pytest.raises(scrapefit.CrawlError, match=r"robots\.txt"):
        crawl("/?a")
    assert "/?a" not in site.targets()
    assert len(crawl("/?a", http={"robots": False})) == 1


@pytest.mark.parametrize("robots", [Answer(status=403), "User-agent: *\nDisallow: /\nAllow: /$", b"\xff\x00<html>"])
def test_robots_allows(site, crawl, robots):
    site.pages = {"/robots.txt": robots, "/": items(1)}
    assert len(crawl()) == 1


def test_robots_is_asked_at_every_hop(site, new_site, crawl):
    other = new_site()
    other.pages = {"/robots.txt": "User-agent: *\nDisallow: /", "/": items(1)}
    site.pages["/"] = redirect(other.url)
    with pytest.raises(scrapefit.CrawlError, match="barred"):
        crawl()
    assert other.targets() == []


def test_a_proxy_from_the_job_or_the_environment(site, new_site, crawl, monkeypatch):
    proxy = new_site()
    proxy.pages["*"] = items("proxied")
    assert crawl(http={"proxy": proxy.url})["n"].tolist() == ["proxied"]
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", proxy.url)
    assert crawl()["n"].tolist() == ["proxied"]
    assert site.log == []
