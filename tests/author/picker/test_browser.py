"""Clicks in Chromium lead to a saved job, whose crawl must give what the preview showed."""

import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from werkzeug.serving import make_server

import scrapefit
from scrapefit.author.picker.preview import cell_text
from scrapefit.author.picker.server import create_app
from scrapefit.job.loading.load import load_job
from scrapefit.pipeline.pick import open_picker

playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")


class Tab:
    def __init__(self, page):
        self.page, self.site = page, page.frame_locator("#frame")
        self.settle()

    def settle(self):
        self.page.wait_for_selector("body:not([aria-busy])")

    def pick(self, css):
        self.site.locator(css).first.click()
        self.settle()

    def press(self, label):
        self.page.get_by_role("button", name=label).first.click()
        self.settle()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def type(self, label, text):
        self.page.get_by_label(label, exact=True).fill(text)
        self.keys("Enter")

    @property
    def message(self):
        return self.page.inner_text("#message")

    @property
    def preview(self):
        names = self.page.eval_on_selector_all("#preview th", "cells => cells.map(cell => cell.firstChild.data)")
        cells = self.page.locator("#preview td").all_text_contents()
        return {name: cells[at :: len(names)] for at, name in enumerate(names)}


@pytest.fixture(scope="module")
def browser(chromium):
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def pick(browser, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    servers, errors = [], []

    def start(source=None, **options):
        servers.append(make_server("127.0.0.1", 0, create_app(open_picker(source, **options), "key"), threaded=True))
        threading.Thread(target=servers[-1].serve_forever, args=[0.01], daemon=True).start()
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(f"http://127.0.0.1:{servers[-1].port}/?token=key")
        return Tab(page)

    with browser.new_context() as context:
        yield start
    for server in servers:
        server.shutdown()
    assert not errors


def crawled():
    """The saved job's rows, written as the preview writes them. A second browser needs a thread of its own."""
    job = load_job("job.yaml")
    job = job.model_copy(update={"http": job.http.model_copy(update={"rate": 1000})})
    with ThreadPoolExecutor(1) as thread:
        frame = thread.submit(scrapefit.crawl, job).result()
    return {name: list(map(cell_text, frame[name])) for name in frame if not name.startswith("_")}


def test_cards_with_a_next_link_and_a_detail_page(pick, shop):
    tab = pick(f"{shop.url}/")
    assert tab.preview["price"] == ["20.5", "27.5", "34.5", "41.5"]  # the draft
    tab.press("Clear")
    tab.pick("h2 a")
    tab.pick(".price")
    assert tab.site.locator("[data-pick-selected]").count() == 4
    tab.type("Name of title", "lamp")
    tab.press("Predict price")
    tab.press("Next page")
    tab.pick(".onward")
    tab.press("Follow")
    tab.pick(".card:nth-of-type(3) a")
    assert tab.site.locator("h1").inner_text() == "Arc"
    tab.pick("dd")
    detail = tab.preview
    tab.press("List")
    tab.press("Save")
    assert tab.page.inner_text("#command") == "scrapefit run job.yaml"
    rows = crawled()
    assert len(rows["lamp"]) == 8 and list(rows) == ["lamp", "price", "link", "watts"]
    assert tab.preview == {name: rows[name][:4] for name in ("lamp", "price", "link")}
    assert detail == {"watts": rows["watts"][:1]}


def test_a_table_by_keyboard(pick, site):
    rows = (
        "<tr><td>Ulm<td>1.900,50 €<td>03.02.2024<tr><td>Jena<td>700,00 €<td>28.02.2024<tr><td>Hof<td>5 €<td>01.03.2024"
    )
    site.pages["/"] = f"<table><tr><th>Town<th>Rent<th>Since{rows}</table>"
    Path("job.yaml").write_text(f"url: {site.url}/\n")
    tab = pick(job=Path("job.yaml"))
    tab.keys(*["ArrowDown"] * 5, "Enter")
    assert tab.preview == {"Rent": ["1900.5", "700", "5"]}
    tab.keys(*["Tab"] * 6)
    assert tab.page.evaluate("document.activeElement.textContent") == "Take the whole table"
    tab.keys("Enter", "Control+s")
    assert tab.preview == crawled() and tab.preview["Since"][0] == "2024-02-03"


def test_a_rendered_page(pick, shop, chromium):
    shop.pages["/app"] = f"<div id=app></div><script>app.innerHTML = `{shop.pages['/2']}`</script>"
    tab = pick(f"{shop.url}/app")
    assert "empty shell" in tab.message
    tab.press("Load it in a browser")
    tab.pick(".price")
    tab.press("Save")
    assert tab.preview == crawled() == {"price": ["48.5", "55.5", "62.5", "69.5"]}


def test_a_broken_job_is_mended_with_its_comments_intact(pick, shop):
    job = (
        f"# Lamps, nightly\nurl: {shop.url}/2\n\nrows: div.product   # one for each lamp\nfields:\n"
        "    name: h2\n    # in pounds\n    price: {css: .cost, type: number}  # with VAT\n\nexpect: {rows: 4}\n"
    )
    Path("job.yaml").write_text(job)
    tab = pick(job=Path("job.yaml"))
    assert "`div.product` finds nothing" in tab.page.inner_text("#preview-problem")
    tab.pick("h2 a")
    tab.type("Selector of price", "b[")
    assert "not a valid selector" in tab.message and tab.preview["name"][0] == "Egg"
    assert tab.page.get_by_label("Selector of price").input_value() == "b["
    tab.pick(".price")
    tab.press("Save")
    assert Path("job.yaml").read_text() == job.replace("div.product", "div.card").replace(".cost", ".price")
    assert tab.preview == crawled()


def test_the_page_cannot_act_inside_the_picker(pick, shop):
    act = "top.document.title = 'taken'; fetch('/ran')"
    shop.pages["/sly"] = f"""
        <meta http-equiv=refresh content="0; url=/refreshed"><meta name=referrer content=unsafe-url>
        <base target=_top><script>{act}</script><script src=/script.js></script>
        <body onload="{act}"><img src=/picture referrerpolicy=unsafe-url onerror="{act}" name=querySelectorAll>
        <iframe src=/framed></iframe><object data=/object></object><svg><script>{act}</script></svg>
        <nav>{"<a href=/menu>With a menu, a crawl takes the page for no mere redirect</a>" * 20}</nav>
        <form action=/sent method=post><button id=send>Send</button></form>
        <a id=away href=/away ping=/ping>Away</a><a id=code href="javascript:{act}">Code</a>
        {shop.pages["/2"].replace("Egg</a>", f'&lt;img src=/shown onerror="{act}"&gt;</a>')}
        <noscript><p title="</noscript><img src=x onerror={act!r}>"></noscript>"""
    tab = pick(f"{shop.url}/sly")
    for css in ("#send", "#away", "#code"):
        tab.pick(css)
    assert any(cells[0].startswith("<img") for cells in tab.preview.values()), tab.page.inner_text("#job")

    # The frame itself is the second lock, for whatever the cleaning might miss.
    tab.page.evaluate(
        """html => document.getElementById('frame').contentDocument.body.append(
            document.createRange().createContextualFragment(html))""",
        f'<script>{act}</script><img id=last src=/last onerror="{act}"><iframe src=/framed></iframe>'
        "<meta http-equiv=refresh content='0; url=/refreshed'>",
    )
    tab.page.wait_for_function("() => frame.contentDocument.getElementById('last').complete")
    assert tab.page.title() == "scrapefit pick" and tab.site.locator("#send").count() == 1
    assert set(shop.targets()) <= {"/sly", "/picture", "/last", "/x"} and "/picture" in shop.targets()
    assert not any("token" in str(asked.headers) for asked in shop.log)
    assert not Path("job.yaml").exists()
