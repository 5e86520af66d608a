import pytest

import scrapefit


@pytest.fixture
def crawl(site):
    """Crawls `site` at full speed. By default each `li` of its front page is a row."""

    def crawl(url="/", *, http=None, out=None, options=None, **keys):
        rules = {} if "table" in keys else {"rows": "li", "fields": {"n": "::text"}}
        where = {} if url is None else {"url": site.url + url if isinstance(url, str) else url}
        job = {**where, **rules, **keys, "http": {"rate": "unlimited", **(http or {})}}
        return scrapefit.crawl(job, out, **(options or {}))

    return crawl
