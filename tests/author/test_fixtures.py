import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CARDS = "<div class=card><a href=/1>Lamp</a><b>£5</b></div><div class=card><a href=/2>Desk</a><b>£80</b></div>"
RULES = "http: {rate: unlimited}\nrows: .card\nfields: {name: a, link: 'a::attr(href)', price: b}\n"
FOLDER = Path("fixtures/shop")


def edit(path, old, new):
    Path(path).write_text(Path(path).read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


@pytest.fixture
def shop(cli, site):
    site.pages["/list"] = CARDS
    Path("shop.yaml").write_text(f"url: {site.url}/list\n{RULES}")
    assert cli("snapshot", "shop.yaml").exit_code == 0
    site.log.clear()
    return site


def test_differences_are_shown_by_page_row_and_field_until_accepted(cli, shop):
    assert (FOLDER / "list.html").read_bytes() == CARDS.encode()
    edit(FOLDER / "list.html", "£80", "£85")
    result = cli("test", "shop.yaml")
    assert result.exit_code == 1
    assert 'list.html: price\n    row 2: expected "£80", found "£85"' in result.stdout
    assert cli("test", "shop.yaml", "--update").exit_code == cli("test", "shop.yaml").exit_code == 0
    assert shop.log == []


def test_one_new_row_is_one_difference(cli, shop):
    (FOLDER / "list.html").write_bytes(f"<div class=card><a href=/3>Rug</a><b>£9</b></div>{CARDS}".encode())
    verdicts = json.loads(cli("test", "shop.yaml", "--json").stdout)[0]["verdicts"]
    assert [verdict["subject"] for verdict in verdicts if verdict["problems"]] == ["(rows)"]


def test_a_snapshot_keeps_what_was_added_by_hand(cli, shop):
    (FOLDER / "mine.html").write_bytes(CARDS.encode())
    (FOLDER / "checks.yaml").write_text("pages:\n  list.html:\n    - {selector: a, texts: [Lamp, Desk]}\n")
    assert cli("test", "shop.yaml").exit_code == 1
    cli("test", "shop.yaml", "--update")
    shop.pages["/list"] = CARDS.replace("Lamp", "Vase")
    cli("snapshot", "shop.yaml")
    cli("snapshot", "shop.yaml")
    assert sorted(path.name for path in FOLDER.glob("*.html")) == ["list.html", "list_2.html", "mine.html"]
    assert cli("test", "shop.yaml").exit_code == 0
    edit(FOLDER / "checks.yaml", "Desk", "Chair")
    assert "expected ['Lamp', 'Chair'], found ['Lamp', 'Desk']" in cli("test", "shop.yaml").stdout


def test_a_broken_site_does_not_replace_good_fixtures(cli, shop):
    shop.pages["/list"] = CARDS.replace("b>", "i>")
    assert "fields.price is empty in every row" in cli("snapshot", "shop.yaml").stderr
    assert (FOLDER / "list.html").read_bytes() == CARDS.encode()


def test_a_newer_format_is_refused(cli, shop):
    edit(FOLDER / "list.html.expected.yaml", "version: 1", "version: 2")
    assert "from a newer scrapefit" in cli("test", "shop.yaml").stderr


def test_secrets_reach_the_site_and_never_a_fixture(cli, site, monkeypatch):
    monkeypatch.setenv("TOKEN", "tok-123456789")
    monkeypatch.setenv("PIN", "q7z")
    site.pages["*"] = lambda asked: CARDS.replace("Lamp", asked.query["key"])
    request = "each: {year: [2024]}\nform: {pin: '${PIN}', year: '{year}'}\n"
    Path("shop.yaml").write_text(f"url: {site.url}/list?key=${{TOKEN}}\n{request}{RULES}")
    cli("snapshot", "shop.yaml")
    stored = "".join(path.name + path.read_text(encoding="utf-8") for path in FOLDER.iterdir())
    assert "${TOKEN}" in stored and "123456789" not in stored and "q7z" not in stored
    site.log.clear()
    assert cli("test", "shop.yaml", "--live").exit_code == 0
    assert (site.log[-1].query, site.log[-1].form) == ({"key": "tok-123456789"}, {"pin": "q7z", "year": "2024"})
    monkeypatch.delenv("TOKEN")
    assert cli("test", "shop.yaml").exit_code == 0


def test_the_plugin_passes_on_a_moved_checkout_and_fails_one_field(tmp_path):
    for name in ("configs", "fixtures"):
        shutil.copytree(Path(__file__).parents[2] / name, tmp_path / name)
    edit(tmp_path / "configs/flats.yaml", "price: .price", "price: h2")
    command = [sys.executable, "-m", "pytest", "--scrapefit", "configs/", "-q"]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "FAILED configs/flats.yaml::list-1.html[price]" in output
    assert "2 failed" in output and "2 skipped" in output


def test_the_plugin_imports_nothing_heavy_unasked():
    code = "import sys, scrapefit.pytest_plugin; print({'pandas', 'pydantic', 'turbohtml'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
