import pandas as pd
import pytest
from flats import TABLE

import scrapefit


@pytest.mark.parametrize(
    ("expect", "message"), [({"rows": 4}, "at least 4"), ({"filled": {"rooms": 0.9}}, "filled in 66.7%")]
)
def test_a_failed_run_keeps_the_last_good_dataset(crawl, tmp_path, expect, message):
    crawl()
    good = (tmp_path / "out/dataset.parquet").read_bytes()
    with pytest.raises(scrapefit.CrawlError, match=message):
        crawl(TABLE.replace("80", "81"), expect)
    assert (tmp_path / "out/dataset.parquet").read_bytes() == good
    assert pd.read_parquet(tmp_path / "out/dataset.partial.parquet")["floor area"][0] == 81


def test_shrinking_fails_again_and_again(crawl):
    crawl()
    for _ in range(2):
        with pytest.raises(scrapefit.CrawlError, match="down from 3"):
            crawl(TABLE.partition("<tr><td>b")[0])
