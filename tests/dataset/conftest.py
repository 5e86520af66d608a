import pytest
from flats import TABLE

import scrapefit


@pytest.fixture
def crawl(tmp_path):
    def crawl(page=TABLE, expect=None, offline=False, **dataset):
        (tmp_path / "page.html").write_text(page, encoding="utf-8")
        job = {"url": str(tmp_path / "page.html"), "table": "table", "dataset": dataset, "expect": expect or {}}
        return scrapefit.crawl(job, tmp_path / "out", offline=offline)

    return crawl
