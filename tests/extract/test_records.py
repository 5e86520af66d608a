import json

import pytest

import scrapefit


@pytest.fixture
def take(tmp_path, engine):
    def take(page, **rules):
        (tmp_path / "page").write_text(page, encoding="utf-8")
        frame = scrapefit.crawl({"url": str(tmp_path / "page"), "engine": engine, **rules}).drop(columns="_url")
        return frame.astype(object).where(frame.notna(), None).to_dict("records")

    return take


def test_field_options(take):
    page = "<li><b>Lot 7 of 9</b><i>1</i><i>2</i><li><b>none</b>"
    fields = {
        "lot": {"css": "b", "regex": r"Lot (\d+)"},
        "marks": {"css": "i", "all": True},
        "first": {"css": "i", "default": 0},
        "note": {"css": "u", "required": False},
    }
    assert take(page, rows="li", fields=fields) == [
        {"lot": 7, "marks": [1, 2], "first": 1, "note": None},
        {"lot": None, "marks": None, "first": 0, "note": None},
    ]


def test_a_required_field_must_be_in_every_row(take):
    with pytest.raises(scrapefit.CrawlError, match="missing in 1 of 2 rows"):
        take("<li><b>1</b><li>", rows="li", fields={"b": {"css": "b", "required": True}})


def test_fields_alone_make_the_page_one_row(take):
    assert take("<html lang=de><h1>T</h1>", fields={"t": "h1", "lang": "::attr(lang)"}) == [{"t": "T", "lang": "de"}]


def test_fields_beside_a_table_stay_with_their_rows(take):
    page = """<table><tr><th>n<th>v<tr><td colspan=2>S<tr><td><a href="https://e.example/1">x</a><td>1
              <tr><th>n<th>v<tr><td>y<td>2</table>"""
    rows = take(page, table="table", fields={"n": "a::attr(href)"})
    assert [(row["n"], row["n_2"]) for row in rows] == [("x", "https://e.example/1"), ("y", None)]


def test_like_tables_are_stacked_and_unlike_ones_listed(take):
    table = "<table id={}><tr><th>{}<th>b<tr><td>x<td>1</table>".format
    assert len(take(table("one", "a") + table("two", "a"), table="table")) == 2
    with pytest.raises(scrapefit.CrawlError, match=r"(?s)columns differ.*#one.*#two"):
        take(table("one", "a") + table("two", "other"), table="table")


@pytest.mark.parametrize(
    "page",
    [
        "<table id=p><tr><th>Area:<td>84 m²<tr><th>Floor<td>3</table>",
        "<table id=p><tr><th colspan=4>Facts<tr><th>Area<td>84<th>Floor<td>3</table>",
        "<table id=p><thead><tr><th>Key<th>Value<tbody><tr><td>Area<td>84<tr><td>Floor<td>3</table>",
        "<dl id=p><dt>Area<dd>84</dd><div><dt>Floor<dd>3</div></dl>",
        "<table id=p><tr><th>Area<th>Floor<tr><td>84<td>3</table>",
        "<table id=p><thead><tr><th>Area<td>84</thead><tr><th>Floor<td>3</table>",
        "<ul id=p><li><b>Area</b> 84<li>Floor: 3</ul>",
    ],
)
def test_pairs(take, page):
    assert take(page, pairs="#p") == [{"Area": 84, "Floor": 3}]


def test_json_rows_keep_their_own_types(take):
    items = [{"id": "007", "가격": {"값": 1.234}, "ok": True, "big": 10**30}, {"id": "008", "ok": False, "big": 1}]
    fields = {"id": "$.id", "price": "$..값", "ok": "$.ok", "big": "$.big"}
    assert take(json.dumps({"results": items}), rows="$.results", fields=fields, locale="de") == [
        {"id": "007", "price": 1.234, "ok": True, "big": str(10**30)},
        {"id": "008", "price": None, "ok": False, "big": "1"},
    ]


def test_json_rows_without_fields_are_flattened(take):
    assert take('[{"a": {"b": 1}, "c": ["x"]}]', rows="$") == [{"a.b": 1, "c": ["x"]}]
    assert take('{"d": [[1, 2], [3, 4]]}', rows="$.d[*]", fields={"second": "$[1]"}) == [{"second": 2}, {"second": 4}]


@pytest.mark.parametrize(
    ("page", "json_in"),
    [
        ('<script type=ld>{"@type": "Site"}</script><script type=ld>{"@type": "Item", "n": 4}</script>', "script"),
        ('<script>if (x) { go() }; window.DATA = {"n": 4}; start();</script>', "script"),
        ("<div data-props='{\"n\": 4}'></div>", "div::attr(data-props)"),
    ],
)
def test_embedded_json(take, page, json_in):
    assert take(page, json_in=json_in, fields={"n": "$.n"}) == [{"n": 4}]


def test_a_json_path_that_finds_nothing_lists_the_keys(take):
    with pytest.raises(scrapefit.CrawlError, match="which has: items"):
        take('{"items": [1]}', rows="$.results")


def test_xml_rows(take):
    feed = '<?xml version="1.0"?><data><Row id="1"><Price>2.5</Price></Row></data>'
    assert take(feed, rows="Row", fields={"id": "::attr(id)", "price": "Price"}) == [{"id": 1, "price": 2.5}]


def test_read_rows_warns_of_an_empty_field_and_refuses_no_rows():
    with pytest.warns(scrapefit.DataWarning, match=r"\.price"):
        scrapefit.read_rows("<li><b class=price>1</b>", "li", {"price": ".prize"})
    with pytest.raises(scrapefit.PageError):
        scrapefit.read_rows("<li>1", "dd", {"a": "b"})
