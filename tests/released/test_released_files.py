"""What users stored with release 0.1.0 opens whole. `write.py` says how the files were made."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
import yaml

import scrapefit

HERE = Path(__file__).parent
MODELS = json.loads((HERE / "models/expected.json").read_text(encoding="utf-8"))
FIRST_PRICES = [1100.5, 1200.5, 1300.5, 1400.5]
LATEST_PRICES = [1150.5, 1250.5, 1350.5, 1450.5]


@pytest.fixture
def run_folder(tmp_path):
    return shutil.copytree(HERE / "run", tmp_path / "run")


@pytest.fixture
def job():
    return yaml.safe_load((HERE / "lamps.yaml").read_text(encoding="utf-8"))


def test_the_archive_gives_its_pages_offline(job, run_folder):
    rows = scrapefit.crawl(job, run_folder, offline=True)
    assert rows["price"].tolist() == FIRST_PRICES + LATEST_PRICES
    assert rows["Farbe"].tolist() == ["grün"] * 8


def test_the_dataset_keeps_its_units(run_folder):
    result = scrapefit.train(run_folder / "dataset.parquet", "price", features=["Gewicht"], algorithm="linear", test=0)
    assert result.predict(pd.DataFrame({"Gewicht": ["2,5 kg"]})).tolist() == pytest.approx([1225.5])


def test_a_history_goes_on(job, run_folder, site):
    card = (
        '<div class="card"><a href="/lamp">Lampe</a><b class="price">1.500 €</b><i class="listed">01/03/2024</i></div>'
    )
    site.pages["/list"] = f'<html lang="de">{card}'
    site.pages["/lamp"] = '<html lang="de"><dl><dt>Gewicht<dd>2,0 kg<dt>Farbe<dd>rot</dl>'
    rows = scrapefit.crawl(job | {"url": f"{site.url}/list", "expect": {"shrink": 1}}, run_folder)
    assert rows["price"].tolist() == [*FIRST_PRICES, *LATEST_PRICES, 1500]
    assert rows["listed"].iloc[-1] == pd.Timestamp("2024-03-01")
    assert rows["_fetched_at"].nunique() == 3


def test_the_last_summary_still_guards_against_a_shrinking_dataset(job, run_folder):
    summary = json.loads((run_folder / "crawl.json").read_text(encoding="utf-8"))
    summary["last_good"]["rows"] = 100
    (run_folder / "crawl.json").write_text(json.dumps(summary), encoding="utf-8")
    with pytest.raises(scrapefit.CrawlError, match="down from 100"):
        scrapefit.crawl(job, run_folder, offline=True)


def test_the_fixtures_pass():
    report = scrapefit.check_job(HERE / "lamps.yaml")
    assert report.ok
    assert len({verdict.page for verdict in report.verdicts}) == 4


@pytest.mark.parametrize("name", MODELS["answers"])
def test_a_model_is_fitted_again_on_its_saved_rows(name):
    with pytest.warns(scrapefit.DataWarning, match="fitted again"):
        result = scrapefit.load(HERE / "models" / name)
    assert len(result.data) == 40
    # Only `auto` is free to learn better than it did.
    expected = pytest.approx(MODELS["answers"][name], rel=0.05 if name == "auto" else None)
    assert result.predict(pd.DataFrame(MODELS["rows"])).tolist() == expected
