import gzip
import io
from urllib.parse import urljoin

import pytest
import requests
from hypothesis import given
from hypothesis import strategies as st

import scrapefit
from scrapefit.page.links import _PLAIN, absolute


@pytest.mark.parametrize(
    ("markup", "seen"),
    [
        ("a<br>b<p>c</p>d<b>e</b>", "a b c de"),
        ("1<!-- no -->2<script>x</script><style>y</style><template>z</template>", "12"),
        ('<span hidden>0</span><i style="COLOR:red; Display : NONE">0</i><u style="visibility:hidden">0</u>7', "7"),
        ('<span class="sortkey">007</span><span style="border:none">7</span>', "7"),
        ("12<sup>[1]</sup><sup><a>[note 2]</a></sup><sup class=reference>3</sup>", "12"),
        ("12<sup>*</sup> [3] km<sup>2</sup>", "12* [3] km2"),
        ("19<sup>99</sup>", "19 99"),
        (" a&nbsp;\n b&shy;c&#8203; ", "a bc"),
        ("<table><tr><td>a<td>b<tr><td>c</table>", "a b c"),
        ("<svg><title>icon</title></svg>4", "4"),
    ],
)
def test_text_is_what_a_reader_sees(markup, seen, engine):
    assert scrapefit.select(f"<div id=x>{markup}</div>", "#x", engine=engine)[0].text == seen
    table = f"<table><tr><th>h<tr><td>{markup}</table>"
    assert scrapefit.read_table(table, types="text", engine=engine)["h"].tolist() == [seen]


def test_an_element_selected_directly_gives_its_text_even_if_hidden():
    assert [found.text for found in scrapefit.select("<p><b hidden>7</b><script>s</script>", "b, script")] == ["7", "s"]


def test_links_come_out_as_a_browser_would_follow_them():
    page = """<meta charset=euc-kr><base href="https://a.example/x/"><base href="/ignored/">
    <a href=" b c?q=가 "></a><a href="/p/1"></a><a href="javascript:go(1)"></a><a href="http://[bad"></a>"""
    links = [found.text for found in scrapefit.select(page.encode("cp949"), "a::attr(href)")]
    assert links == ["https://a.example/x/b%20c?q=%B0%A1", "https://a.example/p/1", "javascript:go(1)", "http://[bad"]


def test_every_kind_of_source(tmp_path, site):
    page = "<meta charset=euc-kr><p>똠"
    body = site.pages["/"] = page.encode("cp949")
    (path := tmp_path / "page.html").write_bytes(body)
    sources = [page, body, gzip.compress(body), path, str(path), io.BytesIO(body), io.StringIO(page), site.url]
    for source in [*sources, requests.get(site.url, timeout=5)]:
        assert scrapefit.select(source, "p")[0].text == "똠"
    assert {asked.path for asked in site.log} == {"/"}


def test_encoding_overrides_the_page_but_cannot_garble_a_string():
    assert scrapefit.select("<p>서울", "p", encoding="cp949")[0].text == "서울"
    assert scrapefit.select("<meta charset=latin1><p>ü".encode(), "p", encoding="utf-8")[0].text == "ü"


@pytest.mark.parametrize(
    ("source", "message"),
    [(b"", "empty"), (b" \n", "empty"), (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", "binary"), ("no.html", "cannot read")],
)
def test_what_is_no_page_is_refused(source, message):
    with pytest.raises(scrapefit.PageError, match=message):
        scrapefit.select(source, "p")


def test_deep_nesting_loses_no_text():
    assert scrapefit.select("<div>" * 20_000 + "x", "body")[0].text == "x"


@given(st.text("a/.?=-:~1", max_size=9), st.sampled_from(["https://e.example", "http://e.example:8000/x/y.html?q=/z"]))
def test_the_shortcut_for_plain_links_agrees_with_urljoin(link, base):
    for written in (link, f"https://b.example/{link}"):
        if _PLAIN.fullmatch(written):
            assert absolute(written, base) == urljoin(base, written)
