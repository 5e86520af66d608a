import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import responses
from loopback import Answer, items

import scrapefit
from scrapefit.job.loading.load import load_job

CONFIGS = Path(__file__).parents[2] / "configs"


def test_the_demo(cli):
    result = cli("demo", "--json")
    regression, classification = json.loads(result.stdout)
    assert regression["scores"]["test"]["r2"] > 0.75
    assert classification["scores"]["test"]["accuracy"] > 0.9
    penguins = pd.read_parquet("out/demo/dataset.parquet")
    assert (len(penguins), penguins["mass"].sum(), penguins["Sex"].count()) == (344, 1_437_000, 333)
    assert {"report.html", "metrics.json", "predictions.csv", "crawl.json"} <= {
        p.name for p in Path("out/demo").iterdir()
    }


@pytest.mark.parametrize(("name", "score"), [("cars", "r2"), ("flats", "r2"), ("league", "accuracy")])
def test_the_offline_examples_beat_their_baseline(name, score):
    scores = scrapefit.run(CONFIGS / f"{name}.yaml").metrics["scores"]
    assert scores["test"][score] > scores["baseline"][score]


def serve_csv(name, frame):
    url = load_job(CONFIGS / f"{name}.yaml").url[0]
    responses.get(f"https://{url.split('/')[2]}/robots.txt", status=404)
    responses.get(url, body=frame.to_csv(index=False, na_rep="NA"), content_type="text/csv")
    return url


@responses.activate
def test_the_boston_job_fits_one_straight_line():
    rooms = np.random.default_rng(0).uniform(4, 8, 60)
    value = 9 * rooms - 34 + np.random.default_rng(1).normal(0, 2, 60)
    serve_csv("boston", pd.DataFrame({"crim": 1 / rooms, "rm": rooms, "medv": value}))
    metrics = scrapefit.run(CONFIGS / "boston.yaml").metrics
    assert [metrics["coefficients"]["rm"], metrics["intercept"]] == pytest.approx(np.polyfit(rooms, value, 1))


@responses.activate
def test_the_air_quality_job_leaves_out_rows_without_a_target():
    frame = pd.DataFrame(
        np.random.default_rng(0).integers(1, 90, (80, 4)), columns=["Solar.R", "Wind", "Temp", "noise"]
    )
    frame["Ozone"] = (frame["Temp"] + frame.pop("noise") // 3).mask(frame.index % 4 == 0)
    url = serve_csv("airquality", frame)
    for result in (scrapefit.run(CONFIGS / "airquality.yaml"), scrapefit.train(url, "Ozone", algorithm="linear")):
        assert sum(result.metrics["rows"].values()) == 60
        assert result.metrics["scores"]["test"]["rmse"] < result.metrics["scores"]["baseline"]["rmse"]


def test_run_train_and_predict_from_the_command_line(cli):
    job = CONFIGS / "flats.yaml"
    metrics = json.loads(cli("run", job, "--json").stdout)
    assert metrics == json.loads(Path("out/flats/metrics.json").read_text(encoding="utf-8"))
    assert json.loads(cli("train", job, "--json").stdout) == metrics
    asked = cli("predict", "out/flats", "--set", "district=강남구", "--set", "area=84㎡", "--json")
    assert 1e9 < json.loads(asked.stdout)[0]["predicted"] < 1.5e9


def test_exit_codes_and_streams(cli, site):
    site.pages = {"/": items("1 kg"), "/down": Answer(status=500)}
    for path in ("", "down"):
        Path(f"job{path}.yaml").write_text(f"url: {site.url}/{path}\nrows: li\nhttp: {{rate: unlimited}}")
    Path("bad.yaml").write_text("url: x\ntabel: y")
    good, failed, bad = (cli("crawl", name) for name in ("job.yaml", "jobdown.yaml", "bad.yaml"))
    assert (good.exit_code, failed.exit_code, bad.exit_code) == (0, 1, 2)
    assert "integer (kg)" in good.stdout
    assert f"HTTP 500 Internal Server Error: {site.url}/down" in failed.stderr
    assert (bad.stdout, bad.stderr) == ("", "Error: bad.yaml:2: tabel: unknown key. Did you mean 'table'?\n")
    assert json.loads(cli("crawl", "job.yaml", "--json").stdout)["rows"] == 1
    assert isinstance(cli("crawl", "bad.yaml", "--debug").exception, scrapefit.JobError)


def test_scraped_text_cannot_command_the_terminal(cli):
    Path("page.html").write_text("<table><tr><th>\x1b[2J[red]name<tr><td>1</table>")
    Path("job.yaml").write_text("url: page.html\ntable: table")
    assert "\\x1b[2J[red]name" in cli("crawl", "job.yaml").stdout


def test_calls_work_from_threads_and_leave_nothing_on_disk(site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    site.pages["*"] = items(1, 2)
    job = {"url": site.url + "/{p}", "each": {"p": range(3)}, "rows": "li", "http": {"rate": "unlimited"}}
    with ThreadPoolExecutor(2) as threads:
        assert [len(frame) for frame in threads.map(scrapefit.crawl, [job, job])] == [6, 6]
    assert list(tmp_path.iterdir()) == []


def test_workers_need_no_main_guard(site, tmp_path):
    site.pages["*"] = items(1)
    job = {"url": site.url + "/{p}", "each": {"p": "1..9"}, "rows": "li", "http": {"rate": "unlimited"}}
    (tmp_path / "script.py").write_text(f"import scrapefit\nprint(len(scrapefit.crawl({job}, workers=2)))")
    ran = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True, check=True)
    assert (ran.stdout, ran.stderr) == ("9\n", "")
