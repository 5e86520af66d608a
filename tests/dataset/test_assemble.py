import scrapefit


def test_parents_on_pages_posted_to_one_address_have_their_own_ids(site):
    site.pages["/search"] = lambda asked: f'<p><a href="/{asked.body.decode()[-1]}">go</a></p>'
    site.pages |= {f"/{word}": f"<ul><li><b>{word}1</b><li><b>{word}2</b></ul>" for word in "ab"}
    job = {
        "url": f"{site.url}/search",
        "form": {"q": "{word}"},
        "each": {"word": ["a", "b"]},
        "rows": "p",
        "fields": {"link": "a::attr(href)"},
        "follow": {"url": "{link}", "rows": "li", "fields": {"name": "b"}},
        "http": {"rate": "unlimited"},
    }
    assert [parent.partition("#")[2] for parent in scrapefit.crawl(job)["_parent"]] == ["row-1"] * 2 + ["row-2"] * 2
