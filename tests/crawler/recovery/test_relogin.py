import threading

import pytest
from loopback import Answer, items, redirect

import scrapefit

FORM = '<form method="post" action="/login"><input name="user"><input name="pw" type="password"></form>'
LOGIN = {"url": "/login", "fill": {"user": "me", "pw": "open"}}
ENDINGS = {
    "in place": FORM,
    "by redirect": redirect("/login?next=list"),
    "elsewhere": redirect("/enter"),
    "401": Answer(status=401),
    "403": Answer(status=403),
    "clearing the cookie": redirect("/login", **{"Set-Cookie": "id=; Max-Age=0"}),
}


class Members:
    """Each session is good for a few pages."""

    def __init__(self, site, ending, *, pages=5, logins=99):
        self.sessions, self._ending, self._pages, self._logins = [], ending, pages, logins
        self._lock = threading.Lock()
        site.pages = {"/login": self._log_in, "/enter": FORM, "*": self._guarded}

    def page(self, asked, session):
        return items(asked.path[1:], "x")

    def _log_in(self, asked):
        if asked.method == "GET" or len(self.sessions) >= self._logins:
            return FORM
        self.sessions.append({"left": self._pages})
        return Answer("Welcome", headers={"Set-Cookie": f"id={len(self.sessions) - 1}"})

    def _guarded(self, asked):
        with self._lock:
            number = asked.headers.get("Cookie", "").removeprefix("id=")
            if not number or self.sessions[int(number)]["left"] == 0:
                return self._ending
            self.sessions[int(number)]["left"] -= 1
            return self.page(asked, self.sessions[int(number)])


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_session_is_renewed_once_for_each_ending(site, crawl, ending):
    members = Members(site, ENDINGS[ending], pages=10)
    frame = crawl("/p{n}", each={"n": "1..35"}, login=LOGIN, rows="li:first-child", fields={"page": "::text"})
    assert frame["page"].tolist() == [f"p{number}" for number in range(1, 36)]
    assert len(members.sessions) == 4


def test_a_refused_login_is_never_tried_again(site, crawl):
    Members(site, FORM, logins=1)
    with pytest.raises(scrapefit.CrawlError, match=r"session has ended\. The login .* failed"):
        crawl("/p{n}", each={"n": "1..20"}, login=LOGIN, http={"retries": 0})
    assert [asked.method for asked in site.log].count("POST") == 2


def test_pages_that_no_login_opens_do_not_each_cause_one(site, crawl):
    members = Members(site, FORM, pages=99)
    site.pages |= {f"/p{number}": Answer(status=403) for number in range(3, 30, 3)}
    with pytest.raises(scrapefit.CrawlError, match="9 of 30 pages failed"):
        crawl("/p{n}", each={"n": "1..30"}, login=LOGIN, http={"concurrency": 1})
    assert len(members.sessions) == 2


def test_a_search_that_was_lost_with_its_session_starts_again(site, crawl):
    class Searching(Members):
        def page(self, asked, session):
            session["q"] = asked.form.get("q", session.get("q"))
            page = int(asked.query.get("page", 1))
            return items(f"{session['q']}{page}") + (f'<a href="/find?page={page + 1}">›</a>' if page < 3 else "")

    Searching(site, FORM, pages=4)
    frame = crawl("/find", each={"q": ["a", "b"]}, form={"q": "{q}"}, next="a", login=LOGIN)
    assert frame["n"].tolist() == ["a1", "a2", "a3", "b1", "b2", "b3"]
