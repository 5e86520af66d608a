import pytest
import requests

import scrapefit

FAST = {"rate": "unlimited"}


@pytest.fixture(autouse=True)
def end_sessions(django):
    """Sets after how many pages the sessions expire, and returns the number of logins since the last call."""

    def end_sessions(every):
        return int(requests.get(f"{django.url}/end-sessions", {"every": every}, timeout=10).text)

    yield end_sessions
    end_sessions(0)


@pytest.fixture
def admin(django, monkeypatch):
    monkeypatch.setenv("SHOP_PASSWORD", django.password)
    login = {"url": "/admin/login/?next=/admin/", "fill": {"Username": django.user, "Password": "${SHOP_PASSWORD}"}}
    return {"url": f"{django.url}/admin/shop/lamp/", "login": login, "table": "#result_list", "http": FAST}


def rows(frame):
    return frame.rename(columns=str.lower)[["id", "name", "kind", "stock"]].to_numpy().tolist()


def test_an_admin_list_whose_session_expires_twice(django, admin, end_sessions):
    end_sessions(every=10)
    frame = scrapefit.crawl(admin | {"next": ".this-page + a", "expect": {"total": ".paginator::own-text"}})
    assert rows(frame) == rows(django.lamps)
    assert end_sessions(0) == 3


def test_an_admin_list_by_a_range_whose_pages_are_fetched_side_by_side(django, admin, end_sessions):
    end_sessions(every=12)
    frame = scrapefit.crawl(admin | {"url": admin["url"] + "?p={p}", "each": {"p": "1..25"}})
    assert rows(frame) == rows(django.lamps)


def test_an_open_range_ends_where_the_admin_redirects_to_its_first_page(django, admin):
    frame = scrapefit.crawl(admin | {"url": admin["url"] + "?p={p}", "each": {"p": "1.."}})
    assert rows(frame) == rows(django.lamps)


def test_detail_pages_while_the_session_expires(django, admin, end_sessions):
    end_sessions(every=15)
    follow = {"url": "{link}", "fields": {"heading": "#content h2", "in_stock": "#id_stock::attr(value)"}}
    frame = scrapefit.crawl(admin | {"fields": {"link": "th a::attr(href)"}, "follow": follow})
    assert (
        frame[["heading", "in_stock"]].to_numpy().tolist() == django.lamps[["name", "stock"]][:40].to_numpy().tolist()
    )


SEARCHES = {"url": "?q={q}", "each": {"q": ["77", "tyhjä", "88"]}, "next": ".this-page + a"}
DETAILS = {"fields": {"link": "th a::attr(href)"}, "follow": {"url": "{link}", "fields": {"heading": "#content h2"}}}


@pytest.mark.parametrize(
    ("keys", "address"),
    [
        (SEARCHES, "?q=77"),
        (DETAILS | {"url": ""}, "1/change/"),
        (DETAILS | {"url": ""}, "33/change/"),
        (DETAILS | {"url": "?id=500"}, "500/change/?_changelist_filters=id%3D500"),
    ],
    ids=["first listing", "first detail", "later detail", "only detail"],
)
def test_a_notice_in_the_admins_own_layout_is_waited_out_or_fails_the_run(django, admin, keys, address):
    def crawl(notices):
        requests.get(f"{django.url}/notice", {"at": f"/admin/shop/lamp/{address}", "times": notices}, timeout=10)
        return scrapefit.crawl(admin | keys | {"url": admin["url"] + keys["url"], "http": FAST | {"retries": 1}})

    with pytest.raises(scrapefit.CrawlError, match=r"1 of .* failed.*\n.*Huomio"):
        crawl(notices=99)
    assert crawl(notices=1).equals(crawl(notices=0))


def test_without_a_login_the_run_fails_and_names_the_form(admin, tmp_path):
    del admin["login"]
    with pytest.raises(scrapefit.CrawlError, match=r"login form \(\"Log in \| Django site admin"):
        scrapefit.crawl(admin | {"http": FAST | {"retries": 0}}, tmp_path)


def test_a_filtered_and_searched_list(django, admin, every_way):
    job = admin | {
        "url": admin["url"] + "?kind__exact={kind}",
        "each": {"kind": ["desk", "garden", "wall"], "word": ["조명", "Glüh"]},
        "submit": {"fill": {"q": "{word}"}},
        "next": ".this-page + a:not(.showall)",
    }
    lamps = django.lamps
    wanted = [
        row
        for kind in job["each"]["kind"]
        for word in job["each"]["word"]
        for row in rows(lamps[(lamps["kind"] == kind) & lamps["name"].str.contains(word)])
    ]
    for frame in every_way(job, killed_after=11):
        assert rows(frame.drop(columns="kind")) == wanted


def test_a_next_rule_that_reaches_show_all_fails(admin):
    with pytest.raises(scrapefit.CrawlError, match="first page's rows again"):
        scrapefit.crawl(admin | {"url": admin["url"] + "?kind__exact=desk&q=Arc", "next": ".this-page + a"})


@pytest.mark.parametrize(
    ("path", "paging"),
    [
        ("pages", {"next": "$.next", "expect": {"total": "$.count"}}),
        ("cursor", {"next": "$.next"}),
        ("pages?page={page}", {"each": {"page": "1.."}}),
        ("offsets?offset={offset}", {"each": {"offset": "0.. by 80"}, "expect": {"total": "$.count"}}),
    ],
)
def test_a_rest_framework_api(django, path, paging):
    frame = scrapefit.crawl({"url": f"{django.url}/api/{path}", "rows": "$.results", "http": FAST, **paging})
    assert rows(frame) == rows(django.lamps)


def test_an_api_that_answers_403_once_its_session_has_expired(django, admin, end_sessions):
    end_sessions(every=5)
    job = {"url": f"{django.url}/api/private", "login": admin["login"], "rows": "$.results", "next": "$.next"}
    assert rows(scrapefit.crawl(job | {"http": FAST})) == rows(django.lamps)


@pytest.mark.parametrize(
    ("path", "values", "cause"),
    [
        ("pages?p={n}", "1..13", "ignores"),
        ("pages?p={n}", "1..", "ignores"),
        ("offsets?offset={n}", "0..999 by 50", "by 80"),
        ("offsets?offset={n}", "0..999 by 100", "states 1,000 rows, but gave 800"),
    ],
)
def test_wrong_paging_of_the_api_fails_with_its_cause(django, path, values, cause):
    job = {"url": f"{django.url}/api/{path}", "each": {"n": values}, "rows": "$.results", "http": FAST}
    with pytest.raises(scrapefit.CrawlError, match=cause):
        scrapefit.crawl(job | {"expect": {"total": "$.count"}})
