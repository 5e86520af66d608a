from urllib.parse import quote

import pytest
from loopback import Answer, redirect

import scrapefit

KOREAN = {"Content-Type": "text/html; charset=euc-kr"}


def scripted(script):
    show = "const show = text => list.insertAdjacentHTML('beforeend', `<li>${text}`)"
    return f"<ul id=list></ul><script>{show}; {script}</script>"


def shows(address, options="{}"):
    return f"fetch('{address}', {options}).then(reply => reply.text()).then(show)"


POST = "{method: 'POST', body: 'lamps'}"
CLOSED_ROOT = (
    "size.attachShadow({mode: 'closed'}).innerHTML = '<b>large</b> <slot></slot><style>i{display:none}</style>'"
)
OTHERS = {
    "/echo": lambda asked: f"{asked.method} {asked.body.decode()}",
    "/307": redirect("/echo", 307),
    "/303": redirect("/echo", 303),
    "/me": Answer('{"user": null}', 401),
    "/rows.js": Answer("show('서울')".encode("euc-kr"), headers={"Content-Type": "text/javascript"}),
    "/inner/list": "<title>inner</title><style>.mine { display: none }</style><ul><li>framed</ul>",
    "/moved": redirect("/inner/list"),
}
PAGES = {
    "post-307": (scripted(shows("/307", POST)), ["POST lamps"]),
    "post-303": (scripted(shows("/303", POST)), ["GET"]),
    "guest": (scripted("fetch('/me').then(reply => reply.json()).then(me => show(me.user ?? 'guest'))"), ["guest"]),
    "script-encoding": (Answer(scripted("") + "<script src=/rows.js></script>", headers=KOREAN), ["서울"]),
    "beyond-encoding": (Answer(scripted("show('\\u{1F4A1}')"), headers=KOREAN), ["💡"]),
    "shadow": (
        f"<li>Arc <x-size id=size>lamp</x-size> <i>new</i><script>{CLOSED_ROOT}</script>",
        ["Arc large lamp new"],
    ),
    "frame": ("<li>a <b class=mine>b</b></li><p><iframe src=/moved></iframe><li>c", ["a b", "framed", "c"]),
    "frameset": ("<frameset cols='*,*'><frame src=/inner/list><frame src=/moved></frameset>", ["framed", "framed"]),
    "hidden-frame": ("<li>a</li><iframe hidden src=/inner/list></iframe>", ["a"]),
    "streamed": (
        scripted("let n = 0; (function more() { show(n); if (++n < 9) setTimeout(more, 90) })()"),
        list("012345678"),
    ),
    "ticking": (scripted("show('a'); setInterval(() => document.title = Date.now(), 20)"), ["a"]),
}


@pytest.fixture(scope="module")
def rendered(crawl_each):
    return crawl_each({name: page for name, (page, _) in PAGES.items()}, OTHERS, render=True)


@pytest.mark.parametrize("name", PAGES)
def test_a_page_shows_what_it_would_in_a_browser(rendered, name):
    assert rendered[name] == PAGES[name][1]


LINK = "<li><a href='arc?q=서울'>Arc</a>"
LINKED = {
    "push": (scripted("history.pushState(null, '', '/shop/')") + LINK, f"/shop/arc?q={quote('서울')}"),
    "script": (scripted("location.replace('/shop/')"), f"/shop/arc?q={quote('서울')}"),
    "script-302": (scripted("location = '/old'"), f"/shop/arc?q={quote('서울')}"),
    "frame": ("<iframe src=/old></iframe>", f"/shop/arc?q={quote('서울')}"),
    "korean": (Answer(LINK.encode("euc-kr"), headers=KOREAN), f"/arc?q={quote('서울', encoding='euc-kr')}"),
}


@pytest.fixture(scope="module")
def linked(crawl_each):
    pages = {name: page for name, (page, _) in LINKED.items()}
    return crawl_each(pages, {"/old": redirect("/shop/"), "/shop/": LINK}, render=True, fields={"n": "a::attr(href)"})


@pytest.mark.parametrize("name", LINKED)
def test_a_link_leads_where_it_would_in_a_browser(linked, name):
    (link,) = linked[name]
    assert "/" + link.split("/", 3)[3] == LINKED[name][1]


def test_cookies_go_both_ways(site, crawl):
    def cookies(asked):
        return f"<li>{sorted(asked.headers.get('Cookie', '').split('; '))}</li>"

    script = """show(document.cookie); document.cookie = 'zone=eu'; document.cookie = 'old=; max-age=0';
    fetch('/data').then(() => show(document.cookie))"""
    site.pages = {
        "/start": redirect("/hop", **{"Set-Cookie": "sid=7; HttpOnly"}),
        "/hop": Answer(scripted(script) + "<a href=/2>next</a>", headers={"Set-Cookie": "old=1"}),
        "/data": Answer(headers={"Set-Cookie": "token=2"}),
        "/2": cookies,
    }
    shown = crawl("/start", render=True, next="a", types="text")["n"].tolist()
    assert shown == ["old=1", "zone=eu; token=2", "['sid=7', 'token=2', 'zone=eu']"]


def test_a_refusal_that_leaves_the_page_without_rows_is_named(site, crawl):
    site.pages = {"/": scripted("fetch('/rows')"), "/rows": Answer(status=401)}
    with pytest.raises(scrapefit.CrawlError, match=r"the page needs .*/rows: HTTP 401"):
        crawl(render=True)
