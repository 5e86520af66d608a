"""axe-core, in Chromium, on the reports and the form."""

import subprocess
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

import scrapefit
from scrapefit.report.server import create_app

CONFIGS = Path(__file__).parents[2] / "configs"
VIOLATIONS = """async () => {
    document.querySelectorAll("details").forEach(details => details.open = true);
    const found = await axe.run({resultTypes: ["violations"]});
    return found.violations.map(({id, impact, nodes}) => `${impact} ${id}: ${nodes[0].html}`);
}"""


@pytest.fixture(scope="module")
def violations(chromium, tmp_path_factory):
    """A function from a page to what axe finds in it, on a desktop in light and on a phone in dark."""
    folder = tmp_path_factory.mktemp("axe")
    subprocess.run(["npm", "install", "--silent", "--no-save", "--prefix", folder, "axe-core@4"], check=True)
    axe = (folder / "node_modules/axe-core/axe.min.js").read_text(encoding="utf-8")

    def check(html):
        found = []
        for width, scheme in ((1200, "light"), (375, "dark")):
            with browser.new_context(viewport={"width": width, "height": 800}, color_scheme=scheme) as context:
                page = context.new_page()
                page.set_content(html)
                page.evaluate(axe)
                found += page.evaluate(VIOLATIONS)
        return found

    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        yield check


@pytest.fixture(scope="module")
def cars():
    rows = scrapefit.crawl(CONFIGS / "cars.yaml")[["Power", "Fuel", "Price"]]
    return rows.assign(link=pd.Series([f"https://cars.example/{row}" for row in range(len(rows))], rows.index))


def test_axe_finds_a_fault_where_there_is_one(violations):
    assert any("critical label" in violation for violation in violations("<input>"))


@pytest.mark.parametrize(
    "keys",
    [{"target": "Price", "algorithm": "linear"}, {"target": "Fuel", "algorithm": "linear"}, {"task": "clustering"}],
    ids=["regression", "classes", "clusters"],
)
def test_the_report_and_the_form(violations, cars, keys, tmp_path):
    result = scrapefit.train(cars, **keys)
    result.save(tmp_path)
    client = create_app(result.model).test_client()
    assert violations((tmp_path / "report.html").read_text(encoding="utf-8")) == []
    for query in ("Power=9000&Fuel=coal", "Power=much"):
        assert violations(client.get(f"/?{query}").text) == []


def test_the_report_of_a_crawl(violations, cli, cars):
    cars.to_csv("cars.csv", index=False)
    Path("cars.yaml").write_text("url: cars.csv\n", encoding="utf-8")
    cli("run", "cars.yaml")
    assert violations(Path("out/cars/report.html").read_text(encoding="utf-8")) == []
