import gzip
import json
import time

import pytest
from loopback import Answer, follow_job, items, links, redirect

import scrapefit


def test_each_crawls_the_product_in_order_whatever_the_timing(site, crawl):
    def page(asked):
        time.sleep(0.05 * (asked.query["y"] == "09"))
        return items(asked.target)

    site.pages["*"] = page
    frame = crawl("/{place}?y={y}", each={"place": ["a/b", "c d"], "y": "09..10"})
    assert frame["n"].tolist() == ["/a%2Fb?y=09", "/a%2Fb?y=10", "/c%20d?y=09", "/c%20d?y=10"]
    assert frame[["place", "y"]].iloc[1].tolist() == ["a/b", "10"]
    assert frame["_url"][0] == f"{site.url}/a%2Fb?y=09"


@pytest.mark.parametrize("past_the_end", [items(), items(3), Answer(status=404)], ids=["empty", "repeated", "absent"])
def test_an_open_range_ends_at_the_first_page_with_no_new_rows(site, crawl, past_the_end):
    site.pages = {"/1": items(1, 2), "/2": items(3), "*": past_the_end}
    assert crawl("/{p}", each={"p": "1.."})["n"].tolist() == [1, 2, 3]
    assert site.targets() == ["/1", "/2", "/3"]


def test_an_absent_page_of_a_range_is_listed_but_most_may_not_be(site, crawl):
    site.pages = {"/1": items(1), "/3": items(3)}
    with pytest.warns(scrapefit.DataWarning, match="/2 .HTTP 404"):
        assert len(crawl("/{p}", each={"p": "1..3"})) == 2
    with pytest.raises(scrapefit.CrawlError, match="3 of 5 pages were absent"):
        crawl("/{p}", each={"p": "1..5"})


def test_next_ends_on_a_repeated_url_or_page_or_at_max_pages(site, crawl):
    site.pages = {"/": items(1) + '<p><a href="b"></a>', "/b": items(2) + '<p><a href="/#top"></a>'}
    assert crawl(next="p")["n"].tolist() == [1, 2]
    site.pages = {"*": lambda asked: items(min(p := int(asked.query["p"]), 3)) + f'<a href="?p={p + 1}"></a>'}
    assert crawl("/?p=1", next="a")["n"].tolist() == [1, 2, 3]
    assert crawl("/?p=1", next="a::attr(href)", max_pages=2)["n"].tolist() == [1, 2]


@pytest.mark.parametrize("link", ["/gone", "javascript:page(2)"])
def test_a_next_chain_cut_short_fails_even_if_failures_are_tolerated(site, crawl, link):
    site.pages["/"] = items(1) + f'<a href="{link}"></a>'
    with pytest.raises(scrapefit.CrawlError, match="cut short"):
        crawl(next="a", expect={"failed": 0.9})


def test_a_next_rule_that_never_matches_is_pointed_out(site, crawl):
    site.pages["/"] = items(1)
    with pytest.warns(scrapefit.DataWarning, match="only first pages"):
        crawl(next="a.renamed")


@pytest.mark.parametrize(
    ("paging", "body"),
    [
        ("$.link", {}),
        ({"header": "link"}, {}),
        ({"param": "after", "from": "$.cursor"}, {}),
        ({"param": "after", "from": "$.cursor"}, {"json": {"query": "{ items {id} }"}}),
        ({"param": "after", "from": "$.cursor"}, {"form": {"after": 0}}),
    ],
)
def test_json_paging(site, crawl, paging, body):
    def page(asked):
        sent = json.loads(asked.body) if "json" in body else asked.form if body else asked.query
        assert sent.get("query") == body.get("json", {}).get("query")
        at = int(sent.get("after", 0)) + 1
        link = f"/api?after={at}" if at < 3 else None
        content = json.dumps({"items": [{"id": at}], "link": link, "cursor": link and at})
        return Answer(content, headers={"Link": f'</api>; rel="first", <{link}>; rel="next"'} if link else {})

    site.pages["/api"] = page
    assert crawl("/api", rows="$.items", fields={"id": "$.id"}, next=paging, **body)["id"].tolist() == [1, 2, 3]


def test_the_body_is_part_of_what_makes_a_page_distinct(site, crawl):
    site.pages["/"] = lambda asked: items(asked.body.decode())
    assert crawl(each={"y": "1..2"}, form={"year": "{y}"})["n"].tolist() == ["year=1", "year=2"]
    assert crawl(each={"y": "1..1"}, json={"year": "{y}"})["n"].tolist() == ['{"year": 1}']


def test_forms_and_queries_are_sent_in_the_sites_encoding(site, crawl):
    site.pages["/s"] = lambda asked: f"<meta charset=euc-kr>{items(asked.target + asked.body.decode())}".encode()
    frame = crawl("/s?q={q}", each={"q": "가"}, form={"f": "나"})
    assert frame["n"].tolist() == ["/s?q=%B0%A1f=%B3%AA"]


def test_a_stray_percent_does_not_spoil_the_other_escapes(site, crawl):
    site.pages["/"] = items(1)
    crawl("/?a=100%&b=%2F")
    assert site.targets() == ["/?a=100%25&b=%2F"]


def test_sitemaps(site, crawl):
    def sitemap(root, entry, *paths):
        entries = "".join(
            f"<{entry}><loc> {site.url}{path} </loc><i:x><i:loc>no</i:loc></i:x></{entry}>" for path in paths
        )
        return f'\n<?xml version="1.0"?><{root} xmlns="urn:map" xmlns:i="urn:i">{entries}</{root}>'

    site.pages = {
        "/index.xml": sitemap("sitemapindex", "sitemap", "/a.xml.gz", "/index.xml"),
        "/a.xml.gz": gzip.compress(sitemap("urlset", "url", "/item/2", "/about", "/item/1", "/item/2").encode()),
        "*": lambda asked: items(asked.path),
    }
    assert crawl(None, sitemap={"url": f"{site.url}/index.xml", "match": "/item/"})["n"].tolist() == [
        "/item/2",
        "/item/1",
    ]
    with pytest.raises(scrapefit.CrawlError, match="no sitemap"):
        crawl(None, sitemap=f"{site.url}/other")


def test_follow_is_a_left_join_that_fetches_each_page_once(site, crawl):
    site.pages = {
        "/": links("/a", "/gone", "/a#reviews", "/private", "https://elsewhere.invalid/", "/moved") + "<li>7",
        "/robots.txt": "User-agent: *\nDisallow: /private",
        "/a": "<h1>A</h1>",
        "/moved": redirect("/b"),
        "/b": "<h1>B</h1>",
    }
    with pytest.warns(scrapefit.DataWarning):
        frame = crawl(**follow_job())
    assert frame["title"].fillna("").tolist() == ["A", "", "A", "", "", "B", ""]
    errors = frame["_error"].fillna("").str[:12].tolist()
    assert errors == ["", "HTTP 404 Not", "", "barred by ro", "outside the ", "", "no link to f"]
    assert sorted(site.targets()) == ["/", "/a", "/b", "/gone", "/moved"]


def test_nested_follow_repeats_parents_for_their_children(site, crawl):
    site.pages = {
        "/": links("/a", "/b"),
        "/a": links("/x", "/y") + '<a rel=next href="/a2"></a>',
        "/a2": links("/z"),
        "/b": items(),
        "*": lambda asked: f"<dl><dt>path<dd>{asked.target}</dl>",
    }
    deepest = {"url": "{link}?of={parent}", "pairs": "dl"}
    job = follow_job(rows="li", fields={"link": "a::attr(href)"}, next="a[rel]", follow=deepest)
    job["fields"] = {"parent": "::text", "link": "a::attr(href)"}
    with pytest.warns(scrapefit.DataWarning, match="gave no rows"):
        frame = crawl(**job)
    assert list(frame) == ["parent", "link", "link_2", "path", "_url", "_parent"]
    assert frame["path"].fillna("").tolist() == ["/x?of=1", "/y?of=1", "/z?of=1", ""]
    assert frame["_parent"].tolist() == [f"{site.url}/#row-{row}" for row in (1, 1, 1, 2)]
    assert frame["_url"].str.removeprefix(site.url).tolist() == ["/a", "/a", "/a2", "/"]


def test_follow_with_a_range_of_its_own(site, crawl):
    site.pages = {"/": links("/a", "/b"), "/a?p=1": items("x"), "/a?p=2": items("y"), "/b?p=1": items("z")}
    frame = crawl(**follow_job(url="{link}?p={p}", each={"p": "1.."}, rows="li"))
    assert frame[["n", "text", "p"]].to_numpy().tolist() == [[1, "x", 1], [1, "y", 2], [2, "z", 1]]


def test_types_are_decided_over_all_pages(site, crawl):
    site.pages = {"/1": items("1.234"), "/2": items("2,5")}
    assert crawl("/{p}", each={"p": "1..2"})["n"].tolist() == [1234, 2.5]


def test_a_renamed_class_fails_and_is_explained(site, crawl):
    site.pages["/"] = items("<b class=price-now>1</b>")
    with pytest.raises(scrapefit.CrawlError, match=r"fields\.p is empty in every row.*\.price-now"):
        crawl(fields={"p": ".price"})
    with pytest.raises(scrapefit.CrawlError, match="gave no rows"):
        crawl(rows="div.card")


def test_saved_pages_in_natural_order_lead_only_to_their_own_folder(tmp_path, crawl):
    (folder := tmp_path / "saved").mkdir()
    (tmp_path / "private.html").write_text("<h1>private</h1>")
    (folder / "detail.html").write_text("<h1>fine</h1>")
    (folder / "p10.html").write_text(links("../private.html"))
    (folder / "p9.html").write_text(links("detail.html"))
    with pytest.warns(scrapefit.DataWarning, match="may not lead"):
        assert crawl([str(folder / "p*.html")], **follow_job())["title"].fillna("").tolist() == ["fine", ""]
    with pytest.raises(scrapefit.JobError, match="no file matches"):
        crawl([str(folder / "q*.html")])


def test_a_web_page_never_leads_to_a_file(tmp_path, site, crawl):
    (private := tmp_path / "private.html").write_text("<h1>private</h1>")
    site.pages = {"/": links(private.as_uri(), "/a", "/r"), "/a": "<h1>A</h1>", "/r": redirect(private.as_uri())}
    with pytest.warns(scrapefit.DataWarning):
        frame = crawl(**follow_job(), expect={"failed": 0.5})
    assert frame["title"].fillna("").tolist() == ["", "A", ""]


def test_a_limit_previews_every_level_and_leaves_the_dataset(site, crawl, tmp_path):
    site.pages = {"/list": lambda asked: links(f"/{asked.query['p']}"), "*": "<h1>T</h1>"}
    frame = crawl("/list?p={p}", each={"p": "1..50"}, **follow_job(), out=tmp_path, options={"limit": 4})
    assert (frame["title"].tolist(), len(site.targets())) == (["T", "T"], 4)
    assert {path.name for path in tmp_path.glob("dataset*")} == {"dataset.preview.csv", "dataset.preview.parquet"}


def test_next_passes_over_the_link_back(site, crawl):
    site.pages = {
        f"/{p}": items(p) + f'<a href="/{max(p - 1, 1)}"></a><a href="/{min(p + 1, 3)}"></a>' for p in (1, 2, 3)
    }
    assert crawl("/1", next="a")["n"].tolist() == [1, 2, 3]


def test_a_cursor_that_the_site_ignores_fails_the_run(site, crawl):
    site.pages["/"] = '{"items": [1, 2], "cursor": "x"}'
    with pytest.raises(scrapefit.CrawlError, match="ignores the parameter 'misspelt'"):
        crawl(rows="$.items", fields={"n": "$"}, next={"param": "misspelt", "from": "$.cursor"})


@pytest.mark.parametrize("nothing", ['""', "{}", "null"])
def test_an_apis_empty_last_page_is_no_row(site, crawl, nothing):
    site.pages = {"/1": '{"items": [{"n": 1}]}', "*": f'{{"items": {nothing}}}'}
    assert len(crawl("/{p}", each={"p": "1.."}, rows="$.items", fields={"n": "$.n"})) == 1


def test_the_listing_is_never_joined_as_a_detail_page(site, crawl):
    site.pages = {"/": "<h1>List</h1>" + links("#", "/sold", "/a"), "/sold": redirect("/"), "/a": "<h1>A</h1>"}
    with pytest.warns(scrapefit.DataWarning, match="back to the listing"):
        frame = crawl(**follow_job())
    assert (frame["title"].count(), frame["_error"].count()) == (1, 2)


def test_each_block_is_typed_in_its_own_language(site, crawl):
    site.pages = {"/": '<html lang=en><li><a href="/a">1,234</a>', "/a": "<html lang=de><h1>1.234</h1>"}
    assert crawl(**follow_job())[["n", "title"]].iloc[0].tolist() == [1234, 1234]
    site.pages = {f"/{lang}": f"<html lang={lang}><li>03/04/2024" for lang in ("en-US", "en-GB")}
    with pytest.warns(scrapefit.DataWarning, match="day or the month"):
        assert crawl("/{lang}", each={"lang": ["en-US", "en-GB"]})["n"].dtype == "str"


def test_a_header_that_one_page_cannot_prove_is_known_from_the_others(site, crawl):
    site.pages = {
        f"/{p}": f"<table><tr><td>name<td>price<tr><td>x<td>{price}</table>" for p, price in enumerate([5, "call"])
    }
    frame = crawl("/{p}", each={"p": "0..1"}, table="table")
    assert frame[["name", "price"]].to_numpy().tolist() == [["x", "5"], ["x", "call"]]
