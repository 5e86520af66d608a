import random
import re
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st
from loopback import Answer, in_turn, links, raw, redirect
from urllib3 import HTTPHeaderDict

import scrapefit
from scrapefit.crawler.downloads.names import file_name
from scrapefit.crawler.response import Response

PDF = {"Content-Type": "application/pdf"}
FIELDS = {"doc": {"css": "a::attr(href)", "download": True}}


def document(content):
    """A file that answers 304 for as long as it is the same."""
    headers = {**PDF, "ETag": f'"{content.hex()}"'}
    return lambda asked: (
        Answer(b"", 304) if asked.headers.get("If-None-Match") == headers["ETag"] else Answer(content, 200, headers)
    )


@pytest.fixture
def download(site, crawl, tmp_path):
    """The content of each row's file."""
    site.pages = {"/": links("a.pdf", "b.pdf", "a.pdf#page=2"), "/a.pdf": document(b"A"), "/b.pdf": document(b"B")}

    def download(*, fields=FIELDS, **keys):
        site.log.clear()
        rows = crawl(fields=fields, out=tmp_path, **keys)
        return [(tmp_path / path).read_bytes() if isinstance(path, str) else None for path in rows["_doc_file"]]

    return download


def saved(folder):
    return sorted(path for path in (folder / "files").rglob("*") if path.is_file())


def test_each_file_is_fetched_once_and_later_only_if_it_has_changed(site, download, tmp_path):
    assert download() == [b"A", b"B", b"A"]
    assert sorted(site.targets()) == ["/", "/a.pdf", "/b.pdf"]
    times = {path.read_bytes(): path.stat().st_mtime_ns for path in saved(tmp_path)}
    site.pages["/b.pdf"] = document(b"B2")
    assert download() == [b"A", b"B2", b"A"]
    assert times[b"A"] in [path.stat().st_mtime_ns for path in saved(tmp_path)]
    assert len(saved(tmp_path)) == 2
    assert download(options={"offline": True}) == [b"A", b"B2", b"A"]
    assert site.log == []


@pytest.mark.parametrize("harm", [lambda path: path.unlink(), lambda path: path.write_bytes(b"X")])
def test_a_file_that_is_gone_or_altered_fails_offline_and_is_fetched_again(download, tmp_path, harm):
    download()
    harm(saved(tmp_path)[0])
    with pytest.raises(scrapefit.CrawlError, match="missing or has been changed"):
        download(options={"offline": True})
    assert download() == [b"A", b"B", b"A"]


def test_a_file_that_is_cut_short_is_not_kept_and_the_run_resumes_there(site, download, tmp_path):
    site.pages["/b.pdf"] = in_turn(raw(b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nB"), document(b"B"))
    with pytest.raises(scrapefit.CrawlError, match="not downloaded: the body was cut short"):
        download(http={"retries": 0})
    assert [path.read_bytes() for path in saved(tmp_path)] == [b"A"]
    assert download() == [b"A", b"B", b"A"]
    assert site.targets() == ["/b.pdf"]


def test_earlier_rows_of_a_history_keep_their_version(site, download):
    download(dataset={"append": True})
    site.pages["/b.pdf"] = document(b"B2")
    assert download(dataset={"append": True}) == [b"A", b"B", b"A", b"A", b"B2", b"A"]


def test_a_dead_barred_or_foreign_link_leaves_its_cell_empty(site, download):
    site.pages["/"] = links("a.pdf", "b.pdf", "c.pdf", "d.pdf", "gone.pdf", "private.pdf", "away.pdf", "#", "file:///a")
    site.pages["/c.pdf"] = site.pages["/d.pdf"] = redirect("/a.pdf")
    site.pages["/robots.txt"] = "User-agent: *\nDisallow: /private"
    site.pages["/away.pdf"] = redirect(site.url.replace("127.0.0.1", "localhost") + "/b.pdf")
    with pytest.warns(scrapefit.DataWarning, match="4 of the pages could not be had"):
        assert download() == [b"A", b"B", b"A", b"A", *[None] * 5]
    assert {asked.headers["Host"].partition(":")[0] for asked in site.log} == {"127.0.0.1"}
    assert "/private.pdf" not in site.targets()


@pytest.mark.parametrize(
    ("answer", "says"),
    [
        ("<html><title>잠시만</title><p>점검 중입니다</html>", "잠시만"),
        (Answer(b"B" * 2000, headers=PDF), "larger than the limit"),
        (raw(b"HTTP/1.1 200 OK\r\n\r\n" + b"B" * 2000), "larger than the limit"),
    ],
)
def test_what_is_not_the_file_never_replaces_it(site, download, tmp_path, answer, says):
    download()
    site.pages["/b.pdf"] = answer
    with pytest.raises(scrapefit.CrawlError, match=says):
        download(http={"max_size": 1000, "retries": 1})
    assert sorted(path.read_bytes() for path in saved(tmp_path)) == [b"A", b"B"]


def test_a_session_that_ends_among_the_files_is_renewed_once(site, download):
    site.pages["/login"] = "<form method=post action=/in><input name=user><input type=password name=pw></form>"
    site.pages["/in"] = in_turn(*(Answer("Hello", headers={"Set-Cookie": f"sid={n}"}) for n in (1, 2, 3)))
    site.pages["/a.pdf"] = site.pages["/b.pdf"] = lambda asked: (
        Answer(b"A", headers=PDF) if asked.headers["Cookie"] == "sid=2" else redirect("/login")
    )
    assert download(login={"url": "/login", "fill": {"user": "me", "pw": "open"}}) == [b"A"] * 3
    assert site.targets().count("/in") == 2


def test_a_secret_in_a_link_is_sent_and_is_in_no_name(site, download, tmp_path, monkeypatch):
    monkeypatch.setenv("KEY", "k3y0fann1234")
    site.pages["/"] = links("/k3y0fann1234.pdf")
    site.pages["/k3y0fann1234.pdf"] = document(b"A")
    assert download(url="/?key=${KEY}") == [b"A"]
    assert "k3y" not in saved(tmp_path)[0].name


def test_a_field_with_all_gives_a_list_and_follow_may_download_too(site, crawl, download, tmp_path):
    site.pages["/list"] = links("/")
    follow = {"url": "{link}", "fields": {"doc": FIELDS["doc"] | {"all": True}}}
    (paths,) = crawl("/list", fields={"link": "a::attr(href)"}, follow=follow, out=tmp_path)["_doc_file"]
    assert [(tmp_path / path).read_bytes() for path in paths] == [b"A", b"B", b"A"]


def test_a_large_file_is_never_in_memory(site, crawl, download, tmp_path):
    download()  # so that nothing is left to import
    chunk = random.Random(0).randbytes(1 << 20)
    site.pages["/b.pdf"] = raw(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n" % (40 << 20), *[chunk] * 40)
    tracemalloc.start()
    try:
        crawl(fields=FIELDS, out=tmp_path)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert max(path.stat().st_size for path in saved(tmp_path)) == 40 << 20
    assert peak < 15 << 20


def test_downloads_need_a_folder(site, crawl):
    with pytest.raises(scrapefit.UsageError, match="give `out`"):
        crawl(fields=FIELDS)
    assert site.log == []


def named(path, **headers):
    url = f"https://a.example/{path}"
    return file_name(url, Response(url, 200, HTTPHeaderDict(headers), b""), digest="d1")


def test_a_name_keeps_the_links_words_and_the_files_type():
    assert named("2024/%EB%B3%B4%EA%B3%A0%EC%84%9C%20v2.PDF?x=1") == "d1-보고서-v2.pdf"
    assert (
        named("down.do;jsessionid=7?id=3", **{"Content-Disposition": 'attachment; filename="../a.hwp"'})
        == "d1-down.hwp"
    )
    assert named("?id=3", **PDF) == "d1.pdf"


@given(st.text(), st.text(st.characters(min_codepoint=32, max_codepoint=255)))
def test_no_link_or_header_makes_a_name_into_a_path(link, offered):
    name = named(link, **{"Content-Disposition": f'attachment; filename="{offered}"'})
    assert re.fullmatch(r"d1[\w-]*(\.\w+){0,2}", name)
    assert len(name.encode()) < 230


def test_a_web_page_among_files_is_a_failure_but_a_field_of_web_pages_is_none(site, download):
    site.pages = {"/": links("get?id=1", "get?id=2"), "/get": "<script>alert('파일이 없습니다')</script>"}
    site.pages["/get?id=1"] = document(b"A")
    with pytest.raises(scrapefit.CrawlError, match=r"in place of the file, which is saved as files/\w+-get.html"):
        download()
    site.pages["/get?id=2"] = document(b"B")
    assert download() == [b"A", b"B"]
    site.pages["/get?id=1"] = site.pages["/get?id=2"] = "<h1>Ruling</h1>"
    assert download() == [b"<h1>Ruling</h1>"] * 2


def test_files_that_no_login_opens_cause_only_one_more(site, download):
    site.pages = {"/": links(*(f"{n}.pdf" for n in range(9))), "*": Answer(status=401), "/in": "Hello"}
    site.pages["/login"] = "<form method=post action=/in><input type=password name=pw></form>"
    with pytest.raises(scrapefit.CrawlError, match="HTTP 401"):
        download(login={"url": "/login", "fill": {"pw": "open"}})
    assert site.targets().count("/in") == 2
