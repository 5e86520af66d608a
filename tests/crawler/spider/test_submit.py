"""`submit`, postback paging and `each` from a page, against a server that checks its own tokens."""

import itertools
import json
import re
import time
from datetime import date, timedelta
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
import yaml
from loopback import Answer, in_turn, items, links

import scrapefit

TOWNS = {"Avon": ["Ashby", "Brill"], "Bare": [], "Dale": ["Crook"]}
POSTBACK = """<a href="javascript:__doPostBack('grid','Page$Next')">Next</a>"""
SEARCH = {
    "each": {"county": {"from": "#county option::attr(value)"}, "town": {"from": "#town option"}},
    "submit": [{"fill": {"county": "{county}"}}, {"fill": {"town": "{town}"}, "click": "Search"}],
    "next": "#pager > *",
}
ROWS = [f"{town}-{page}" for town in ("Ashby", "Brill", "Crook") for page in (1, 2)]


def options(values, chosen):
    return "".join(
        f"<option value='{value}' {'selected' if value == chosen else ''}>{value}" for value in ["", *values]
    )


class Register:
    """Each page has a token of its own, which is good for one post."""

    def __init__(self, site, pager=POSTBACK):
        self._states, self._tokens, self._pager = {}, itertools.count(), pager
        site.pages["/search"] = self.answer

    def answer(self, asked):
        form = asked.form
        if form and form["state"] not in self._states:
            return Answer(status=400)
        page = self._states.pop(form["state"]) if form else 0
        if "search" in form or "more" in form or form.get("__EVENTARGUMENT") == "Page$Next":
            page += 1
        self._states[token := str(next(self._tokens))] = page
        county, town = form.get("county"), form.get("town")
        body = f"""<form method="post"><input type="hidden" name="state" value="{token}">
            <select id="county" name="county" onchange="__doPostBack('county','')">{options(TOWNS, county)}</select>
            <select id="town" name="town">{options(TOWNS.get(county, []), town)}</select>
            <input name="key"><button name="search" value="1">Search</button>
            {items(f"{town}-{page}{form.get('key', '')}") if page else ""}
            <p id="pager">{self._pager if page == 1 else ""}</p></form>"""
        return Answer(body, headers={"Set-Cookie": "id=1"})


@pytest.mark.parametrize("pager", [POSTBACK, '<button name="more" value="1">More</button>'])
@pytest.mark.parametrize("workers", [0, 2])
def test_cascading_lists_and_a_pager_that_posts(site, crawl, tmp_path, pager, workers):
    Register(site, pager)
    frame = crawl("/search", **SEARCH, out=tmp_path, options={"workers": workers})
    assert frame["n"].tolist() == ROWS
    assert frame["county"].tolist() == ["Avon"] * 4 + ["Dale"] * 2
    site.log.clear()
    pd.testing.assert_frame_equal(crawl("/search", **SEARCH, out=tmp_path, options={"offline": True}), frame)
    assert site.log == []


def test_inside_follow(site, crawl):
    Register(site)
    site.pages["/"] = items('<a href="/search">Dale</a>', '<a href="/search">Avon</a>')
    follow = SEARCH | {"url": "{link}", "each": {"town": SEARCH["each"]["town"]}, "rows": "li"}
    frame = crawl(fields={"county": "a", "link": "a::attr(href)"}, follow=follow)
    assert frame["text"].tolist() == ROWS[4:] + ROWS[:4]


def test_an_interrupted_chain_starts_again_with_new_tokens(site, crawl, tmp_path):
    register = Register(site)

    def failing(asked):
        is_last = asked.form.get("town") == "Crook" and asked.form.get("__EVENTARGUMENT")
        answer = register.answer(asked)
        return Answer(status=403) if is_last else answer

    site.pages["/search"] = failing
    with pytest.raises(scrapefit.CrawlError, match=r"403.*\(county Dale, town Crook\)"):
        crawl("/search", **SEARCH, out=tmp_path)
    site.pages["/search"] = register.answer
    site.log.clear()
    assert crawl("/search", **SEARCH, out=tmp_path)["n"].tolist() == ROWS
    assert "Brill" not in [asked.form.get("town") for asked in site.log]


def test_a_secret_is_sent_and_never_stored(site, crawl, tmp_path, monkeypatch):
    monkeypatch.setenv("KEY", "very-secret-key")
    Register(site)
    steps = [{"fill": {"county": "Dale"}}, {"fill": {"town": "Crook", "key": "${KEY}"}}]
    assert crawl("/search", submit=steps, out=tmp_path)["n"].tolist() == ["Crook-1${KEY}"]
    assert site.log[-1].form["key"] == "very-secret-key"
    monkeypatch.delenv("KEY")
    assert crawl("/search", submit=steps, out=tmp_path, options={"offline": True})["n"].tolist() == ["Crook-1${KEY}"]


def test_the_last_answer_may_be_a_data_file(site):
    site.pages = {"/": '<form action="/export"><input name="year"></form>', "/export?year=2024": "a,b\n1,2\n"}
    frame = scrapefit.crawl({"url": site.url, "submit": {"fill": {"year": 2024}}, "http": {"rate": "unlimited"}})
    assert frame[["a", "b"]].to_numpy().tolist() == [[1, 2]]


def test_a_block_page_in_place_of_the_form_is_retried(site, crawl):
    register = Register(site)
    site.pages["/search"] = in_turn("<title>Just a moment...</title>", register.answer)
    assert len(crawl("/search", submit=[{"fill": {"county": "Dale"}}, {"fill": {"town": "Crook"}}])) == 1


def test_a_form_is_not_sent_outside_the_jobs_hosts(site, crawl):
    site.pages["/"] = '<form action="https://elsewhere.invalid/"><input name="q"></form>'
    with pytest.raises(scrapefit.CrawlError, match="outside the job's hosts"):
        crawl(submit={"fill": {"q": "a"}})


@pytest.mark.parametrize(
    ("step", "code", "said"),
    [
        ("fill: {conty: '{c}'}", 2, r"job.yaml:6: submit.fill.conty: .*county.*town"),
        ("{fill: {county: '{c}'}, click: Find}", 2, r"job.yaml:6: submit.click: .*Search"),
        ("fill: {county: '{c}'}", 1, r"job.yaml:6: submit.fill.county: .*Nowhere.*Avon.*Dale"),
    ],
)
def test_a_step_that_the_page_does_not_offer_names_its_line_and_what_there_is(site, cli, step, code, said):
    Register(site)
    text = f"url: {site.url}/search\nhttp: {{rate: unlimited}}\nrows: li\neach: {{c: [Nowhere]}}\nsubmit:\n  - {step}\n"
    Path("job.yaml").write_text(text)
    result = cli("crawl", "job.yaml")
    assert result.exit_code == code
    assert re.search(said, " ".join(result.output.split())), result.output


def test_fixtures_hold_the_answers_and_are_checked_against_the_site(site, cli):
    Register(site)
    job = SEARCH | {"url": f"{site.url}/search", "rows": "li", "http": {"rate": "unlimited"}}
    Path("job.yaml").write_text(yaml.safe_dump(job, sort_keys=False))
    assert len(scrapefit.snapshot("job.yaml", pages=4).pages) == 4
    assert scrapefit.check_job("job.yaml").ok
    site.log.clear()
    assert scrapefit.check_job("job.yaml", live=True).ok
    assert "Brill" in [asked.form.get("town") for asked in site.log]


def test_values_from_a_page_of_their_own_or_from_json(site, crawl):
    site.pages = {
        "/all": links("x", "x", "y"),
        "/api": json.dumps([{"id": 7}, {"id": ""}]),
        "*": lambda asked: items(1),
    }
    each = {"a": {"from": "a", "url": "/all"}, "k": ["p", "q"], "b": {"from": "$[*].id", "url": f"{site.url}/api"}}
    frame = crawl("/{a}/{k}/{b}", each=each)
    assert frame["_url"].str.removeprefix(site.url).tolist() == [f"/{a}/{k}/7" for a in "123" for k in "pq"]


def test_a_list_that_is_not_on_the_page_is_explained(site, crawl):
    site.pages["/"] = "<title>Search</title><select id=counties><option>Avon</select>"
    with pytest.raises(scrapefit.CrawlError, match=r"each\.c: .*#counties.*title is 'Search'"):
        crawl("/?c={c}", each={"c": {"from": "#county option"}})


def test_dates_are_written_as_the_job_says_and_their_column_is_a_date(site, crawl):
    site.pages["*"] = lambda asked: items(asked.target)
    frame = crawl("/{m}?from={m:%d.%m.%Y}&to={m.end:%Y%m%d}&last={m.end}", each={"m": "2023-12..2024-02 by 2"})
    assert frame["n"].tolist() == [
        "/2023-12?from=01.12.2023&to=20231231&last=2023-12-31",
        "/2024-02?from=01.02.2024&to=20240229&last=2024-02-29",
    ]
    assert frame["m"].tolist() == [pd.Timestamp("2023-12-01"), pd.Timestamp("2024-02-01")]


def test_offline_today_is_the_day_of_the_run(site, crawl, tmp_path, monkeypatch):
    site.pages["*"] = items(1)
    job = {"url": "/{day}", "each": {"day": f"{date.today() - timedelta(4)}..today"}, "out": tmp_path}
    with monkeypatch.context() as earlier:
        then = time.time() - 2 * 86400
        earlier.setattr("scrapefit.crawler.archive.store.time", SimpleNamespace(time=lambda: then))
        assert len(crawl(**job)) == 3
    assert len(crawl(**job, options={"offline": True})) == 3
    assert len(crawl(**job)) == 5
