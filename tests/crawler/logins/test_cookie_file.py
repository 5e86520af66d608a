import pytest
from loopback import Answer, items, links

import scrapefit

LINES = [
    "# Netscape HTTP Cookie File",
    "",
    "#HttpOnly_shop.localhost\tFALSE\t/\tFALSE\t0\tsid\tc00kie-of-ann",
    ".shop.localhost\tTRUE\t/\tFALSE\t99999999999.5\twide\t1",
    "shop.localhost\tFALSE\t/\tFALSE\t1\texpired\t1",
    "shop.localhost\tFALSE\t/\tTRUE\t0\tsecure\t1",
    "shop.localhost\tFALSE\t/admin\tFALSE\t0\tdeep\t1",
    "shop.localhost\tFALSE\t/\tFALSE\t\tempty",
    ".bank.localhost\tTRUE\t/\tFALSE\t0\tmoney\t1",
]


@pytest.fixture
def path(tmp_path):
    (tmp_path / "cookies.txt").write_text("\r\n".join(LINES), encoding="utf-8-sig", newline="")
    return tmp_path / "cookies.txt"


def test_only_the_jobs_hosts_get_their_cookies_and_none_is_stored(site, crawl, path, tmp_path):
    site.pages["*"] = links("http://blog.shop.localhost/", "http://bank.localhost/") + "<h1>Page</h1>"
    job = {"fields": {"link": "a::attr(href)"}, "follow": {"url": "{link}", "fields": {"h": "h1"}}}
    job |= {"url": ["http://shop.localhost/"], "http": {"cookies": str(path), "proxy": site.url, "hosts": "*"}}
    crawl(**job, out=tmp_path / "out")
    sent = {asked.headers["Host"]: asked.headers.get("Cookie", "") for asked in site.log if asked.path == "/"}
    assert sorted(sent["shop.localhost"].split("; ")) == ["empty=", "sid=c00kie-of-ann", "wide=1"]
    assert (sent["blog.shop.localhost"], sent["bank.localhost"]) == ("wide=1", "")
    assert not any(b"c00kie" in file.read_bytes() for file in (tmp_path / "out").iterdir())
    path.unlink()
    assert len(crawl(**job, out=tmp_path / "out", options={"offline": True})) == 2


def test_the_site_may_renew_a_cookie_from_the_file(site, crawl, path):
    path.write_text("127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\told")
    site.pages["/"] = Answer(items(1) + "<a href=/2>next</a>", headers={"Set-Cookie": "sid=new"})
    site.pages["/2"] = items(2)
    crawl(next="a", http={"cookies": path})
    assert [asked.headers["Cookie"] for asked in site.log[-2:]] == ["sid=old", "sid=new"]


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ('[{"name": "sid", "value": "c00kie"}]', "line 1 of .* not as JSON"),
        ("127.0.0.1\tFALSE\t/\tFALSE\t1\tsid\tc00kie", "no cookie for the job's hosts, or they have expired"),
        (None, "cannot read"),
    ],
)
def test_a_file_that_cannot_log_in_says_why_without_quoting_itself(site, crawl, path, content, says):
    path.unlink()
    if content:
        path.write_text(content)
    with pytest.raises(scrapefit.JobError, match=says) as raised:
        crawl(http={"cookies": path})
    assert "c00kie" not in str(raised.value)
    assert site.log == []
