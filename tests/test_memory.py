import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import scrapefit
from scrapefit import memory


@pytest.fixture
def job(cli, monkeypatch):
    """With no memory free."""
    monkeypatch.setattr(memory, "_ALWAYS_FREE", 0)
    monkeypatch.setattr(memory, "free_bytes", lambda: 0)
    Path("rows.csv").write_text("id,size\n" + "".join(f"{row},{row % 7}\n" for row in range(60)))

    def save(**keys):
        Path("job.yaml").write_text(json.dumps({"url": "rows.csv", **keys}))
        return "job.yaml"

    return save


@pytest.mark.parametrize(
    ("keys", "step", "kept_in"),
    [
        ({"dataset": {"sql": "FROM dataset"}}, "dataset.sql", "dataset.partial"),
        ({"dataset": {"track": "id"}}, "dataset.track", "dataset.partial"),
        ({"join": {"url": "rows.csv", "on": "id"}}, "join", "dataset.partial"),
        ({"model": {"target": "size"}}, "Training", "dataset"),
    ],
)
def test_a_step_that_needs_every_row_says_so_and_keeps_them(job, cli, keys, step, kept_in):
    result = cli("run", job(**keys), "--out", "out")
    assert result.exit_code == 1
    assert f"Error: {step} needs all" in result.stderr
    assert len(pd.read_parquet(f"out/{kept_in}.parquet")) == 60


def test_the_other_steps_the_files_and_the_report_need_none(job, cli, monkeypatch):
    monkeypatch.setattr("scrapefit.pipeline.crawl.report._MOST_BYTES", 1000)
    steps = {"derive": {"twice": "size * 2"}, "where": "id > 9", "unique": "id", "append": True}
    for _ in range(2):
        assert cli("run", job(dataset=steps | {"formats": ["csv", "jsonl", "sqlite"]}), "--out", "out").exit_code == 0
    assert len(pd.read_csv("out/dataset.csv")) == 50
    assert "of the 50 rows" in Path("out/report.html").read_text(encoding="utf-8")


def test_the_library_writes_the_files_before_it_refuses_the_frame(job):
    with pytest.raises(scrapefit.DataError, match="The DataFrame needs all 60 rows"):
        scrapefit.crawl(job(), "out")
    assert len(pd.read_parquet("out/dataset.parquet")) == 60


def test_a_containers_limit_counts(tmp_path, monkeypatch):
    limit = tmp_path / "memory.max"
    monkeypatch.setattr(memory, "_CONTAINER_LIMITS", [limit])
    limit.write_text("max\n")
    assert memory.free_bytes() > 0
    limit.write_text("1000\n")
    assert memory.free_bytes() == 0


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces it")
def test_a_limit_on_the_address_space_counts():
    limit = "import resource; resource.setrlimit(resource.RLIMIT_AS, (300_000_000,) * 2)"
    free = subprocess.check_output(
        [sys.executable, "-c", f"import scrapefit.memory as m; {limit}; print(m.free_bytes())"]
    )
    assert 0 < int(free) < 300_000_000
