"""The report and the form, as a reader meets them in Chromium."""

import threading

import numpy as np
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
def form(phone):
    servers = []

    def visit(result):
        servers.append(make_server("127.0.0.1", 0, create_app(result.model), threaded=True))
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


def read(result, column, *texts):
    """What shown figures are worth in a column of the result's data."""
    return result.model.dataset.schema.apply(pd.DataFrame({column: texts}), strict=True)[column].tolist()


def interval(page, result):
    low, high = page.inner_text("#answer > span >> nth=0").removeprefix("90% interval: ").split(" to ")
    return read(result, result.metrics["target"], low, high)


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


def test_the_form_predicts_a_number(form, folders):
    result, row = scrapefit.load(folders["regression"]), pd.DataFrame([{"면적": 84, "층": 3, "자치구": "강남구"}])
    page = form(result)
    page.get_by_label("자치구", exact=True).select_option("강남구")
    submit(page, {"면적": "84m2", "층": "3"})
    shown = page.inner_text("#answer strong")
    assert "억" in shown and read(result, "가격", shown) == pytest.approx(result.predict(row).tolist(), rel=1e-3)
    assert interval(page, result) == pytest.approx(result.predict_interval(row).iloc[0].tolist(), rel=1e-3)
    playwright.expect(page.locator("#answer")).to_be_in_viewport(ratio=1)


def test_the_form_predicts_a_class(form, folders):
    result, values = scrapefit.load(folders["classification"]), {"면적": "100", "가격": "16억 5,000만"}
    page, row = form(result), pd.DataFrame([values | {"층": None}])
    submit(page, values)
    assert page.inner_text("#answer strong") == result.predict(row)[0]
    shares = [int(text.strip("<>%")) / 100 for text in page.locator("#answer .value").all_inner_texts()]
    shown = dict(zip(page.locator("#answer dt").all_inner_texts(), shares, strict=True))
    assert shown == pytest.approx(result.predict_proba(row).iloc[0].to_dict(), abs=0.01)
    assert "층" in page.inner_text("#answer") and page.locator("#why dt").count() == 3


def test_the_form_predicts_a_cluster(form, folders, homes):
    result = scrapefit.load(folders["clustering"])
    page = form(result)
    for row, cluster in result.predict(homes).drop_duplicates().head(3).items():
        page.get_by_label("자치구", exact=True).select_option(homes["자치구"][row])
        submit(page, {name: str(homes[name][row]) for name in ("면적", "층", "가격")})
        assert page.inner_text("#answer strong") == f"Cluster {cluster}"
        assert "elsewhere" in page.inner_text("#answer")


def test_a_category_that_the_data_lacks_is_named_and_widens_the_range(form, folders):
    result = scrapefit.load(folders["regression"])
    page = form(result)
    submit(page, {"면적": "84", "층": "3", "Another 자치구": "강남"})
    assert "'강남' was never seen" in page.inner_text("#answer") and "mean '강남구'" in page.inner_text("#answer")
    unseen = np.ptp(interval(page, result))
    page.get_by_label("자치구", exact=True).select_option("노원구")
    assert page.get_by_label("Another 자치구").is_hidden()
    submit(page, {})
    assert page.locator(".warning").count() == 0 and np.ptp(interval(page, result)) < unseen / 1.25


def test_a_choice_with_a_line_break_predicts_as_its_category(form, cars):
    rows = cars.assign(fuel=cars["fuel"].replace({"Diesel": "Bio\nDiesel", "Benzin": "Super  Benzin"}))
    result = scrapefit.train(rows, "price", features=["power", "fuel"], algorithm="linear")
    page = form(result)
    for position, fuel in enumerate(sorted(set(result.data["fuel"])), 1):
        page.get_by_label("fuel", exact=True).select_option(index=position)
        submit(page, {"power": "100,5"})
        expected = result.predict(pd.DataFrame([{"power": 100.5, "fuel": fuel}])).tolist()
        assert read(result, "price", page.inner_text("#answer strong")) == pytest.approx(expected, rel=1e-3)
        assert page.locator("select").evaluate("select => select.selectedIndex") == position


def test_a_long_form_is_folded_and_shows_its_fault(form):
    random = np.random.default_rng(0)
    rows = pd.DataFrame(random.normal(size=(200, 40)), columns=[f"x{number}" for number in range(40)])
    page = form(scrapefit.train(rows.assign(y=3 * rows["x31"] + random.normal(size=200)), "y", algorithm="linear"))
    assert page.locator("label").first.inner_text() == "x31" and page.locator("input:visible").count() == 8
    page.get_by_text("32 more fields").click()
    name = page.locator("label").nth(30).inner_text()
    submit(page, {"x31": "1", name: "much"})
    playwright.expect(page.get_by_label(name, exact=True)).to_be_focused()
    playwright.expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)
    assert "'much'" in page.get_by_role("alert").inner_text() and page.locator("#answer").count() == 0
    assert page.get_by_label("x31", exact=True).input_value() == "1"


def test_long_names_wrap(form, cars):
    long = "Kraftfahrzeughaftpflichtversicherungsbeitragsberechnungsgrundlage"
    rows = cars.assign(fuel=long + cars["fuel"]).add_prefix(long)
    page = form(scrapefit.train(rows, f"{long}fuel", features=[f"{long}power", f"{long}price"], algorithm="linear"))
    submit(page, {f"{long}power": "100"})
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    for name in ("Confusion matrix", "Coefficients", "Scores"):
        assert page.get_by_role("group", name=name).evaluate("box => box.scrollWidth <= box.clientWidth"), name
