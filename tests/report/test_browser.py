"""The report and the form, as a reader meets them in Chromium."""

import threading

import pandas as pd
import pytest
from werkzeug.serving import make_server

import scrapefit
from scrapefit.report.server import create_app

playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")

HEADINGS = {
    "regression": ["Actual against predicted", "Residuals", "Loss by epoch", "Correlations with 가격", "가격 by 면적"],
    "classification": ["Confusion matrix", "ROC curve", "By class", "Coefficients"],
    "clustering": ["Clusters", "Typical values"],
}


@pytest.fixture(scope="module")
def browser(chromium):
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def phone(browser):
    with browser.new_context(viewport={"width": 375, "height": 700}) as context:
        yield context.new_page()


@pytest.fixture
def form(phone, folders):
    servers = []

    def visit(task):
        servers.append(make_server("127.0.0.1", 0, create_app(scrapefit.load(folders[task]).model), threaded=True))
        threading.Thread(target=servers[-1].serve_forever, args=[0.01], daemon=True).start()
        phone.goto(f"http://127.0.0.1:{servers[-1].port}/")
        return phone

    yield visit
    for server in servers:
        server.shutdown()


def submit(page, values):
    for name, value in values.items():
        page.get_by_label(name, exact=True).fill(value)
    with page.expect_navigation():
        page.get_by_role("button", name="Predict").click()


@pytest.mark.parametrize("task", HEADINGS)
def test_the_report_is_one_file_that_fits_a_phone(phone, folders, task):
    address, requested = (folders[task] / "report.html").as_uri(), []
    phone.on("request", lambda request: requested.append(request.url))
    phone.goto(address)
    assert requested == [address]
    assert phone.evaluate("document.documentElement.scrollWidth") == 375
    assert phone.locator(".verdict").bounding_box()["y"] < 100
    headings = phone.locator("h2, h3").all_inner_texts()
    assert headings[0] == "Findings"
    assert {"Scores", "Leaderboard", "Feature importance", "Sources", *HEADINGS[task]} <= set(headings)
    assert phone.locator(".chart circle").count() >= 84
    text = phone.inner_text("body")
    assert "강남구" in text and "land.example" in text
    assert "<img src=x" in text and phone.locator("img").count() == 0


def test_the_form_predicts_a_number_and_marks_it_on_the_chart(form, folders):
    page = form("regression")
    page.get_by_label("자치구").select_option("강남구")
    submit(page, {"면적": "60 m²", "층": "3"})
    result, row = scrapefit.load(folders["regression"]), pd.DataFrame([{"면적": 60, "층": 3, "자치구": "강남구"}])
    low, high = result.predict_interval(row).iloc[0]
    assert page.inner_text("#answer strong") == f"{result.predict(row)[0]:,.0f}"
    assert f"90% interval: {low:,.0f} to {high:,.0f}" in page.inner_text("#answer")
    tick = page.locator("#predict svg text", has_text="60").first
    assert page.get_attribute("#predict .mark circle", "cx") == tick.get_attribute("x")


def test_a_word_in_a_number_field_gets_a_message_beside_it(form):
    page = form("regression")
    submit(page, {"면적": "넓음", "층": "3"})
    assert (
        "'넓음'" in page.locator(".field", has=page.get_by_label("면적", exact=True)).get_by_role("alert").inner_text()
    )
    assert page.get_by_role("alert").count() == 1 and page.locator("#answer").count() == 0
    assert page.get_by_label("층", exact=True).input_value() == "3"


@pytest.mark.parametrize(("task", "shares"), [("classification", 3), ("clustering", 0)])
def test_the_form_predicts_a_group(form, task, shares):
    page = form(task)
    submit(page, {"면적": "100", "가격": "205,000"})
    assert page.locator("#answer dt").count() == shares and page.locator("#predict .mark circle").is_visible()
    assert "Left blank, so taken as unknown: 층" in page.inner_text("#answer")
    if shares:
        assert page.inner_text("#answer strong") == "강남구"
