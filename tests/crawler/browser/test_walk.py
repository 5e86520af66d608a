import json

import pytest
from loopback import Answer, in_turn

import scrapefit
from scrapefit.crawler.visit import visit_with_answers

NINE = list(range(1, 10))
NEXT = "<button id=next>Next</button>"
SWAP = "list.innerHTML = rows"


def app(button=NEXT, draw=SWAP, at_end="next.disabled = true", start="load()"):
    return f"""<h1>Lamps</h1><ul id=list></ul>{button}<script>
    let page = 0;
    async function load() {{
      const {{data}} = await (await fetch('/api?page=' + ++page)).json();
      const rows = data.map(row => `<li>${{row.n}}`).join('');
      {draw};
      if (page == 3) {{ {at_end} }}
    }}
    next.onclick = event => {{ event.preventDefault(); load() }};
    {start}</script>"""


def api(asked):
    page = min(int(asked.query["page"]), 3)
    return Answer(json.dumps({"data": [{"n": n} for n in NINE[3 * page - 3 : 3 * page]]}))


PAGERS = {
    "disabled": app(),
    "gone": app(at_end="next.remove()"),
    "hidden": app(at_end="next.hidden = true"),
    "class": app("<div id=next><a href='#'>Next</a></div>", at_end="next.className = 'paginate disabled'"),
    "repeats": app("<a id=next href='javascript:void(0)'>Next</a>", at_end=""),
    "late": app(draw=f"list.innerHTML = '<li>wait'; setTimeout(() => {SWAP}, page > 1 ? 500 : 0)"),
    "adds": app(draw="list.insertAdjacentHTML('beforeend', rows)"),
    "reloads": app(
        start="page = Number(location.search.slice(1)); load(); next.onclick = () => location.search = page"
    ),
    "link-first": "<ul><li>0</ul><a id=next href=/disabled>Next</a>",
}


@pytest.fixture(scope="module")
def paged(crawl_each):
    return crawl_each(PAGERS, {"/api": api}, render=True, next="#next")


@pytest.mark.parametrize("name", PAGERS)
def test_next_is_clicked_to_the_end(paged, name):
    assert "".join(paged[name]) == ("0123456789" if name == "link-first" else "123456789")


CAPTURE = {"render": {"capture": "/api"}, "rows": "$.data", "fields": {"n": "$.n"}}
JOBS = {"click": {"render": True}, "capture": CAPTURE}


@pytest.mark.parametrize("name", JOBS)
def test_a_chain_that_broke_is_resumed_and_then_needs_no_browser(site, crawl, tmp_path, monkeypatch, name):
    job = {**JOBS[name], "next": "//button[.='Next']", "out": tmp_path, "http": {"retries": 0}}
    site.pages = {"/": app(), "/api": api, "/api?page=3": in_turn(Answer(status=500), api)}
    with pytest.raises(scrapefit.CrawlError, match=r"page=3: HTTP 500"):
        crawl(**job)
    assert site.targets() == ["/", "/api?page=1", "/api?page=2", "/api?page=3"]
    assert crawl(**job)["n"].tolist() == NINE
    monkeypatch.setenv("SCRAPEFIT_CHROMIUM", str(tmp_path / "none"))
    assert crawl(**job, options={"offline": True})["n"].tolist() == NINE


def test_clicks_keep_to_the_rate_and_to_max_pages(site, crawl):
    site.pages = {"/": app(), "/api": api}
    assert crawl(render=True, next="#next", max_pages=2, http={"rate": 2})["n"].tolist() == NINE[:6]
    assert site.targets() == ["/", "/api?page=1", "/api?page=2"]
    assert site.log[-1].time - site.log[0].time > 0.45 * (len(site.log) - 1)


CAPTURED = {
    "by-click": app(),
    "at-once": "<script>[1, 1, 2, 3].forEach(page => fetch('/api?page=' + page)); fetch('/other')</script>",
    "asked-twice": "<script>['1', '1&again', '2', '3'].forEach(page => fetch('/api?page=' + page))</script>",
    "late": app(start="setTimeout(load, 900)"),
    "two-clicks-each": app(start="load(); let n = 0; next.onclick = () => ++n % 2 ? list.append(n) : load()"),
    "repeats": app(at_end=""),
}


@pytest.fixture(scope="module")
def captured(crawl_each):
    return crawl_each(CAPTURED, {"/api": api, "/other": '{"data": [{"n": 0}]}'}, next="#next", **CAPTURE)


@pytest.mark.parametrize("name", CAPTURED)
def test_captured_answers_are_the_pages(captured, name):
    assert "".join(map(str, captured[name])) == "123456789"


def test_a_capture_that_matches_nothing_lists_what_the_page_loads(site, crawl):
    site.pages = {"/": app(), "/api": api}
    with pytest.raises(scrapefit.CrawlError, match=r"render\.capture: .*It loads: http://127.0.0.1:\d+/api"):
        crawl(**{**CAPTURE, "render": {"capture": "/graphql"}})


def test_a_visit_gives_the_page_and_its_answers_from_one_load(site):
    site.pages = {"/": app(), "/api": api}
    page, answers = visit_with_answers(site.url + "/", limit=100_000)
    assert b"<li>3</li>" in page.body
    assert [(answer.url, len(json.loads(answer.body)["data"])) for answer in answers] == [(site.url + "/api?page=1", 3)]
    assert site.targets() == ["/", "/api?page=1"]
