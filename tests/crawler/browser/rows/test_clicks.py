"""Random lists, clicked through with no browser. The result is every row once, or a failure that says what to write."""

import random
from itertools import count

import pytest

from scrapefit.crawler.browser.rows.clicks import Clicks
from scrapefit.crawler.browser.rows.seen_rows import SeenRows
from scrapefit.crawler.browser.snapshot import Snapshot
from scrapefit.crawler.errors import FetchError
from scrapefit.job.loading.validate import validated
from scrapefit.job.rules import Rules

RULES = validated(Rules, {"rows": "li", "fields": {"n": "::text"}})


class ClickedList:
    """Each page may be new, or be an earlier one with few rows changed or none."""

    def __init__(self, luck):
        self.luck, self.at, self.serial = luck, 0, count()
        self.grows = luck.random() < 0.3
        self.is_drawn_anew = luck.random() < 0.5
        self.pager = luck.choice(["page", "range", "highlight", None])
        self.end = luck.choice(["disabled", "disabled", "stays", *([] if self.grows else ["comes round"])])
        self.ticks = self.grows and luck.random() < 0.3
        size, names = luck.randint(1, 12), (f"r{number}x" for number in count())
        self.pages = [[next(names) for _ in range(size)]]
        for _ in range(luck.randint(1, 5)):
            page = list(luck.choice([self.pages[-1], luck.choice(self.pages)]))
            for position in luck.sample(range(size), min(size, luck.choice([0, 1, 1, 2, size]))):
                page[position] = next(names)
            self.pages.append(page)
        self.pages[-1] = self.pages[-1][: luck.choice([size, luck.randint(1, size)])]
        self.elements = [next(self.serial) for _ in range(6 * size)]

    def click(self):
        is_last = self.at == len(self.pages) - 1
        if is_last and self.end == "disabled":
            return False
        self.at = (0 if self.end == "comes round" else self.at) if is_last else self.at + 1
        if self.is_drawn_anew:
            self.elements = [next(self.serial) for _ in self.elements]
        return True

    def snapshot(self):
        rows = [row for page in self.pages[0 if self.grows else self.at : self.at + 1] for row in page]
        if self.ticks:
            rows[0] += f" {self.luck.randrange(100)}"
        html = "".join(
            f'<li data-scrapefit="e{element} 50 {20 * at + 10} 100 20">{row}</li><!--data-scrapefit e{element}-->'
            for at, (row, element) in enumerate(zip(rows, self.elements, strict=False))
        )
        first = self.at * len(self.pages[0])
        pagers = {
            "page": f"Sivu {self.at + 1} / {len(self.pages)}",
            "range": f"{first + 1}–{first + len(self.pages[self.at])}",
            "highlight": "".join(f'<a class="{n == self.at}">{n + 1}</a>' for n in range(len(self.pages))),
        }
        clock = f"12:00:{next(self.serial) % 60:02}"
        source = f"<p>{clock}</p><ul>{html}</ul><nav>{pagers.get(self.pager, '')}</nav><button>More</button>"
        return Snapshot(source, url="http://shop.example/", encoding="utf-8", rules=RULES)

    @property
    def hides_a_page(self):
        """With no number, repeats at the end look just like a pager that has stopped, and so do three in a row."""
        if self.grows or self.pager:
            return False
        repeats = "".join("r" if page in self.pages[:at] else "." for at, page in enumerate(self.pages))
        is_unchanged = self.pages[-1] == self.pages[-2] and not self.is_drawn_anew
        return "rrr" in repeats or (repeats.endswith("r") and (self.end != "disabled" or is_unchanged))


def clicked_through(page):
    seen = SeenRows(page.snapshot())
    clicks = Clicks(seen, "button")
    while page.click():
        if not clicks.has_effect(page.snapshot()) and not clicks.is_worth_another():
            clicks.finish(is_button_gone=page.at == len(page.pages) - 1 and page.end == "disabled")
            break
    else:
        clicks.finish(is_button_gone=True)
    return [text.partition(" ")[0] for text in seen.page().reading.rows().values("n")]


def trial(seed):
    page = ClickedList(random.Random(seed))
    if page.hides_a_page:
        return "hidden"
    try:
        rows = clicked_through(page)
    except FetchError as error:
        assert "write `next`" in error.cause
        assert (page.ticks and len(page.pages[0]) == 1) or not (page.pager or page.grows), vars(page)
        return "failed"
    assert rows == [row for each in page.pages for row in each], vars(page)
    return "right"


@pytest.mark.parametrize("first_seed", range(0, 400, 100))
def test_a_clicked_list_gives_every_row_once_or_fails_where_nothing_can_tell(first_seed):
    outcomes = [trial(seed) for seed in range(first_seed, first_seed + 100)]
    assert outcomes.count("right") > 75
