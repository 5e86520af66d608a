import io
import json
import re
import socket
import subprocess
import sys

import pandas as pd
import pytest
import requests

import scrapefit


def test_train_prints_tables_and_writes_a_folder(cli, homes, tmp_path):
    homes.to_csv("homes.csv", index=False)
    run = cli("train", "homes.csv", "--target", "가격", "--algorithm", "linear", "--drop", "층")
    assert run.exit_code == 0 and re.search(r"Score +Test +Baseline +Validation +Training", run.stdout)
    metrics = json.loads((tmp_path / "out/homes/metrics.json").read_text(encoding="utf-8"))
    assert metrics["features"] == ["면적", "자치구"] and f"{metrics['scores']['test']['r2']:.3f}" in run.stdout
    assert cli("train", "homes.csv").exit_code == 2


def test_a_job_is_trained_on_and_predicted_for(cli, homes, tmp_path):
    (tmp_path / "page.html").write_text(homes.drop(columns="_url").to_html(index=False), encoding="utf-8")
    job = "url: page.html\ntable: table\ndataset:\n  derive:\n    size: 면적 * 2\n"
    model = "model:\n  target: 가격\n  algorithm: linear\n  features: [size, 자치구]\n"
    (tmp_path / "homes.yaml").write_text(job + model, encoding="utf-8")
    assert "scrapefit run" in cli("train", "homes.yaml").stderr
    cli("crawl", "homes.yaml")
    assert json.loads(cli("train", "homes.yaml", "--json").stdout)["features"] == ["size", "자치구"]
    crawled = pd.read_csv(io.StringIO(cli("predict", "out/homes", "homes.yaml").stdout))
    assert crawled["predicted"].tolist() == pytest.approx(scrapefit.load("out/homes").predict(homes).tolist())
    overridden = json.loads(cli("predict", "out/homes", "homes.yaml", "--set", "면적=50", "--json").stdout)
    assert len({round(row["predicted"]) for row in overridden}) == homes["자치구"].nunique()


def test_predict_takes_a_file_or_values(cli, homes, folders):
    homes.to_csv("new.csv", index=False)
    result = scrapefit.load(folders["classification"])
    table = pd.read_csv(io.StringIO(cli("predict", folders["classification"], "new.csv").stdout))
    assert table["predicted"].tolist() == result.predict(homes).tolist()
    assert table["p(강남구)"].tolist() == pytest.approx(result.predict_proba(homes)["강남구"].tolist())
    run = cli("predict", folders["classification"], "--set", "면적=100 m²", "--set", "가격=20억", "--json")
    assert json.loads(run.stdout)[0]["predicted"] == "강남구" and "No value for '층'" in run.stderr


@pytest.mark.parametrize(
    ("value", "message"), [("층=high", "'high'"), ("면적x=1", "Did you mean '면적'"), ("층", "col=value")]
)
def test_a_value_that_does_not_fit_is_refused(cli, folders, value, message):
    run = cli("predict", folders["regression"], "--set", value)
    assert run.exit_code == 2 and message in run.stderr and not run.stdout


def test_a_category_never_seen_gets_a_note(cli, folders):
    run = cli("predict", folders["regression"], "--set", "자치구=강남")
    assert run.exit_code == 0 and "Did you mean '강남구'" in run.stderr


def test_serve_listens_on_loopback(folders):
    command = [
        sys.executable,
        "-c",
        "from scrapefit.cli import main; main()",
        "serve",
        folders["regression"],
        "--port=0",
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server, requests.Session() as session:
        try:
            session.trust_env = False
            address = re.search(r"http://127\.0\.0\.1:\d+/", server.stderr.readline())[0]
            assert session.post(f"{address}predict", json={"면적": 60}, timeout=30).json()["prediction"] > 0
        finally:
            server.terminate()


def test_serve_says_when_its_port_is_taken(cli, folders):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = cli("serve", folders["regression"], "--port", taken.getsockname()[1])
    assert run.exit_code == 1 and "--port 0" in run.stderr
