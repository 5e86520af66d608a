"""Paging gives the right rows, or fails with the cause."""

import time

import pytest
from loopback import Answer, follow_job, in_turn, items, links

import scrapefit

ROWS = list(range(1, 10))


def page(number):
    return items(*ROWS[3 * number - 3 : 3 * number])


@pytest.mark.parametrize(
    ("values", "answer", "cause"),
    [
        ("1..3", lambda number: page(1), r"each\.p: .* ignores \{p\}"),
        ("2020..2023", lambda number: page(1), "ignores"),
        ("1..", lambda number: page(1) + '<a href="?page=2">2</a>', "ignores"),
        ("1..5", lambda number: page(min(number, 3)), r"Write `1\.\.`"),
        ("1..4", lambda number: page(number if number < 4 else 1), "runs past"),
        ("0..3", lambda number: page(max(number, 1)), "Begin the range at 1"),
        ("0..", lambda number: items(*ROWS[number:][:3]), "by 3"),
        ("0..8 by 2", lambda number: items(*ROWS[number:][:3]), "by 3"),
        ("1..", lambda number: items(7) + f"<p>{time.time()}</p>", "no end can be found"),
    ],
)
def test_a_range_that_does_not_move_as_it_should_fails(site, crawl, values, answer, cause):
    site.pages["/"] = lambda asked: answer(int(asked.query["p"]))
    with pytest.raises(scrapefit.CrawlError, match=cause):
        crawl("/?p={p}", each={"p": values})


@pytest.mark.parametrize(
    ("values", "answer", "rows"),
    [
        ("0..", lambda number: page(max(number, 1)), ROWS),
        ("1..", lambda number: page(1), [1, 2, 3]),
        ("0.. by 3", lambda number: items(*ROWS[number:][:3]), ROWS),
        ("1..", lambda number: items([5, 5, 7, 5][number - 1]) + f"Lot {number}" if number < 5 else None, [5, 5, 7, 5]),
        ("2021..2023", lambda number: page(1 if number == 2021 else 2), [1, 2, 3, 4, 5, 6, 4, 5, 6]),
    ],
)
def test_a_range_that_only_seems_stuck_gives_its_rows(site, crawl, values, answer, rows):
    site.pages["/"] = lambda asked: answer(int(asked.query["p"]))
    assert crawl("/?p={p}", each={"p": values})["n"].tolist() == rows


def test_unique_excuses_pages_that_overlap(site, crawl):
    site.pages["/"] = lambda asked: items(*ROWS[int(asked.query["p"]) :][:3])
    assert crawl("/?p={p}", each={"p": "0.."}, dataset={"unique": "n"})["n"].tolist() == ROWS


def test_a_link_to_the_first_page_under_another_address_does_not_end_the_chain(site, crawl):
    pager = "".join(f'<a href="/?p={number}">{number}</a>' for number in (1, 2, 3))
    site.pages["/"] = lambda asked: page(int(asked.query.get("p", 1))) + pager
    assert crawl(next="a")["n"].tolist() == ROWS


def test_a_link_that_the_site_ignores_fails_where_the_pager_shows_more(site, crawl):
    site.pages["/"] = page(1) + '<a href="?p=2">2</a><a rel="next" href="?p=2">›</a>'
    with pytest.raises(scrapefit.CrawlError, match="does not move"):
        crawl(next="a[rel]")


def test_a_link_to_all_rows_does_not_give_them_twice(site, crawl):
    site.pages = {
        "/": page(1) + '<a href="/2">›</a>',
        "/2": page(2) + '<a href="/all">All</a>',
        "/all": items(*ROWS[:6]),
    }
    with pytest.raises(scrapefit.CrawlError, match="/all has the first page's rows again"):
        crawl(next="a")


@pytest.mark.parametrize(
    "link", ['<a href="#" onclick="go(2)">', '<a href="javascript:go(2)">', '<a href="#" data-page="2">']
)
def test_a_next_link_that_needs_a_script_fails_unless_the_job_makes_its_address(site, crawl, link):
    site.pages = {"/": page(1) + link, "/list?page=2": page(2)}
    with pytest.raises(scrapefit.CrawlError, match="needs a script"):
        crawl(next="a")
    assert len(crawl(next={"url": "/list?page={next}", "from": "a", "regex": r"\d+"})) == 6


@pytest.mark.parametrize(
    "link", ['<a href="#">', '<a href="#" onclick="go(2)" class="is-disabled">', "<a href=\"javascript:alert('끝')\">"]
)
def test_a_dead_next_link_is_the_end(site, crawl, link):
    site.pages["/"] = page(1) + link
    assert len(crawl(next="a")) == 3


def test_links_to_follow_that_need_a_script_fail_the_run(site, crawl):
    site.pages = {"/": links("javascript:show(1)", "#", "/c"), "/c": "<h1>C</h1>"}
    with pytest.raises(scrapefit.CrawlError, match="2 of 3 links lead nowhere without a script"):
        crawl(**follow_job())


def session_search(site, *, sets_cookie=True):
    """Its pager's links name no search, so the server must remember it."""
    remembered = {}

    def search(asked):
        remembered["q"] = (asked.form | asked.query).get("q", remembered.get("q"))
        time.sleep(0.02)
        number = int(asked.query.get("page", 1))
        more = f'<a href="/find?page={number + 1}">›</a>' if number < 3 else ""
        return Answer(items(f"{remembered['q']}{number}") + more, headers={"Set-Cookie": "id=1"} if sets_cookie else {})

    site.pages["/find"] = search
    return [f"{word}{number}" for word in "abc" for number in (1, 2, 3)]


@pytest.mark.parametrize("search", [{"url": "/find?q={q}"}, {"url": "/find", "form": {"q": "{q}"}}])
def test_searches_in_the_servers_session_take_turns(site, crawl, tmp_path, search):
    rows = session_search(site)
    job = {**search, "each": {"q": ["a", "b", "c"]}, "next": "a", "out": tmp_path}
    assert crawl(**job)["n"].tolist() == rows
    assert crawl(**job, options={"offline": True})["n"].tolist() == rows


def test_an_interrupted_search_starts_again_and_a_finished_one_does_not(site, crawl, tmp_path):
    rows = session_search(site)
    search = site.pages["/find"]
    site.pages["/find?page=3"] = in_turn(search, search, Answer(status=403), search)
    job = {"url": "/find?q={q}", "each": {"q": ["a", "b", "c"]}, "next": "a", "out": tmp_path}
    with pytest.raises(scrapefit.CrawlError, match="403"):
        crawl(**job)
    site.log.clear()
    assert crawl(**job)["n"].tolist() == rows
    assert site.targets()[-3:] == ["/find?q=c", "/find?page=2", "/find?page=3"]
    assert site.targets().count("/find?page=2") == 1


def test_searches_whose_links_name_them_run_side_by_side(site, crawl):
    together = []

    def search(asked):
        time.sleep(0.1)
        together.append(site.in_flight)
        more = "" if "page" in asked.query else f'<a href="?q={asked.query["q"]}&page=2">›</a>'
        return Answer(items(asked.target) + more, headers={"Set-Cookie": "id=1"})

    site.pages["/"] = search
    assert len(crawl("/?q={q}", each={"q": list("abcd")}, next="a")) == 8
    assert max(together) > 1


def test_a_resumed_crawl_asks_again_for_the_page_that_set_its_cookie(site, crawl, tmp_path):
    site.pages = {
        "/": Answer(items(1) + '<a href="/2">', headers={"Set-Cookie": "room=hall-of-lamps"}),
        "/2": items(2) + '<a href="/3">',
        "/3": in_turn(Answer(status=403), lambda asked: items(3 if "Cookie" in asked.headers else 0)),
    }
    with pytest.raises(scrapefit.CrawlError):
        crawl(next="a", out=tmp_path)
    site.log.clear()
    assert crawl(next="a", out=tmp_path)["n"].tolist() == [1, 2, 3]
    assert site.targets() == ["/", "/3"]
    assert b"hall-of-lamps" not in b"".join(path.read_bytes() for path in tmp_path.iterdir())


@pytest.mark.parametrize(
    "paging",
    [{"url": "/1", "next": "a"}, {"url": "/{p}", "each": {"p": "1.."}}, {"url": "/{p}", "each": {"p": "1..3"}}],
)
def test_a_list_must_give_as_many_rows_as_it_states(site, crawl, paging):
    def serve(total):
        pager = {1: '<a href="/2">', 2: '<a href="/3">', 3: ""}
        site.pages = {f"/{number}": f"<b>1–3 of {total}</b>{page(number)}{pager[number]}" for number in pager}

    serve("9")
    assert len(crawl(**paging, expect={"total": "b"})) == 9
    with pytest.raises(scrapefit.CrawlError, match="`i` finds no number"):
        crawl(**paging, expect={"total": "i"})
    serve("1.234")
    with pytest.raises(scrapefit.CrawlError, match="states 1,234 rows, but gave 9"):
        crawl(**paging, expect={"total": "b"})


def test_a_list_that_the_job_leaves_early_is_not_held_to_its_total(site, crawl):
    site.pages["*"] = "<b>9 results</b>" + page(1) + '<a href="/2">'
    assert len(crawl(next="a", max_pages=1, expect={"total": "b"})) == 3
