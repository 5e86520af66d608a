import pytest

import scrapefit


@pytest.mark.parametrize(
    ("page", "selector", "reason"),
    [
        ("<p class=card><b>x", "p.card i", "`p.card` matches 1 element"),
        ("<p class=card>x", "p.card[data-id]", "`p.card` matches 1 element, but none with `[data-id]`"),
        ("<p class=prices>x", ".price", "the nearest is `.prices`"),
        ("<p id=price>x", ".price", "did you mean `#price`"),
        ("<table><tr><td>x", "table > tr", "write `table > tbody > tr`"),
        ("<p>x<!-- <b>y</b> -->", "b", "inside an HTML comment"),
        ('<p>x<script id=data>window.A = {"price": 1}</script>', ".price", "json_in: 'script#data'"),
        ("<div id=app></div><script src=a.js></script>", "h1", "--render"),
        ('{"items": [{"a": 1}]}', "$.items.a", "`$.items[*]` gives each"),
    ],
)
def test_a_miss_is_explained(page, selector, reason):
    assert reason in " ".join(scrapefit.try_selector(page, selector).reasons)
