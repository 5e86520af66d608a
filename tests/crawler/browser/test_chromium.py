import json
import os
import signal
import subprocess
import sys

import pytest
from loopback import Answer, redirect

import scrapefit

LOADER = """<ul id=list></ul><img src="/picture.png"><style>li { height: 900px; font-family: f }
@font-face { font-family: f; src: url(/font.woff) }</style><script>
let page = 0;
async function more() {
  const rows = await (await fetch('/api?page=' + page++)).json();
  for (const n of rows) list.insertAdjacentHTML('beforeend', `<li><a href="/item/${n}">${n}</a>`);
  if (page == 3) document.querySelector('button')?.remove();
}
more();
</script>"""


def api(asked):
    page = int(asked.query["page"])
    return json.dumps([2 * page, 2 * page + 1] if page < 3 else [])


def test_a_table_built_by_script_is_archived_like_any_page(site, crawl, tmp_path):
    script = "setTimeout(() => document.body.innerHTML = '<table><tr><th>가<tr><td>1,200</table>', 600)"
    site.pages["/"] = f"<body><script>{script}</script>".encode("cp949")
    job = {"table": "table", "render": {"wait_for": "th:contains(가)"}, "encoding": "cp949", "out": tmp_path}
    assert crawl(**job)["가"].tolist() == [1200]
    assert crawl(**job, options={"offline": True})["가"].tolist() == [1200]
    assert site.targets() == ["/"]


def test_infinite_scroll_with_plain_detail_pages(site, crawl):
    scroll = "<script>onscroll = () => { if (!window.busy) { busy = 1; more().then(() => busy = 0) } }</script>"
    site.pages = {"/": LOADER + scroll, "/api": api, "*": "<h1>plain</h1><script>document.body.remove()</script>"}
    fields = {"n": "a", "link": "a::attr(href)"}
    frame = crawl(render={"scroll": 9}, fields=fields, follow={"url": "{link}", "fields": {"title": "h1"}})
    assert frame["n"].tolist() == list(range(6))
    assert set(frame["title"]) == {"plain"}
    assert not {"/picture.png", "/font.woff"} & set(site.targets())


def test_load_more_with_login_rate_and_secrets(site, new_site, crawl, monkeypatch):
    monkeypatch.setenv("KEY", "a-long-secret")
    other = new_site()
    site.pages = {
        "/login": lambda asked: redirect("/home", **{"Set-Cookie": "id=7"}) if asked.body else "<form></form>",
        "/home": "<p>welcome",
        "/": f'{LOADER}<button onclick="more()">Load more</button><script src="{other.url}/ad.js"></script>',
        "/api": lambda asked: api(asked) if asked.headers["Cookie"] == "id=7" and "X-Key" in asked.headers else None,
    }
    job = {"login": {"url": "/login", "form": {"pw": "x"}}, "headers": {"X-Key": "${KEY}"}, "http": {"rate": 10}}
    assert crawl(render={"click": 'button:contains("Load more")'}, **job)["n"].tolist() == list(range(6))
    assert site.log[-1].time - site.log[0].time > 0.09 * (len(site.log) - 1)
    assert other.targets() == ["/ad.js"]
    assert not any("X-Key" in asked.headers for asked in other.log)


@pytest.mark.parametrize(
    ("pages", "cause"),
    [({"/api": Answer(status=500)}, "HTTP 500"), ({"/robots.txt": "User-agent: *\nDisallow: /api"}, "barred")],
)
def test_data_that_a_script_could_not_get_fails_the_page(site, crawl, pages, cause):
    site.pages = {"/": LOADER + "<li>some", "/api": api, **pages}
    with pytest.raises(scrapefit.CrawlError, match=f"the page needs .*/api.*{cause}"):
        crawl(render=True)


def descendants():
    listing = subprocess.run(["ps", "-A", "-o", "pid=,ppid=,comm="], capture_output=True, text=True, check=True).stdout
    rows, family = [line.split(None, 2) for line in listing.splitlines()], {str(os.getpid()): ""}
    for _ in range(4):
        family |= {pid: name for pid, parent, name in rows if parent in family}
    return family


@pytest.mark.skipif(os.name != "posix", reason="kills a process")
def test_a_crashed_browser_is_restarted(site, crawl):
    killed = []

    def crash_once(asked):
        site.pages["/api"] = api
        killed.extend(int(pid) for pid, name in descendants().items() if "chrom" in name)
        for pid in killed:
            os.kill(pid, signal.SIGKILL)
        return api(asked)

    site.pages = {"/": LOADER, "/api": crash_once}
    assert crawl(render=True)["n"].tolist() == [0, 1]
    assert killed


def test_a_missing_browser_or_extra_names_the_command(crawl, monkeypatch, tmp_path):
    monkeypatch.setenv("SCRAPEFIT_CHROMIUM", str(tmp_path / "none"))
    with pytest.raises(scrapefit.CrawlError, match="playwright install chromium"):
        crawl(render=True)
    monkeypatch.setitem(sys.modules, "playwright", None)
    with pytest.raises(scrapefit.UsageError, match=r"pip install '\.\[browser\]'"):
        crawl(render=True)


def test_a_cookie_that_the_page_itself_sets_goes_with_its_scripts_requests(site, crawl):
    site.pages = {
        "/": Answer(LOADER, headers={"Set-Cookie": "visit=1"}),
        "/api": lambda asked: api(asked) if asked.headers.get("Cookie") == "visit=1" else Answer(status=403),
    }
    assert crawl(render=True)["n"].tolist() == [0, 1]
