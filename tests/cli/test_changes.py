import json
from datetime import date, timedelta

import pytest
from shop import Shop


@pytest.fixture
def shop(site, tmp_path):
    shop = Shop(site, tmp_path / "out")
    for prices in ({"a": 10, "b": 20}, {"a": 12.5, "c": 30}):
        shop.sell(**prices)
        shop.crawl()
    return shop


def test_the_last_run_is_a_table(cli, shop):
    lines = [line.split() for line in cli("changes", shop.out).stdout.splitlines()]
    assert ["a", "changed", "price", "10", "12.5"] in lines
    assert ["b", "gone"] in lines
    assert ["a", "new"] not in lines


def test_a_run_without_changes_does_not_show_the_one_before(cli, shop):
    shop.crawl()
    assert cli("changes", shop.out).stdout.startswith("No changes in the run of")
    assert json.loads(cli("changes", shop.out, "--json").stdout) == []


def test_json_since_a_date(cli, shop):
    entries = json.loads(cli("changes", shop.out, "--json", "--since", date.today() - timedelta(1)).stdout)
    assert [entry["change"] for entry in entries] == ["new", "new", "changed", "gone", "new"]
    assert entries[3] == {
        "_at": entries[3]["_at"],
        "sku": "b",
        "change": "gone",
        "column": None,
        "before": None,
        "after": None,
    }
    assert json.loads(cli("changes", shop.out, "--json", "--since", entries[2]["_at"]).stdout) == entries[2:]
    assert "No changes since" in cli("changes", shop.out, "--since", date.today() + timedelta(2)).stdout


def test_a_long_table_is_cut_short_unless_all_is_asked_for(cli, shop, monkeypatch):
    monkeypatch.setattr("scrapefit.cli.changes._MOST_LINES", 1)
    assert "the last 1 of 3 lines" in cli("changes", shop.out).stdout
    assert "12.5" in cli("changes", shop.out, "--all").stdout


@pytest.mark.parametrize(
    ("arguments", "message"), [((), "no history in ."), (("--since", "3/4"), "such as 2025-03-01")]
)
def test_bad_arguments(cli, arguments, message):
    result = cli("changes", ".", *arguments)
    assert (result.exit_code, message in result.output) == (2, True)
