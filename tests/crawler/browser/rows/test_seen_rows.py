import json

import pytest
from loopback import Answer

import scrapefit

DISTINCT = [f"r{number}" for number in range(60)]
ALIKE = ["same"] * 60
RUNS = [f"r{number // 7 % 2}" for number in range(60)]

# Each draws the rows from `first` to `last`.
DRAWN_ANEW = "list.innerHTML = ''; for (let n = first; n < last; n++) place(add(), n)"
REUSED = """while (list.children.length < last - first) add();
while (list.children.length > last - first) list.lastChild.remove();
[...list.children].forEach((row, at) => place(row, first + at))"""
RING = """while (list.children.length < 10) add();
for (let n = Math.min(first, 50), end = n + 10; n < end; n++) place(list.children[n % 10], n)"""


def virtual_list(rows, draw, listen="box.onscroll = draw"):
    return f"""<div id=box style="height: 300px; overflow: auto">
    <ul id=list style="height: {len(rows) * 50}px; position: relative; margin: 0"></ul></div><script>
    const rows = {json.dumps(rows)}, add = () => list.appendChild(document.createElement('li'));
    function place(row, n) {{
      row.style = `position: absolute; width: 200px; height: 50px; top: ${{n * 50}}px`;
      row.textContent = rows[n];
    }}
    function draw() {{
      const first = Math.floor(box.scrollTop / 50), last = Math.min(first + 7, rows.length);
      {draw}
    }}
    draw(); {listen}</script>"""


FILLED_IN_ON_SIGHT = """<ul id=list></ul><script>
const watcher = new IntersectionObserver(seen => seen.filter(each => each.isIntersecting).forEach(({target}) => {
  target.textContent = 'r' + target.dataset.n;
  target.style.height = '130px';
}));
for (let n = 0; n < 60; n++) list.insertAdjacentHTML('beforeend', `<li data-n=${n} style="height: 90px">Loading`);
[...list.children].forEach(row => watcher.observe(row));</script>"""

SCROLLED = {
    "anew": (virtual_list(DISTINCT, DRAWN_ANEW), DISTINCT),
    "anew-alike": (virtual_list(ALIKE, DRAWN_ANEW), ALIKE),
    "reused": (virtual_list(DISTINCT, REUSED), DISTINCT),
    "reused-alike": (virtual_list(ALIKE, REUSED), ALIKE),
    "reused-runs": (virtual_list(RUNS, REUSED), RUNS),
    "ring": (virtual_list(DISTINCT, RING), DISTINCT),
    "ring-runs": (virtual_list(RUNS, RING), RUNS),
    "debounced": (virtual_list(DISTINCT, REUSED, "box.onscroll = () => setTimeout(draw, 120)"), DISTINCT),
    "polled": (virtual_list(DISTINCT, REUSED, "setInterval(draw, 100)"), DISTINCT),
    "filled-in": (FILLED_IN_ON_SIGHT, DISTINCT),
}


@pytest.fixture(scope="module")
def scrolled(crawl_each):
    return crawl_each({name: page for name, (page, _) in SCROLLED.items()}, render={"scroll": 5})


@pytest.mark.parametrize("name", SCROLLED)
def test_a_scrolled_list_gives_each_row_once(scrolled, name):
    assert scrolled[name] == SCROLLED[name][1]


SWAP = "list.innerHTML = pages[at].map(row => `<li>${row}`).join('')"
SWAP_IN_PLACE = f"at ? pages[at].forEach((row, n) => list.children[n].textContent = row) : {SWAP}"
APPEND = "list.insertAdjacentHTML('beforeend', pages[at].map(row => `<li>${row}`).join(''))"
REDRAW_ALL = "list.innerHTML = pages.slice(0, at + 1).flat().map(row => `<li>${row}`).join('')"
KEEP_FOUR = f"{APPEND}; while (list.children.length > 4) list.firstChild.remove()"
PAGES = [list("abc"), list("ccc"), list("ccd"), list("aef")]

NEARLY_EQUAL = [list("abcdefgh"), list("abcdefgx"), list("abcdefgx"), list("abcdefgh"), list("aycdefgh")]
HIDE_OTHERS = """if (!at) list.innerHTML = pages.map((page, n) =>
  page.map(row => `<li data-n=${n}>${row}`).join('')).join('');
[...list.children].forEach(row => row.hidden = row.dataset.n != at)"""


def pager(pages, draw, turn="at++; more.disabled = at == pages.length - 1"):
    return f"""<ul id=list></ul><b id=shown></b><button id=more>More</button><script>
    const pages = {json.dumps(pages)};
    let at = 0;
    function draw() {{ {draw}; shown.textContent = `Page ${{at + 1}}` }}
    more.onclick = () => {{ {turn}; draw() }};
    draw()</script>"""


CLICKED = {
    "swap": (pager(PAGES, SWAP), "abccccccdaef"),
    "in-place": (pager(PAGES, SWAP_IN_PLACE), "abccccccdaef"),
    "append": (pager(PAGES, APPEND), "abccccccdaef"),
    "redraw": (pager(PAGES, REDRAW_ALL), "abccccccdaef"),
    "capped": (pager(PAGES, KEEP_FOUR), "abccccccdaef"),
    "equal-pages": (pager([["a"], ["a"], ["b"]], SWAP), "aab"),
    "empty-end": (pager([list("ab"), list("cd"), []], SWAP), "abcd"),
    "round": (pager(PAGES, SWAP, "at = (at + 1) % pages.length"), "abccccccdaef"),
    "stays-at-end": (pager(PAGES, SWAP, "at = Math.min(at + 1, 3)"), "abccccccdaef"),
    "nearly-equal": (pager(NEARLY_EQUAL, SWAP), "".join(map("".join, NEARLY_EQUAL))),
    "nearly-equal-in-place": (pager(NEARLY_EQUAL, SWAP_IN_PLACE), "".join(map("".join, NEARLY_EQUAL))),
    "nearly-equal-round": (pager(NEARLY_EQUAL[:2], SWAP, "at = (at + 1) % 2"), "abcdefghabcdefgx"),
    "all-equal": (pager([list("abcd")] * 3, SWAP_IN_PLACE), "abcd" * 3),
    "hides-others": (pager(PAGES, HIDE_OTHERS), "abccccccdaef"),
    "slow": (pager(PAGES[:2], f"setTimeout(() => {SWAP}, at * 2000)"), "abcccc"),
}


@pytest.fixture(scope="module")
def clicked(crawl_each):
    return crawl_each({name: page for name, (page, _) in CLICKED.items()}, render={"click": "//button[.='More']"})


@pytest.mark.parametrize("name", CLICKED)
def test_a_clicked_list_gives_each_row_once(clicked, name):
    assert "".join(clicked[name]) == CLICKED[name][1]


def test_a_lookalike_that_no_number_confirms_fails_the_page_and_next_reads_it(site, crawl):
    site.pages["/"] = pager(NEARLY_EQUAL[:2], SWAP).replace("<b id=shown></b>", "<script>const shown = {}</script>")
    with pytest.raises(scrapefit.CrawlError, match=r"much the same.*write `next`"):
        crawl(render={"click": "#more"}, http={"retries": 0})
    assert "".join(crawl(render=True, next="#more")["n"]) == "abcdefghabcdefgx"


def test_a_swapped_table_keeps_its_header_and_sections(site, crawl):
    body = "`<tr><th colspan=2>part ${at}` + pages[at].map(row => `<tr><td>${row}<td>${at}`).join('')"
    page = pager([list("ab"), list("bc")], f"list.innerHTML = {body}")
    site.pages["/"] = page.replace("<ul id=list></ul>", "<table><thead><tr><th>n<th>at<tbody id=list></table>")
    frame = crawl(table="table", render={"click": "#more"})
    assert frame["n"].tolist() == list("abbc")
    assert frame["_section"].tolist() == ["part 0", "part 0", "part 1", "part 1"]


def test_rows_whose_values_would_change_if_kept_fail_the_page(site, crawl):
    site.pages["/"] = pager(PAGES, SWAP).replace("<ul id=list></ul>", "<div><ul id=list></ul></div>")
    with pytest.raises(scrapefit.CrawlError, match=r"cannot be kept.*write `next`"):
        crawl(render={"click": "#more"}, fields={"n": "::text", "page": "/html//b"})


@pytest.mark.parametrize("answer", [Answer(status=401), Answer("<h1>Just a moment</h1>")], ids=["401", "web page"])
def test_a_click_whose_data_is_refused_is_not_the_end(site, crawl, answer):
    draw = "fetch('/api?at=' + at).then(reply => reply.json()).then(() => " + SWAP + ")"
    site.pages = {"/": pager(PAGES, draw), "/api": lambda asked: answer if asked.query["at"] == "2" else "[]"}
    with pytest.raises(scrapefit.CrawlError, match=r"the page needs .*/api\?at=2"):
        crawl(render={"click": "#more"}, http={"retries": 0})
