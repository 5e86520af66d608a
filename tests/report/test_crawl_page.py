import subprocess
import sys
from pathlib import Path

import scrapefit

TABLE = (
    "<table><tr><th>name<th>price<tr><td>&lt;i>Lamp<td>1.200,50 €<tr><td>Desk<td>80,00 €<tr><td>Rug<td>9,99 €</table>"
)


def texts(path, selector):
    return [match.text for match in scrapefit.select(Path(path).read_text(encoding="utf-8"), selector)]


def write_job():
    Path("shop.html").write_text(TABLE, encoding="utf-8")
    Path("shop.yaml").write_text("url: shop.html\ntable: table\n", encoding="utf-8")


def test_run_reports_on_a_job_with_no_model(cli):
    write_job()
    report = Path("out/shop/report.html")
    assert cli("crawl", "shop.yaml").exit_code == cli("run", "shop.yaml", "--limit", 1).exit_code == 0
    assert not report.exists()
    assert f"Report: {report}" in cli("run", "shop.yaml").stderr
    assert texts(report, ".verdict") == ["3 rows from 1 page."]
    assert "9,99 € to 1.200,50 €, median 80,00 €" in texts(report, ".columns span")
    assert texts(report, "#rows tbody th") == ["<i>Lamp", "Desk", "Rug"]


def test_pages_that_could_not_be_had_are_named(cli, site):
    site.pages["/1"] = TABLE
    job = f"url: [{site.url}/1, {site.url}/2]\ntable: table\nhttp: {{rate: 1000}}\nexpect: {{failed: 1}}\n"
    Path("shop.yaml").write_text(job, encoding="utf-8")
    run = cli("run", "shop.yaml")
    assert run.exit_code == 0, run.output
    assert texts("out/shop/report.html", ".verdict") == ["3 rows from 1 page. 1 page could not be had."]
    assert texts("out/shop/report.html", "#problems a") == [f"{site.url}/2"]


def test_it_needs_no_scikit_learn(cli):
    write_job()
    script = "import sys; sys.modules['sklearn'] = sys.modules['scipy'] = None; from scrapefit.cli import main; main()"
    subprocess.run([sys.executable, "-c", script, "run", "shop.yaml"], check=True, capture_output=True)
    assert Path("out/shop/report.html").exists()


def test_a_model_in_the_folder_keeps_its_report(cli, car_prices):
    write_job()
    car_prices.save("out/shop")
    assert "crawl.html" in cli("run", "shop.yaml").stderr
    assert texts("out/shop/report.html", "h1") == ["Predicting price"]
    assert texts("out/shop/crawl.html", "h1") == ["Crawl of shop"]
