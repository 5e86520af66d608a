"""Each kind of stand-in, and the honest pages that resemble one. No word list has the Finnish that they speak."""

import json
import time
from pathlib import Path

import pytest
from loopback import Answer, in_turn, raw, redirect

import scrapefit
from scrapefit.crawler.verdict import evidence

MENU = "".join(f'<a class="tab" href="/info/{number}">Tab</a>' for number in range(12))
BLOCK = '<title>Pääsy estetty</title><div id="shield"><h1>Pääsy estetty</h1><ul><li>Viite 18.4f</ul></div>'
LIST = {"rows": "li", "fields": {"n": "::text"}}
DETAILS = {"rows": "li", "fields": {"link": "a::attr(href)"}, "follow": {"url": "{link}", "fields": {"name": "h1"}}}
API = {"rows": "$.items", "fields": {"n": "$.n"}}


def framed(body, title="Valaisimet"):
    head = f'<title>{title} | Valo</title><link rel="stylesheet" href="/valo.css">'
    return f'<html>{head}<nav class="menu">{MENU}</nav><main id="main"><h1 class="top">{title}</h1>{body}</main></html>'


def listing(page, *, last=3):
    more = f'<a rel="next" href="/list/{page + 1}">›</a>' if page < last else ""
    return framed(f'<ul class="found"><li>{2 * page - 1}<li>{2 * page}</ul>{more}')


@pytest.fixture
def shop(site):
    site.pages = {f"/list/{page}": listing(page) for page in (1, 2, 3)}
    site.pages["/items"] = framed("".join(f'<li><a href="/item/{number}">more</a>' for number in range(8)))
    site.pages |= {f"/item/{number}": framed("<p>LED</p>", f"Lamp {'ABCDEFGH'[number]}") for number in range(8)}
    site.pages["/"] = framed("<p>Tervetuloa</p>", "Etusivu")
    return site


def test_a_stand_in_is_retried_and_slows_its_host(shop, crawl, monkeypatch):
    monkeypatch.setattr("scrapefit.crawler.frontier.slot._FIRST_SLOWING", 0.1)
    shop.pages["/list/2"] = in_turn(BLOCK, listing(2))
    assert crawl("/list/1", next="a[rel]")["n"].tolist() == [1, 2, 3, 4, 5, 6]
    *_, retried, last = shop.log
    assert last.time - retried.time > 0.05


def test_a_stand_in_fails_the_run_with_its_title_and_a_copy_without_secrets(shop, crawl, tmp_path, monkeypatch):
    monkeypatch.setenv("KEY", "very-secret-key")
    shop.pages["/list/2"] = lambda asked: BLOCK + asked.headers["X-Key"]
    with pytest.raises(scrapefit.CrawlError, match="Pääsy estetty") as raised:
        crawl("/list/1", next="a[rel]", headers={"X-Key": "${KEY}"}, out=tmp_path)
    copy = Path(str(raised.value).partition("saved as ")[2].splitlines()[0])
    assert (copy.parent, copy.read_text(encoding="utf-8")) == (tmp_path, BLOCK + "${KEY}")


@pytest.mark.parametrize("workers", [0, 2])
@pytest.mark.parametrize("blocked", ["/item/0", "/item/7"])
def test_a_stand_in_with_a_heading_is_no_detail_page(shop, crawl, blocked, workers):
    shop.pages[blocked] = BLOCK
    with pytest.raises(scrapefit.CrawlError, match=f"1 of 9 pages failed.*\n.*{blocked}"):
        crawl("/items", **DETAILS, options={"workers": workers})


@pytest.mark.parametrize("blocked", [["/items"], ["/item/3"], [f"/item/{number}" for number in range(8)]])
def test_a_stand_in_never_replaces_a_good_page_in_the_archive(shop, crawl, tmp_path, blocked):
    good = crawl("/items", **DETAILS, out=tmp_path)
    shop.pages |= dict.fromkeys(blocked, BLOCK)
    with pytest.raises(scrapefit.CrawlError, match="Pääsy estetty"):
        crawl("/items", **DETAILS, out=tmp_path, http={"retries": 0})
    assert crawl("/items", **DETAILS, out=tmp_path, options={"offline": True}).equals(good)


def test_a_stand_in_that_is_in_the_archive_fails_offline_and_is_fetched_again_on_resuming(shop, crawl, tmp_path):
    job = {"url": "/list/{p}", "each": {"p": [1, 2, 3]}, "out": tmp_path}
    shop.pages |= {"/list/2": BLOCK, "/list/3": in_turn(Answer(status=403), listing(3))}
    with pytest.MonkeyPatch.context() as unjudged, pytest.raises(scrapefit.CrawlError, match="403"):
        unjudged.setattr("scrapefit.crawler.workers.batch.examine", lambda *_, **__: None)
        crawl(**job)
    with pytest.raises(scrapefit.CrawlError, match="Pääsy estetty"):
        crawl(**job, options={"offline": True})
    shop.pages["/list/2"] = listing(2)
    assert crawl(**job)["n"].tolist() == [1, 2, 3, 4, 5, 6]


def test_a_refusal_in_the_sites_own_layout_is_known_because_good_pages_get_it_too(shop, crawl):
    refusal = framed("<p>Odota hetki</p>", "Hups")
    shop.pages |= {"/list/1": in_turn(listing(1), refusal), "/list/3": refusal, "/list/4": refusal}
    with pytest.raises(scrapefit.CrawlError, match="Hups"):
        crawl("/list/{p}", each={"p": "1.."})


@pytest.mark.parametrize("odd", [framed("<p>Odota hetki</p>", "Hups"), redirect("/")], ids=["page", "front page"])
def test_an_odd_page_ends_an_open_range_only_if_the_one_after_it_is_the_same(shop, crawl, odd):
    shop.pages["*"] = odd
    assert len(crawl("/list/{p}", each={"p": "1.."})) == 6
    shop.pages["/list/2"] = odd
    with pytest.raises(scrapefit.CrawlError, match=r"answered with .*/list/2"):
        crawl("/list/{p}", each={"p": "1.."})


def test_a_host_that_refuses_everything_is_given_up(shop, crawl, monkeypatch):
    monkeypatch.setattr("scrapefit.crawler.frontier.slot._SLOWEST", 0.004)
    shop.pages["*"] = BLOCK
    with pytest.raises(scrapefit.CrawlError, match="not asked"):
        crawl("/list/{p}", each={"p": "1..3000"})
    assert len(shop.log) < 300


def test_stand_ins_that_outrun_the_good_pages_are_not_taken_for_the_norm(shop, crawl):
    shop.pages = {"/list/1": lambda asked: time.sleep(0.3) or listing(1), "*": lambda asked: BLOCK + asked.path}
    with pytest.raises(scrapefit.CrawlError, match="7 of 8 pages failed"):
        crawl("/list/{p}", each={"p": "1..8"}, http={"retries": 0})


def test_a_first_page_without_rows_is_saved_with_its_title(site, crawl, tmp_path):
    site.pages["/"] = BLOCK
    with pytest.raises(scrapefit.CrawlError, match=r"titled 'Pääsy estetty', is saved as .*stand-in-1\.html"):
        crawl(rows=".card", out=tmp_path)


def test_a_page_that_breaks_off_where_no_length_was_given_is_fetched_again(shop, crawl):
    cut = raw(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + listing(2).partition("<li>4")[0].encode())
    shop.pages["/list/2"] = in_turn(cut, listing(2))
    assert len(crawl("/list/1", next="a[rel]")) == 6


@pytest.mark.parametrize(
    ("answer", "is_the_end"),
    [
        ({"ok": True, "items": []}, True),
        ({"ok": True, "items": None, "error": None}, True),
        ({}, True),
        ({"ok": False, "status": "ZERO_RESULTS"}, True),
        ({"ok": False, "items": []}, True),
        ({"ok": False, "items": [], "viesti": "Kiintiö täynnä"}, False),
        ({"items": None, "errors": [{"message": "Kiintiö täynnä"}]}, False),
        ({"error": {"code": 401, "message": "Session not found"}}, False),
        ({"viesti": "Kiintiö täynnä"}, False),
    ],
)
def test_json_without_rows(site, crawl, answer, is_the_end):
    site.pages = {"/1": '{"ok": true, "items": [{"n": 1}, {"n": 2}]}', "*": json.dumps(answer)}
    if is_the_end:
        assert len(crawl("/{p}", each={"p": "1.."}, **API)) == 2
    else:
        with pytest.raises(scrapefit.CrawlError, match="error inside JSON"):
            crawl("/{p}", each={"p": "1.."}, **API)


def test_an_error_is_no_row_of_a_bare_list(site, crawl):
    site.pages = {"/1": '[{"n": 1}]', "/2": '{"viesti": "Kiintiö täynnä"}', "/3": "[]"}
    with pytest.raises(scrapefit.CrawlError, match="Kiintiö"):
        crawl("/{p}", each={"p": "1.."}, rows="$", fields={"n": "$.n"})


def test_json_whose_keys_are_its_data_is_no_error(site, crawl):
    site.pages["*"] = lambda asked: json.dumps({asked.path[1:]: 1.5})
    assert (
        len(crawl("/{c}", each={"c": ["eur", "usd", "krw", "chf", "jpy", "gbp"]}, rows="$.*", fields={"n": "$"})) == 6
    )


def test_an_end_whose_advertisements_change_is_still_the_end(shop, crawl):
    shop.pages["*"] = lambda asked: framed(
        f'<p>Tyhjä</p><aside class="{"abcdefgh"[len(shop.log) % 8]}"></aside>', "Hups"
    )
    assert len(crawl("/list/{p}", each={"p": "1.."})) == 6


@pytest.mark.parametrize(
    "paging", [{"url": "/list/1", "next": "a[rel]"}, {"url": "/list/{p}", "each": {"p": "1.."}}], ids=["chain", "range"]
)
@pytest.mark.parametrize("page", [2, 3])
@pytest.mark.parametrize(
    "notice",
    [
        framed('<p>Tietokantavirhe</p><ul class="found"></ul>'),
        framed('<p>Tietokantavirhe</p><ul class="found"></ul><a rel="next" href="/list/9">›</a>'),
        "<title>Virhe</title><p>Pääsy estetty. Session not found.",
    ],
    ids=["own layout", "with its pager", "not found"],
)
def test_a_notice_is_no_end_where_the_page_after_it_differs(shop, crawl, paging, page, notice):
    shop.pages |= {f"/list/{page}": notice, "*": framed('<p>Tyhjä</p><ul class="found"></ul>')}
    with pytest.raises(scrapefit.CrawlError, match=f"answered with .*/list/{page}"):
        crawl(**paging)


def test_a_chain_whose_last_link_leads_to_an_empty_page_ends_there(shop, crawl):
    shop.pages |= {"/list/3": listing(3, last=4), "*": framed('<p>Tyhjä</p><ul class="found"></ul>')}
    assert len(crawl("/list/1", next="a[rel]")) == 6


@pytest.mark.parametrize(
    "end",
    [
        '{"resultCode": "03", "resultMsg": "NODATA_ERROR"}',
        Answer('{"code": "rest_post_invalid_page_number"}', status=400),
    ],
)
def test_an_api_may_report_its_end_as_an_error(site, crawl, tmp_path, end):
    site.pages = {"/1": '{"resultCode": "00", "items": [{"n": 1}, {"n": 2}]}', "*": end}
    for offline in (False, True):
        assert len(crawl("/{p}", each={"p": "1.."}, **API, out=tmp_path, options={"offline": offline})) == 2


@pytest.mark.parametrize("error", ['{"error": "Token not found"}', Answer('{"error": "Token not found"}', status=400)])
def test_an_error_that_finds_nothing_is_no_end_before_more_rows(site, crawl, error):
    site.pages = {"/1": '{"items": [{"n": 1}]}', "/2": error, "/3": '{"items": [{"n": 3}]}'}
    with pytest.raises(scrapefit.CrawlError, match="/2"):
        crawl("/{p}", each={"p": "1.."}, **API)


@pytest.mark.parametrize(
    "notice",
    [
        framed("<b>Virhe</b>").replace("h1", "div"),
        framed("<b>Virhe</b>", "Something went wrong"),
        "<title>Yksityisyys</title><h1>Yksityisyys</h1>" + '<a href="/partner">Kumppani</a>' * 14,
    ],
    ids=["no heading", "own layout", "consent"],
)
def test_a_notice_is_no_sparse_detail_page(shop, crawl, notice):
    shop.pages["/item/6"] = notice
    with pytest.raises(scrapefit.CrawlError, match=r"answered with .*/item/6"):
        crawl("/items", **DETAILS | {"follow": {"url": "{link}", "fields": {"name": "h1", "bulb": "p"}}})


def test_listed_addresses_need_not_be_of_one_make(shop, crawl):
    shop.pages["/essay"] = f"<title>Essee</title><h1>Essee</h1>{'<p>'.join(f'Kappale {n}. ' * 20 for n in range(9))}"
    urls = [f"{shop.url}{path}" for path in ("/item/1", "/item/2", "/item/3", "/essay")]
    assert len(crawl(urls, rows=None, fields={"name": "h1"}, http={"concurrency": 1})) == 4


def test_no_content_is_an_empty_page_also_offline(shop, crawl, tmp_path):
    shop.pages["/list/3"] = Answer(status=204)
    assert len(crawl("/list/1", next="a[rel]", out=tmp_path)) == 4
    assert len(crawl("/list/1", next="a[rel]", out=tmp_path, options={"offline": True})) == 4


@pytest.mark.parametrize(
    "moved",
    ['<meta http-equiv="Refresh" content="0;URL=\'/new\'">', Answer("Siirretty", headers={"Refresh": "2; /new"})],
)
def test_a_refresh_is_a_redirect(shop, crawl, moved):
    shop.pages |= {"/list/2": moved, "/new": listing(2)}
    assert len(crawl("/list/1", next="a[rel]")) == 6
    assert len(scrapefit.select(f"{shop.url}/list/2", "li")) == 2


def test_a_sessions_timer_is_no_redirect(shop, crawl):
    shop.pages["/list/4"] = framed('<meta http-equiv="refresh" content="900; url=/logout"><ul class="found"></ul>')
    crawl("/list/{p}", each={"p": "1.."})
    assert shop.targets() == ["/list/1", "/list/2", "/list/3", "/list/4"]


@pytest.mark.parametrize(
    "answer",
    [
        "<title>Just a moment...</title><p>Enable JavaScript</p>",
        Answer(BLOCK, headers={"cf-mitigated": "challenge"}),
        redirect("/enter"),
    ],
)
def test_a_single_address_is_judged_too(site, answer):
    site.pages = {"/table": answer, "/enter": "<form><input type=password></form>"}
    with pytest.raises(scrapefit.PageError, match=r"the site answered with .* A copy is saved as"):
        scrapefit.select(f"{site.url}/table", "p")


def test_detail_pages_of_several_makes_all_pass(shop, crawl):
    other_make = f'<title>Outlet</title><div class="old">{MENU.replace("tab", "x")}<h1>Lamp Z</h1><p>LED</div>'
    with_login_box = framed("<p>LED</p><form><input type=password></form>", "Lamp G")
    shop.pages |= {"/item/5": other_make, "/item/6": with_login_box, "/item/7": framed("", "Access denied")}
    follow = {"url": "{link}", "fields": {"name": "h1", "bulb": "p"}}
    assert crawl("/items", **DETAILS | {"follow": follow})["name"].tolist()[5:] == ["Lamp Z", "Lamp G", "Access denied"]


def test_bare_pop_up_pages_pass_on_a_site_with_a_layout(shop, crawl):
    shop.pages |= {f"/item/{number}": f"<title>Tiedot</title><h1>{number}</h1>" for number in range(8)}
    assert crawl("/items", **DETAILS)["name"].tolist() == list(range(8))


@pytest.mark.parametrize(
    "empty",
    [
        lambda name: framed("<p>Tyhjä</p>", f"Ryhmä {name}"),
        lambda name: framed(f'<p>Haku {name} ei tuottanut tuloksia</p><aside class="{name}"></aside>', "Haku"),
    ],
    ids=["alike", "varied"],
)
def test_empty_categories_are_made_sure_of_once(shop, crawl, empty):
    shop.pages["*"] = lambda asked: empty(asked.path.rpartition("/")[2])
    names = [letter * 4 for letter in "abcdefghijklmnopqrst"]
    assert len(crawl("/list/{c}", each={"c": [1, *names]}, http={"concurrency": 1})) == 2
    assert len(shop.targets()) <= 1 + len(names) + 8


def test_good_pages_are_not_looked_at_once_the_first_few_are_known(site, crawl, monkeypatch):
    looked, look_of_page = [], evidence.look_of_page
    monkeypatch.setattr(evidence, "look_of_page", lambda page, rows: looked.append(page) or look_of_page(page, rows))
    site.pages["*"] = lambda asked: listing(int(asked.path.rpartition("/")[2]), last=40)
    assert len(crawl("/list/1", next="a[rel]")) == 80
    assert (len(looked), len(site.targets())) == (4, 40)
