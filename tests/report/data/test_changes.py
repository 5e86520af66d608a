"""The report of a tracked dataset, after two runs."""

from pathlib import Path

import pytest

import scrapefit
from scrapefit.report.data.changes import latest_changes
from scrapefit.report.server import create_app

JOB = "url: cars.html\ntable: table\ndataset: {track: link}\n"
MODEL = "model: {target: price, algorithm: linear, drop: [seller, title]}\n"


@pytest.fixture
def two_runs(cli, cars):
    """In the second, row 7, the bargain, is gone; row 3 is cheaper and has another seller; and row 149 is new."""

    def run(job):
        Path("cars.yaml").write_text(job, encoding="utf-8")
        first = cars.assign(seller="Kunde Alt")
        second = first.drop(7)
        second.loc[3, ["price", "seller"]] = ["9.999,50 €", "Kunde Neu"]
        for rows in (first.head(149), second):
            Path("cars.html").write_text(rows.to_html(index=False), encoding="utf-8")
            assert cli("run", "cars.yaml", "--out", "out").exit_code == 0
        return Path("out/report.html").read_text(encoding="utf-8")

    return run


def table(page, title):
    cells = [match.text for match in scrapefit.select(page, f"[aria-label='{title}'] tbody tr > *")]
    width = len(scrapefit.select(page, f"[aria-label='{title}'] thead th"))
    return [cells[start : start + width] for start in range(0, len(cells), width)]


def test_the_latest_changes_come_first_as_the_data_writes_them(two_runs, cars):
    page = two_runs(JOB)
    assert "1 changed, 1 gone, 1 new and 147 same" in page
    assert [row[1:] for row in table(page, "Runs that saw a change")] == [["1", "1", "0", "1"], ["0", "0", "0", "149"]]
    assert [row[:2] for row in table(page, "Latest changes")[:4]] == [
        ["Wagen Nummer 3", f"price: {cars['price'][3]} → 9.999,50 €"],
        ["Wagen Nummer 3", "seller: Kunde Alt → Kunde Neu"],
        ["Wagen Nummer 7", "gone"],
        ["Wagen Nummer 149", "new"],
    ]
    assert scrapefit.select(page, "#changes a")[0].attrs["href"] == cars["link"][3]


def test_a_model_hides_dropped_changes_and_offers_no_bargain_that_is_gone(two_runs, cars, cli):
    page = two_runs(JOB + MODEL)
    assert table(page, "Latest changes")[1][:2] == [cars["link"][3], "seller changed"]
    assert "Kunde" not in page and "Wagen" not in page
    bargains = [match.attrs["href"] for match in scrapefit.select(page, "#bargains a")]
    assert bargains[0] == cars["link"][3] and cars["link"][7] not in bargains
    assert cli("train", "cars.yaml", "--out", "out").exit_code == 0
    served = create_app(scrapefit.load("out").model, latest_changes(Path("out"))).test_client().get("/").text
    for other in (Path("out/report.html").read_text(encoding="utf-8"), served):
        assert table(other, "Latest changes") == table(page, "Latest changes")
