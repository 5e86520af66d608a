import pytest
from loopback import Site

import scrapefit


@pytest.fixture(autouse=True)
def needs_a_browser(chromium):
    pytest.importorskip("playwright")


@pytest.fixture(scope="session")
def crawl_each(chromium):
    """Crawls `/NAME` for each name, with one browser for all. Gives each name's values of the column `n`."""
    pytest.importorskip("playwright")

    def crawl_each(pages, others=None, **keys):
        site = Site()
        site.pages = {f"/{name}": page for name, page in pages.items()} | (others or {})
        rules = {"rows": "li", "fields": {"n": "::text"}, "types": "text"}
        where = {"url": site.url + "/{case}", "each": {"case": list(pages)}}
        try:
            frame = scrapefit.crawl({**where, **rules, **keys, "http": {"rate": "unlimited", "concurrency": 4}})
        finally:
            site.close()
        return {name: frame.loc[frame["case"] == name, "n"].tolist() for name in pages}

    return crawl_each
