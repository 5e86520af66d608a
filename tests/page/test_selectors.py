import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

import scrapefit

PAGE = """<!doctype html>
<ul id="list"><li class="a">one<li class="b">two<li class="a b">three<li class="a"> <li></ul>
<table id="t"><tr><th>Sale<br>price<td>5<tr><th>Weight<td>7</table>
<template><li class="a">unused</li></template>
<p class="w-1/3" lang="ko-KR">가 <b>나</b></p>
"""


def texts(source, selector, engine):
    return [element.text for element in scrapefit.select(source, selector, engine=engine)]


@pytest.mark.parametrize(
    ("selector", "expected"),
    [
        ("li.a.b", ["three"]),
        ("#list > :first-child, b", ["one", "나"]),
        ("li:not(.a):not(:last-child)", ["two"]),
        ("li:nth-child(2n+1):not(:empty)", ["one", "three"]),
        ("li:nth-child(2 of .a)", ["three"]),
        ("li:has(+ .b)", ["one", "two"]),
        (":is(th, td):last-child", ["5", "7"]),
        ("#t > tbody > tr:nth-child(2) > td", ["7"]),
        ("#t > tr", []),
        ("th:contains(“Weight”)\u00a0+\u00a0td", ["7"]),
        ('th:contains("Sale price") + td', ["5"]),
        ("tr:has(th:-soup-contains('Weight', 'Height')) td", ["7"]),
        ("th:not(:contains(Weight))", ["Sale price"]),
        (r".w-1\/3:lang(ko)::own-text", ["가"]),
        ("p::attr(lang)", ["ko-KR"]),
        ("p b::html", ["<b>나</b>"]),
        ("template li", []),
    ],
)
def test_selects_what_a_browser_selects(selector, expected, engine):
    assert texts(PAGE, selector, engine) == expected


def test_white_space_is_not_empty(engine):
    assert [element.html for element in scrapefit.select(PAGE, "li:empty", engine=engine)] == ["<li></li>"]


def test_text_matching_leaves_no_mark(engine):
    (element,) = scrapefit.select(PAGE, "li:contains(two)", engine=engine)
    assert (element.tag, element.attrs, element.html) == ("li", {"class": "b"}, '<li class="b">two</li>')


def test_classes_ignore_case_only_without_a_doctype(engine):
    assert texts("<p class=Price id=X>1", ".price#x", engine) == ["1"]
    assert texts("<!doctype html><p class=Price>1", ".price", engine) == []


@pytest.mark.parametrize(
    "selector", ["", "div >", "a,", "p::before", "a::attr()", "p:nonsense", "//div[", 'a:contains("x', "a)", "(" * 500]
)
def test_a_malformed_selector_is_refused(selector):
    with pytest.raises(scrapefit.SelectorError):
        scrapefit.select(PAGE, selector)


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        ("::attr(id)", ["x", "y"]),
        ("> td:nth-child(2)", ["a2", "b2"]),
        ("+ tr td", ["more a", "more b"]),
        ("~ tr.note > td", ["more a", "more b"]),
        ("+ tr + tr > td", ["b1", None]),
        (":scope#y::attr(id)", [None, "y"]),
        ("+ tr td, > td", ["a1", "b1"]),
        ("b", [None, "b2"]),
        ("tr:nth-child(3) > td", [None, "b1"]),
    ],
)
def test_fields_are_relative_to_the_row(field, expected, engine):
    page = """<table><tr id=x><td>a1<td>a2<tr class=note><td>more a
              <tr id=y><td>b1<td><b>b2</b><tr class=note><td>more b</table>"""
    column = scrapefit.read_rows(page, "tr[id]", {"field": field}, types="text", engine=engine)["field"]
    assert [value if isinstance(value, str) else None for value in column] == expected


def test_xml_keeps_case_and_takes_namespaces():
    feed = """\n<?xml version="1.0"?><rss xmlns:dc="urn:dc"><item><title><![CDATA[a < b]]></title>
              <link>u</link><pubDate>x</pubDate><dc:creator>me</dc:creator></item></rss>"""
    assert texts(feed, "item > title, link, pubDate, dc|creator", "auto") == ["a < b", "u", "x", "me"]


def test_malformed_xml_is_refused_and_entities_read_no_file(tmp_path):
    (tmp_path / "private").write_text("private")
    entity = f'<?xml version="1.0"?><!DOCTYPE a [<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">]><a>&e;</a>'
    for document in ('<?xml version="1.0"?><a><b>1</a>', entity):
        with pytest.raises(scrapefit.PageError, match="malformed"):
            scrapefit.select(document, "a")


def test_a_callers_soup_is_read_and_left_alone():
    soup = BeautifulSoup(PAGE, "lxml")
    before = str(soup)
    assert texts(soup, "th:contains(Weight) + td", "auto") == ["7"]
    assert texts(soup.tr, "td", "auto") == ["5"]
    assert str(soup) == before


TAGS = st.sampled_from(["div", "p", "span", "b", "li", "table", "td"])
trees = st.recursive(
    st.sampled_from(["", " ", "x", "y z", "<!--c-->"]),
    lambda inner: st.builds(
        lambda tag, name, children: f'<{tag} class="{name}">{"".join(children)}</{tag}>',
        TAGS,
        st.sampled_from(["a", "b", "a b", "A", ""]),
        st.lists(inner, max_size=4),
    ),
    max_leaves=25,
)
CONDITIONS = """.a .b :first-child :last-child :only-child :nth-child(2n+1) :nth-last-of-type(2) :empty :not(.a)
:has(>b) :has(+p) :is(p,.b) :contains(x) [class^=a] :not(:empty)"""
compounds = st.builds(
    lambda tag, conditions: tag + "".join(conditions),
    TAGS | st.just("*"),
    st.lists(st.sampled_from([*CONDITIONS.split(), ":nth-child(1 of .a)"]), max_size=2),
)
selectors = st.builds(
    lambda first, rest: first + "".join(map("".join, rest)),
    compounds,
    st.lists(st.tuples(st.sampled_from([" ", " > ", " + ", " ~ ", ", "]), compounds), max_size=2),
)


@given(st.sampled_from(["", "<!doctype html>"]), st.lists(trees, min_size=2, max_size=4), selectors)
def test_the_engines_agree(doctype, body, selector):
    page = f"{doctype}<body>{''.join(body)}"
    auto, soup = ([found.path for found in scrapefit.select(page, selector, engine=name)] for name in ("auto", "soup"))
    assert auto == soup


@given(st.text("ab .#:>,+~()[]\"'\\=*|n2-", max_size=14))
def test_any_text_is_a_selector_or_a_selector_error(text):
    try:
        assert isinstance(scrapefit.select(PAGE, text), list)
    except scrapefit.SelectorError as error:
        assert "not a valid selector" in str(error)


@pytest.mark.parametrize("engine", ["auto", "soup"])
@pytest.mark.parametrize(
    ("selector", "ids"),
    [
        ("[viewBox]", ["p", "a"]),
        ('svg[viewBox="0 0 1 1"]', ["a"]),
        ('[viewBox^="9"]', []),
        ("svg:not([viewBox])", ["b"]),
        ("[viewBox] [preserveAspectRatio = none]", ["g"]),
    ],
)
def test_an_attribute_in_mixed_case_is_found_in_svg_too(selector, ids, engine):
    drawing = '<svg id="a" viewBox="0 0 1 1"><g id="g" preserveAspectRatio="none"></g></svg>'
    page = f'<p id=p VIEWBOX=1></p>{drawing}<svg id="b"></svg>'
    assert [found.attrs["id"] for found in scrapefit.select(page, selector, engine=engine)] == ids
    assert scrapefit.select(page, "svg[viewBox]", engine=engine)[0].html == drawing


def test_an_attribute_in_mixed_case_keeps_its_case_in_xml():
    feed = '<rss><guid isPermaLink="true">a</guid><guid ispermalink="true">b</guid></rss>'
    assert [found.text for found in scrapefit.select(feed, "guid[isPermaLink=true]")] == ["a"]


def test_a_miss_is_explained_with_the_attribute_as_it_was_written():
    reasons = scrapefit.try_selector('<svg viewBox="1"></svg>', "svg[viewBox] g").reasons
    assert reasons[0] == "`svg[viewBox]` matches 1 element; `g` then finds none."
