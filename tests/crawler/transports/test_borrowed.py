import gzip
import io

import pytest
import requests
from loopback import Answer, follow_job, items, links, redirect

import scrapefit


@pytest.fixture
def session():
    with requests.Session() as session:
        session.headers.update({"X-Key": "k3y", "User-Agent": "LampBot/1"})
        session.cookies.set("sid", "old")
        session.auth = ("ann", "pw")
        session.params = {"token": "t0ken"}
        yield session


def credentials(asked):
    return [asked.headers.get(name) for name in ("X-Key", "Cookie", "Authorization")] + [asked.query.get("token")]


@pytest.mark.parametrize("workers", [None, 2])
def test_credentials_go_only_to_the_origins_that_the_job_names(site, new_site, crawl, session, tmp_path, workers):
    other = new_site()
    site.pages = {"/": links("/own", "/away", other.url), "/own": "<h1>A</h1>", "/away": redirect(f"{other.url}/b")}
    other.pages["*"] = "<h1>B</h1>"
    rows = crawl(**follow_job(), out=tmp_path, options={"session": session, "workers": workers})
    assert rows["title"].tolist() == ["A", "B", "B"]
    assert all(credentials(asked) == ["k3y", "sid=old", "Basic YW5uOnB3", "t0ken"] for asked in site.log)
    assert all(credentials(asked) == [None] * 4 for asked in other.log)
    assert not any(b"t0ken" in file.read_bytes() for file in tmp_path.iterdir())


def test_a_renewed_cookie_replaces_the_sessions_and_reaches_it(site, crawl, session):
    site.pages = {"/": Answer(items(1) + "<a href=/2>next</a>", headers={"Set-Cookie": "sid=new"}), "/2": items(2)}
    crawl(next="a", options={"session": session})
    assert site.log[-1].headers["Cookie"] == "sid=new"
    assert session.cookies.get("sid", domain="127.0.0.1") == "new"


def test_robots_txt_speaks_to_the_sessions_user_agent(site, crawl, session):
    site.pages = {"/robots.txt": "User-agent: LampBot\nDisallow: /", "/": items(1)}
    with pytest.raises(scrapefit.CrawlError, match="robots"):
        crawl(options={"session": session})


def test_digest_authentication_answers_its_challenge(site, session):
    challenge = Answer(status=401, headers={"WWW-Authenticate": 'Digest realm="r", nonce="n", qop="auth"'})
    site.pages["/"] = lambda asked: (
        items(7) if 'username="ann"' in asked.headers.get("Authorization", "") else challenge
    )
    session.auth = requests.auth.HTTPDigestAuth("ann", "pw")
    assert scrapefit.select(site.url, "li", session=session)[0].text == "7"


def test_an_adapter_may_answer_without_a_network(site, session):
    class Canned(requests.adapters.BaseAdapter):
        def send(self, request, **_):
            response = requests.Response()
            response.status_code, response.raw = 200, io.BytesIO(b"<table><tr><th>n<tr><td>7</table>")
            return response

        def close(self):
            pass

    session.mount(site.url, Canned())
    assert scrapefit.read_table(site.url, session=session)["n"].tolist() == [7]
    assert scrapefit.read_tables(site.url, session=session)[0]["n"].tolist() == [7]
    assert scrapefit.read_rows(site.url, "td", session=session)["text"].tolist() == [7]
    assert site.log == []


def test_the_limits_hold_through_a_session(site, crawl, session):
    site.pages["/"] = Answer(gzip.compress(items(*range(9000)).encode()), headers={"Content-Encoding": "gzip"})
    with pytest.raises(scrapefit.CrawlError, match="larger than the limit"):
        crawl(http={"max_size": "50KB"}, options={"session": session})


def test_anything_else_is_no_session(crawl):
    with pytest.raises(scrapefit.UsageError, match=r"requests\.Session, not a dict"):
        crawl(options={"session": {}})
