import base64
import html
import json
import re
import socket
import sqlite3
from contextlib import closing
from urllib.parse import quote

import pytest
import responses
import zstandard
from hypothesis import given
from hypothesis import strategies as st
from loopback import Answer, follow_job, in_turn, items, links, redirect

import scrapefit
from scrapefit.crawler.secrets import Secrets

SECRET = "s3cr3t/+&=value"
FORM = """<form action="/search"><input name=q></form>
<form method=post action="/session"><input type=hidden name=csrf value=t0k>
<input name=user><input type=password name=pw>"""
LOGIN = {"url": "/login", "form": {"user": "me", "pw": "${SECRET}"}}


@pytest.fixture(autouse=True)
def secrets(monkeypatch):
    monkeypatch.setenv("SECRET", SECRET)
    monkeypatch.setenv("PIN", "4711")


@pytest.fixture
def members_only(site):
    def log_in(asked):
        is_right = asked.form == {"csrf": "t0k", "user": "me", "pw": SECRET} and asked.headers["Cookie"] == "pre=1"
        return redirect("/", **{"Set-Cookie": "id=7; HttpOnly"}) if is_right else FORM.replace("t0k", "new")

    site.pages = {
        "/login": Answer(FORM, headers={"Set-Cookie": "pre=1"}),
        "/session": log_in,
        "/": lambda asked: items(1) if "id=7" in asked.headers.get("Cookie", "") else redirect("/login"),
    }


def everything_in(folder):
    with closing(sqlite3.connect(folder / "archive.sqlite")) as archive:
        bodies = [
            zstandard.decompress(body) for (body,) in archive.execute("SELECT body FROM pages WHERE status = 200")
        ]
    return b"".join([*bodies, *(path.read_bytes() for path in folder.iterdir())])


def test_login_keeps_hidden_inputs_and_cookies(members_only, crawl):
    assert crawl(login=LOGIN)["n"].tolist() == [1]


def test_a_wrong_password_fails_and_is_tried_once(site, members_only, crawl, monkeypatch):
    monkeypatch.setenv("SECRET", "wrong-password")
    with pytest.raises(scrapefit.CrawlError, match="password form came back"):
        crawl(login=LOGIN)
    assert site.targets() == ["/login", "/session"]


def test_a_session_that_ends_fails_its_pages(site, members_only, crawl):
    site.pages["/later"] = redirect("/login?next=later")
    with pytest.raises(scrapefit.CrawlError, match="session has ended"):
        crawl("/later", login=LOGIN)


def test_a_login_form_cannot_send_the_password_elsewhere(site, new_site, crawl):
    other = new_site()
    site.pages["/login"] = FORM.replace("/session", other.url)
    with pytest.raises(scrapefit.CrawlError, match="does not name"):
        crawl(login=LOGIN)
    assert other.log == []


def test_an_unset_variable_is_named(crawl):
    with pytest.raises(scrapefit.JobError, match=r"\$\{NOT_SET\}"):
        crawl(headers={"X-Key": "${NOT_SET}"})


def test_a_bad_header_value_is_not_printed(crawl, monkeypatch):
    monkeypatch.setenv("SECRET", "top\nsecret")
    with pytest.raises(scrapefit.JobError, match="X-Key") as raised:
        crawl(headers={"X-Key": "${SECRET}"})
    assert "top" not in str(raised.value)


def test_netrc_does_not_overwrite_authorization(site, crawl, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login a password b")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    site.pages["/"] = items(1)
    crawl(headers={"Authorization": "Bearer ${SECRET}"})
    assert site.log[-1].headers["Authorization"] == f"Bearer {SECRET}"


def test_no_secret_goes_to_another_origin(site, new_site, crawl):
    other = new_site()
    other.pages["*"] = "<h1>T</h1>"
    leaky = f"{other.url}/?k={quote(SECRET, safe='')}"
    site.pages = {"/": links(leaky, "/moved", "/x?k=${SECRET}"), "/moved": redirect(leaky + "&b"), "/x": "<h1>T</h1>"}
    assert crawl(headers={"X-Key": "${SECRET}", "Cookie": "c=${PIN}"}, **follow_job())["title"].tolist() == ["T"] * 3
    assert len(other.targets()) == 2
    assert not [asked for asked in other.log if "s3cr3t" in asked.target or {"X-Key", "Cookie"} & set(asked.headers)]
    assert not [target for target in site.targets() if "s3cr3t" in target]


def test_a_redirect_does_not_post_the_body_to_another_origin(site, new_site, crawl):
    other = new_site()
    site.pages = {
        "/": redirect("/here", 307),
        "/here": lambda asked: items(asked.form["k"]),
        "/away": redirect(other.url, 307),
    }
    assert crawl(form={"k": "${SECRET}"})["n"].tolist() == ["${SECRET}"]
    with pytest.raises(scrapefit.CrawlError, match="would post"):
        crawl("/away", form={"k": "${SECRET}"})
    assert other.log == []


def test_echoes_are_masked_everywhere_and_a_resumed_crawl_still_has_its_links(site, crawl, tmp_path, monkeypatch):
    def page(number):
        def answer(asked):
            assert (asked.query["key"], asked.query["pin"]) == (SECRET, "4711")
            link = f"/2?key={quote(SECRET, safe='')}&pin=4711" if number == 1 else None
            return json.dumps({"rows": [{"n": f"hello {SECRET}"}, {"n": f"page {number} room 4711"}], "next": link})

        return answer

    site.pages = {"/1": page(1), "/2": in_turn(Answer(status=403), page(2))}
    job = {"url": "/1?key=${SECRET}&pin=${PIN}", "rows": "$.rows", "fields": {"n": "$.n"}, "next": "$.next"}
    with pytest.raises(scrapefit.CrawlError, match=r"/2\?key=\$\{SECRET\}&pin=\$\{PIN\}"):
        crawl(**job, out=tmp_path)
    frame = crawl(**job, out=tmp_path)
    assert [asked.path for asked in site.log if asked.query] == ["/1", "/2", "/2"]
    assert frame["n"].tolist()[:2] == ["hello ${SECRET}", "page 1 room 4711"]
    assert frame["_url"][0] == site.url + job["url"]
    assert b"s3cr3t" not in everything_in(tmp_path)
    monkeypatch.delenv("SECRET")
    assert crawl(**job, out=tmp_path, options={"offline": True})["n"].equals(frame["n"])


@responses.activate
def test_a_redirect_never_leads_from_a_public_address_to_a_private_one(monkeypatch):
    addresses = {"public.example": "93.184.216.34", "inner.example": "127.0.0.1"}
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *_, **__: [(0, 0, 0, "", (addresses[host], 0))])
    responses.get("https://public.example/", status=302, headers={"Location": "http://inner.example/"})
    inner = responses.get("http://inner.example/", body=items(1))
    with pytest.raises(scrapefit.CrawlError, match="private"):
        scrapefit.crawl({"url": "https://public.example/", "rows": "li", "http": {"robots": False}})
    with pytest.raises(scrapefit.PageError, match="private"):
        scrapefit.select("https://public.example/", "li")
    assert inner.call_count == 0


@responses.activate
def test_links_may_lead_to_subdomains_and_named_hosts_only():
    targets = ["https://img.shop.example/", "https://cdn.example/", "https://notshop.example/"]
    responses.get("https://www.shop.example/", body=links(*targets))
    pages = [responses.get(target, body="<h1>T</h1>") for target in targets]
    http = {"robots": False, "hosts": "cdn.example"}
    with pytest.warns(scrapefit.DataWarning, match="outside"):
        scrapefit.crawl({"url": "https://www.shop.example/", "rows": "li", "http": http, **follow_job()})
    assert [page.call_count for page in pages] == [1, 1, 0]


def test_an_alert_that_goes_back_is_a_refused_login(site, members_only, crawl):
    site.pages["/session"] = "<script>alert('비밀번호가 틀립니다'); history.back()</script>"
    with pytest.raises(scrapefit.CrawlError, match="login"):
        crawl(login=LOGIN)


def test_a_key_that_is_issued_escaped_is_not_escaped_again(site, crawl, monkeypatch):
    monkeypatch.setenv("SECRET", "abc%2BDEF123%3D%3D")
    site.pages["/"] = lambda asked: items(asked.query["key"])
    assert crawl("/?key=${SECRET}")["n"].tolist() == ["${SECRET}"]
    assert site.targets() == ["/?key=abc%2BDEF123%3D%3D"]


@given(st.text("ab1 /+=&~*('<é", min_size=8, max_size=12), st.data())
def test_a_secret_is_masked_however_each_character_is_escaped(value, data):
    def spelled(character):
        code = ord(character)
        ways = [character, quote(character, safe=""), html.escape(character), f"&#x{code:X};", f"\\u{code:04x}"]
        return character if character in "ab1" else data.draw(st.sampled_from(ways))

    secrets, page = Secrets({"K": value}), f"[{''.join(map(spelled, value))}]"
    assert secrets.hide(page) == "[${K}]"
    assert secrets.redact(page.encode())[0] == b"[${K}]"
    assert secrets.restore(*secrets.redact(f"[{value}]".encode())) == f"[{value}]".encode()


def test_a_login_fills_controls_by_label_and_clicks(site, crawl):
    site.pages = {
        "/login": """<form method=post action=/in><label>Name <input name=u1></label><input type=password id=pw name=p1>
        <button name=do value=reset>Forgot it</button><button name=do value=enter>Log in</button></form>""",
        "/in": "Welcome",
        "/": items(1),
    }
    crawl(login={"url": "/login", "fill": {"name": "me", "pw": "${SECRET}"}, "click": "Log in"})
    (posted,) = (asked for asked in site.log if asked.path == "/in")
    assert posted.form == {"u1": "me", "p1": SECRET, "do": "enter"}
    assert (posted.headers["Origin"], posted.headers["Referer"]) == (site.url, f"{site.url}/login")
    with pytest.raises(scrapefit.CrawlError, match=r"cannot fill 'user'.*u1 \('Name'\), p1"):
        crawl(login={"url": "/login", "fill": {"user": "me"}})


@pytest.mark.parametrize(
    ("login", "secret"), [("ann:quince-lantern", "quince"), ("ann:q@z9", "z9"), ("k3y" * 8 + ":", "k3y")]
)
def test_a_password_in_an_address_is_sent_and_written_nowhere(site, crawl, tmp_path, caplog, login, secret):
    expected = "Basic " + base64.b64encode(login.encode()).decode()
    pages = {"/": links("item", "/gone"), "/item": "<h1>Lamp</h1>"}
    site.pages["*"] = lambda asked: pages.get(asked.path) if asked.headers["Authorization"] == expected else None
    job = {"url": [site.url.replace("//", f"//{login}@")], "out": tmp_path, "expect": {"failed": 0.5}, **follow_job()}
    with caplog.at_level("INFO"):
        rows = crawl(**job)
    assert rows["title"][0] == "Lamp"
    assert crawl(**job, options={"offline": True}).equals(rows)
    assert f"{secret}@" not in caplog.text + rows.to_csv()
    assert not re.search(f"{secret}(-lantern|:)?@".encode(), everything_in(tmp_path))
    assert "${URL_PASSWORD}" in rows["link"][0]


def test_a_password_in_a_readers_address_is_in_no_link_and_no_message(site):
    site.pages["/"] = links("item")
    url = site.url.replace("//", "//ann:qu1nce@")
    assert scrapefit.select(url, "a::attr(href)")[0].text == f"{site.url}/item"
    assert "Authorization" in site.log[-1].headers
    with pytest.raises(scrapefit.PageError, match=f"^cannot read {site.url}/none: HTTP 404"):
        scrapefit.select(f"{url}/none", "a")
