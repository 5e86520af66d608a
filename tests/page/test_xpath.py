import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st

import scrapefit

PAGE = """<!doctype html><base href="https://shop.example/a/"><h1>Lamps</h1>
<div class="card big"><a href="arc">Arc</a><p> <b>Price:</b> 40 <b>Watts:</b> 9<span hidden>0</span></p></div>
<div class="card"><a href="bell">Bell</a><p> <b>Price:</b> 25</p><!-- sku 7 --></div>
<table id="t"><tr><th> Bulb <td>E27</table>
"""
FEED = """<?xml version="1.0"?><feed xmlns="http://www.w3.org/2005/Atom" xmlns:dc="urn:dc">
<entry><title>One</title><dc:creator dc:id="7">Kim</dc:creator></entry></feed>"""
CARDS = "//div[contains(@class, 'card')]"


def texts(source, path, engine="auto"):
    return [element.text for element in scrapefit.select(source, path, engine=engine)]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("//div/p", ["Price: 40 Watts: 9", "Price: 25"]),
        ("//a/@href", ["https://shop.example/a/arc", "https://shop.example/a/bell"]),
        ("(//a)[last()]", ["Bell"]),
        ("//p/text()", ["40", "9", "25"]),
        ("//b[.='Watts:']/following-sibling::text()[1]", ["9"]),
        ("//td | //h1", ["Lamps", "E27"]),
        ("./body/h1", ["Lamps"]),
        ("//comment()", ["sku 7"]),
        ("(count(//div) div 4)", ["0.5"]),
        ("(substring-after(//h1, 'La'))", ["mps"]),
    ],
)
def test_values(path, expected, engine):
    assert texts(PAGE, path, engine) == expected


def test_names_in_xml_match_as_they_are_written():
    assert texts(FEED, "//entry[title and dc:creator]/title") == ["One"]
    assert texts(FEED, "//dc:creator/@dc:id") == ["7"]


def test_a_field_starts_at_its_row_unless_it_names_the_page(engine):
    fields = {"name": "//a", "either": "(//i | //b)[1]", "page": "/html//h1", "labels": "(count(//b))", "css": "a"}
    rows = scrapefit.read_rows(PAGE, CARDS, fields, engine=engine)
    assert rows.to_numpy().tolist() == [["Arc", "Price:", "Lamps", 2, "Arc"], ["Bell", "Price:", "Lamps", 1, "Bell"]]


def test_it_is_taken_wherever_css_is(site):
    site.pages["/1"] = "<table><tr><th>n<tr><td><a href=/d>1</a></table><a href=/2>more</a>"
    site.pages["/2"] = "<table><tr><th>n<tr><td><a href=/d>2</a></table>"
    site.pages["/d"] = '<dl><dt>Colour<dd>red</dl><script>{"watts": 9}</script>'
    follow = {"url": "{link}", "pairs": "//dl", "json_in": "//script/text()", "fields": {"watts": "$.watts"}}
    job = {"url": f"{site.url}/1", "table": "//table", "fields": {"link": "//a/@href"}, "follow": follow}
    for link in ("a:contains(more)",):
        rows = scrapefit.crawl(job | {"next": link, "http": {"rate": "unlimited"}})
        assert rows[["n", "Colour", "watts"]].to_numpy().tolist() == [[1, "red", 9], [2, "red", 9]]


@given(
    tags=st.lists(st.sampled_from(["h2", "p", "p class=x", "div"]), min_size=1, max_size=8),
    side=st.sampled_from(["following", "preceding"]),
    test=st.sampled_from(["p", "*", "p[@class='x']", "p[2]", "p[last()]", "*[b]", "p[count(b)]"]),
    nearest=st.sampled_from(["", "[1]"]),
    rest=st.sampled_from(["", "/b", "//b", "/../h2"]),
)
def test_steps_to_siblings_agree_with_lxml(tags, side, test, nearest, rest):
    html = "<body>" + "".join(f"<{tag}><b>n{at}</b></{tag.split()[0]}>" for at, tag in enumerate(["h2", *tags]))
    path = f"./{side}-sibling::{test}{nearest}{rest}"
    rows = lxml.html.document_fromstring(html).xpath("//h2")
    expected = [[node.text_content() for node in row.xpath(path)] or None for row in rows]
    fields = {"all": {"css": path, "all": True, "required": False}, "first": {"css": path, "required": False}}
    found = scrapefit.read_rows(html, "h2", fields).astype(object)
    found = found.where(found.notna(), None)
    assert found["all"].tolist() == expected
    assert found["first"].tolist() == [values and values[0] for values in expected]


@pytest.mark.parametrize("path", ["//p[", "//p[nothing()]", "//p::text", "(1)/a"])
def test_a_malformed_path_is_refused(path):
    with pytest.raises(scrapefit.SelectorError, match="not a valid selector: as XPath"):
        scrapefit.select(PAGE, path)


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("//div/a/i", "`//div/a` matches 2 elements; `/i` then finds none."),
        ("//table[@id='t']/tr", "write `//table[@id='t']/tbody/tr`"),
        ("//div[@class='big']", "write `//div[contains(@class, 'big')]`"),
        ("//th[text()='Bulb']", "write `//th[normalize-space()='Bulb']`"),
    ],
)
def test_no_match_is_explained(path, reason):
    assert reason in " ".join(scrapefit.try_selector(PAGE, path).reasons)


def test_a_field_that_meant_the_page_is_told_so():
    with pytest.warns(scrapefit.DataWarning, match="`/html//h1` reads the whole page"):
        scrapefit.read_rows(PAGE, CARDS, {"name": "a", "heading": "//h1"})
