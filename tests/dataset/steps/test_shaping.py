import pytest

import scrapefit


def test_rename_derive_and_drop(crawl):
    frame = crawl(rename={"rooms": "n"}, derive={"size": "`floor area` / n", "more": "-size + 2 ** 2"}, drop=["day"])
    assert list(frame) == ["name", "floor area", "n", "class", "size", "more", "_url"]
    assert frame["more"].fillna(0).tolist() == [-16, 0, 0]


@pytest.mark.parametrize(
    ("dataset", "message"),
    [
        ({"where": "room > 1"}, "Did you mean 'rooms'"),
        ({"derive": {"x": "name * 999999999999"}}, "not a number"),
        ({"rename": {"name": "rooms"}}, "two columns"),
        ({"unique": "nam"}, "Did you mean 'name'"),
    ],
)
def test_a_step_that_does_not_fit_the_columns_fails(crawl, dataset, message):
    with pytest.raises(scrapefit.CrawlError, match=message):
        crawl(**dataset)


def test_unique_keeps_the_first_and_says_so(crawl):
    with pytest.warns(scrapefit.DataWarning, match="left out 1 of 3"):
        assert crawl(unique="name")["floor area"].tolist() == [80, 30]


def test_each_step_logs_what_it_did(crawl, caplog):
    with caplog.at_level("INFO", "scrapefit.dataset.steps"):
        crawl(where="rooms > 0")
    assert "where rooms > 0: 3 rows of 6 columns became 1 of 6" in caplog.messages
