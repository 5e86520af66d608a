from hypothesis import given
from hypothesis import strategies as st

from scrapefit.crawler.browser.rows.overlap import Sighting, after_scroll, as_grown, resembles
from scrapefit.crawler.browser.snapshot import Box

# How a list finds the element for row `n` of a window that begins at `first`.
ELEMENTS = {
    "kept": lambda n, first, size: n,
    "drawn anew": lambda n, first, size: (first, n),
    "by position": lambda n, first, size: n - first,
    "in a ring": lambda n, first, size: n % size,
}
TEXTS = st.text("abcd", min_size=16, max_size=16)


def window(texts, first, size, element):
    rows = range(first, first + size)
    return [Sighting(str(element(n, first, size)), texts[n], Box(50, 20 * n, 100, 20)) for n in rows]


@given(TEXTS, st.integers(2, 8), st.sampled_from(list(ELEMENTS)), st.data())
def test_a_scrolled_window_is_paired_with_the_rows_that_it_still_shows(texts, size, kind, data):
    step = data.draw(st.integers(0, size - 1))
    before, after = (window(texts, first, size, ELEMENTS[kind]) for first in (0, step))
    assert after_scroll(before, after) == {n - step: n for n in range(step, size)}


@given(TEXTS, st.integers(1, 8), st.integers(1, 8), st.booleans())
def test_a_list_that_grows_keeps_its_rows(texts, size, added, is_drawn_anew):
    before = window(texts, 0, size, lambda n, *_: n)
    after = window(texts, 0, size + added, lambda n, *_: (n, "anew") if is_drawn_anew else n)
    assert as_grown(before, after) == {n: n for n in range(size)}


def test_rows_whose_figures_tick_are_the_same_rows():
    before = window([f"coin-{n} {100 + n}" for n in range(3)], 0, 3, ELEMENTS["kept"])
    after = window([f"coin-{n} {200 + n}" for n in range(5)], 0, 5, ELEMENTS["kept"])
    assert after_scroll(before, after[:3]) == as_grown(before, after) == {0: 0, 1: 1, 2: 2}


def test_placeholders_that_are_filled_in_and_grow_are_the_same_rows():
    before = window(["a", "b", *["Loading"] * 6], 0, 8, ELEMENTS["kept"])
    after = [row._replace(box=row.box._replace(y=2 * row.box.y)) for row in window("abcdefgh", 0, 8, ELEMENTS["kept"])]
    assert after_scroll(before, after) == {n: n for n in range(8)}


def test_links_that_are_numbered_anew_on_each_page_do_not_hide_its_turn():
    texts = [f"{n % 5 + 1} lamp-{n} javascript:select({n % 5})" for n in range(10)]
    before, after = (window(texts[first:], 0, 5, ELEMENTS["kept"]) for first in (0, 5))
    assert not resembles(before, after)


def test_a_row_that_is_pushed_down_is_the_same_row():
    (row,) = window("a", 0, 1, ELEMENTS["kept"])
    assert after_scroll([row], [row._replace(box=row.box._replace(y=300))]) == {0: 0}
