import pytest
from loopback import Answer
from shop import Shop

import scrapefit

pytestmark = pytest.mark.filterwarnings("ignore::scrapefit.DataWarning")

CHANGED = {"refresh": "changed"}


@pytest.fixture
def shop(site, tmp_path):
    shop = Shop(site, tmp_path / "out")
    shop.sell(a=10, b=20, c=30)
    return shop


def fetched(shop, follow=CHANGED, **keys):
    shop.site.log.clear()
    shop.crawl(follow=follow, **keys)
    return sorted(target.removeprefix("/item/") for target in shop.site.targets() if target.startswith("/item/"))


def test_with_a_twentieth_of_the_rows_changed_a_run_makes_a_tenth_of_the_requests(shop):
    shop.sell(**{f"s{number}": number for number in range(200)})
    shop.crawl(follow=CHANGED)
    first = len(shop.site.log)
    for facts in list(shop.stock.values())[::20]:
        facts.update(price=999, seller="another")
    assert len(fetched(shop)) == 10
    assert (first, len(shop.site.log)) == (205, 15)
    assert len(shop.history(last_run=True)) == 20


def test_only_rows_that_are_new_changed_or_back_are_followed(shop):
    fetched(shop)
    shop.sell(a=10, b=21, d=40)
    assert fetched(shop) == ["b", "d"]
    assert fetched(shop) == []
    assert shop.crawl(follow=CHANGED, offline=True)["seller"].tolist() == [f"maker of {sku}" for sku in "abcd"]
    shop.sell(a=10, b=21, c=30, d=40)
    assert fetched(shop) == ["c"]
    assert fetched(shop, fresh=True) == fetched(shop, follow={}) == ["a", "b", "c", "d"]


@pytest.mark.parametrize("answer", [Answer(status=500), Answer(status=404), "<p>Nothing to see"])
def test_a_page_that_was_not_had_is_asked_for_again(shop, answer):
    fetched(shop)
    shop.stock["b"] = {"price": 21, "seller": "another"}
    shop.site.pages["/item/b"] = answer
    fetched(shop, expect={"failed": 0.5})
    del shop.site.pages["/item/b"]
    assert fetched(shop) == ["b"]
    assert shop.history(last_run=True) == [("b", "changed", "seller", "maker of b", "another")]


def test_a_preview_does_not_hide_a_change_from_the_next_run(shop):
    fetched(shop)
    shop.sell(a=11, b=20, c=30)
    shop.crawl(follow=CHANGED, limit=4)
    assert fetched(shop) == ["a"]


def test_a_page_that_rows_share_is_fetched_once_if_any_of_them_changed(shop):
    follow = {"url": shop.site.url + "/item/s0", **CHANGED}
    shop.sell(**{f"s{number}": number for number in range(120)})
    assert fetched(shop, follow) == ["s0"]
    assert fetched(shop, follow) == []
    shop.stock["s119"]["price"] = 1
    assert fetched(shop, follow) == ["s0"]


def test_each_level_has_its_own_refresh(shop):
    shop.site.pages["/about"] = "<h1>About us</h1>"
    follow = {"follow": {"url": shop.site.url + "/about", "fields": {"about": "h1"}, **CHANGED}}
    fetched(shop, follow)
    assert (fetched(shop, follow), "/about" in shop.site.targets()) == (["a", "b", "c"], False)
    shop.stock["a"]["seller"] = "another"
    assert (fetched(shop, follow | CHANGED), "/about" in shop.site.targets()) == (["a", "b", "c"], True)
    assert (fetched(shop, follow | CHANGED), "/about" in shop.site.targets()) == ([], False)


@pytest.mark.parametrize("keys", [{"follow": CHANGED, "dataset": {"track": []}}, CHANGED])
def test_it_needs_track_and_a_follow_block(shop, keys):
    with pytest.raises(scrapefit.JobError, match="refresh: "):
        shop.crawl(**keys)
