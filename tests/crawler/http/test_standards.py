"""Cookies, interim responses, codings, proxies, `Link` and robots.txt, each by its RFC."""

import gzip
import zlib

import brotli
import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st
from loopback import Answer, items, raw

import scrapefit
from scrapefit.crawler.errors import Disallowed
from scrapefit.crawler.http.cookies import Cookies
from scrapefit.crawler.http.robots import RobotsTxt
from scrapefit.crawler.spider.link_header import linked_as

PACKERS = {"gzip": gzip.compress, "deflate": zlib.compress, "br": brotli.compress, "zstd": zstandard.compress}


@pytest.mark.parametrize(
    ("setter", "attributes", "reader", "is_sent"),
    [
        ("http://shop.example/", "", "http://shop.example:8080/", True),
        ("http://shop.example/", "", "http://blog.shop.example/", False),
        ("http://www.shop.example/", "Domain=shop.example", "http://blog.shop.example/", True),
        ("http://shop.example/", "Domain=.shop.example", "http://myshop.example/", False),
        ("http://shop.example/", "Domain=other.example", "http://other.example/", False),
        ("http://shop.co.uk/", "Domain=co.uk", "http://bank.co.uk/", False),
        ("http://shop.co.kr/", "Domain=co.kr", "http://bank.co.kr/", False),
        ("http://shop.or.kr/", "Domain=.OR.kr", "http://shop.or.kr/", False),
        ("http://www.shop.co.kr/", "Domain=shop.co.kr", "http://m.shop.co.kr/", True),
        ("http://ann.github.io/", "Domain=github.io", "http://bob.github.io/", False),
        ("http://github.io/", "Domain=github.io", "http://github.io/", True),
        ("http://github.io/", "Domain=github.io", "http://bob.github.io/", False),
        ("http://127.0.0.1/", "Domain=127.0.0.1", "http://127.0.0.1/", True),
        ("http://localhost:81/", "", "http://localhost:81/", True),
        ("http://localhost/", "", "http://app.localhost/", False),
        ("http://localhost/", "Domain=localhost", "http://localhost/", True),
        ("http://[::1]:81/", "", "http://[::1]:81/", True),
        ("http://ann:pw@shop.example/", "", "http://shop.example/", True),
        ("https://shop.example/", "Secure", "http://shop.example/", False),
        ("http://shop.example/", "Path=/a", "http://shop.example/ab", False),
        ("http://shop.example/", "Max-Age=0", "http://shop.example/", False),
    ],
)
def test_a_cookie_goes_where_a_browser_sends_it(setter, attributes, reader, is_sent):
    cookies = Cookies()
    cookies.store(setter, [f"id=1; {attributes}"])
    assert cookies.header_for(reader) == ("id=1" if is_sent else None)


def test_interim_responses_are_passed_over(site, crawl):
    interim = b"HTTP/1.1 102 Processing\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a.css>; rel=preload\r\n\r\n"
    site.pages["/"] = raw(interim, b"HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\n<li>7")
    assert crawl()["n"].tolist() == [7]


@pytest.mark.parametrize("coding", PACKERS)
def test_a_coded_body_is_read_whole_or_not_at_all(site, crawl, coding):
    packed, headers = PACKERS[coding](items(*range(3000)).encode()), {"Content-Encoding": coding}
    site.pages = {"/": Answer(packed, headers=headers), "/cut": Answer(packed[:-300], headers=headers)}
    assert crawl()["n"].tolist() == list(range(3000))
    with pytest.raises(scrapefit.CrawlError, match=r"cut short|damaged"):
        crawl("/cut", http={"retries": 0})
    with pytest.raises(scrapefit.CrawlError, match="larger than the limit"):
        crawl(http={"max_size": len(packed) + 100})


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_proxy_that_wants_a_password_says_so(site, crawl, monkeypatch, scheme):
    monkeypatch.setattr("loopback._Handler.do_CONNECT", lambda handler: handler.do_GET(), raising=False)
    site.pages = {"*": Answer(status=407), "/robots.txt": Answer(status=407)}
    with pytest.raises(scrapefit.CrawlError, match="proxy wants a password"):
        crawl([f"{scheme}://shop.localhost/"], http={"proxy": site.url})


def test_another_protocol_is_named(site, crawl):
    site.pages["/"] = raw(b"SSH-2.0-OpenSSH\r\n")
    with pytest.raises(scrapefit.CrawlError, match="not HTTP"):
        crawl(http={"retries": 0})


@given(st.text("a/;,=?", min_size=1), st.text('a ,;<>="\\'), st.sampled_from(["rel=next", 'REL = "last Next"']))
def test_a_link_is_found_whatever_its_address_and_title_hold(address, title, relation):
    title = title.replace("\\", "\\\\").replace('"', '\\"')
    header = f'</no>; title="{title}; rel=next"; rel=prev; rel=next, <{address}>; title="{title}"; bare; {relation}'
    assert list(linked_as("next", header)) == [address]


@pytest.mark.parametrize(
    ("user_agent", "group", "is_ours"),
    [
        ("scrapefit/1", "ScrapeFit", True),
        ("scrapefit/1", "scrapefit/0.1 # us", True),
        ("scrapefit/1", "scrape", False),
        ("scrapefit/1", "scrapefit-news", False),
        ("Mozilla/5.0 (compatible; LampBot/1.0; +https://lamp.example/bot)", "lampbot", True),
        ("Mozilla/5.0 (compatible; LampBot/1.0; +https://lamp.example/bot)", "bot", False),
        ("Mozilla/5.0 (X11) Safari/537 LampBot/2", "LampBot", True),
        ("LampBot", "LampBot", True),
    ],
)
def test_a_robots_group_is_ours_by_our_whole_token(user_agent, group, is_ours):
    robots = RobotsTxt.parse(
        f"User-agent: *\rDisallow: /all\r\rUser-agent: {group}\rDisallow: /ours".encode(), user_agent
    )
    barred, allowed = ("ours", "all") if is_ours else ("all", "ours")
    robots.check(f"http://a.example/{allowed}")
    with pytest.raises(Disallowed):
        robots.check(f"http://a.example/{barred}")
