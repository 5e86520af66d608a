import pytest
from flats import TABLE

import scrapefit


def test_append_keeps_earlier_runs_and_reading_again_adds_nothing(crawl):
    crawl(append=True)
    assert crawl(append=True)["_fetched_at"].value_counts().tolist() == [3, 3]
    assert len(crawl(append=True, offline=True)) == 6
    with pytest.raises(scrapefit.CrawlError, match="held numbers before"):
        crawl(TABLE.replace("<td>4", "<td>many"), append=True)
    assert len(crawl(append=True)) == 9
