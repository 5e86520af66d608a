import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import scrapefit
from scrapefit.pipeline.folder import updating

JOB = {"url": "rows.csv", "dataset": {"append": True}, "model": {"target": "y", "algorithm": "linear"}}

# After one run has loaded the libraries, a fork of this process runs the job into a fresh copy of `old`, and dies
# without any cleaning up just before its first operation on a file there; the next fork, before its second; and so on.
KILLER = """
import itertools, json, os, shutil, sys, scrapefit

job, has_links = json.loads(sys.argv[1]), sys.argv[2] == "True"
scrapefit.run(job, shutil.copytree("old", "new"))
for last in itertools.count():
    folder = shutil.copytree("old", f"killed-{last}")
    if not os.fork():
        operations = itertools.count()

        def watch(event, arguments):
            if event == "os.symlink" and not has_links:
                raise PermissionError(1, "Operation not permitted")
            changes = event in ("os.rename", "os.remove", "os.rmdir", "os.mkdir", "os.link", "os.symlink")
            opens = event in ("open", "sqlite3.connect") and folder in str(arguments[0])
            if (changes or opens) and next(operations) == last:
                os._exit(9)

        sys.addaudithook(watch)
        scrapefit.run(job, folder)
        os._exit(0)
    status = os.waitstatus_to_exitcode(os.wait()[1])
    if status != 9:
        sys.exit(status)
"""


def sample(count):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"a": rng.normal(size=count), "b": rng.normal(size=count)})
    return frame.assign(y=frame["a"] + rng.normal(size=count))


def linear(target="y"):
    return scrapefit.train(sample(40), target, algorithm="linear")


def files(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("[!.]*") if "archive" not in path.name}


@pytest.fixture(autouse=True)
def old(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sample(30).to_csv("rows.csv", index=False)
    scrapefit.run(JOB, "old")
    return files("old")


@pytest.mark.skipif(sys.platform != "linux", reason="forks a process that has loaded the numerical libraries")
@pytest.mark.parametrize("has_links", [True, False])
def test_a_kill_at_every_file_operation_leaves_the_old_result_or_the_new(old, has_links):
    one_thread = os.environ | {"OMP_NUM_THREADS": "1"}
    subprocess.run([sys.executable, "-B", "-c", KILLER, json.dumps(JOB), str(has_links)], check=True, env=one_thread)
    outcomes = []
    for number in range(len(list(Path().glob("killed-*")))):
        folder = Path(f"killed-{number}")
        before_any_reader = files(folder) if has_links else None
        rows = len(scrapefit.load(folder).data)
        found = files(folder)
        assert before_any_reader in (found, None)
        assert found.keys() == old.keys()
        assert {found[name] == old[name] for name in old} == {rows == 30}
        outcomes.append(rows)

        assert len(scrapefit.crawl(JOB, folder)) == rows + 30
        assert {path.name for path in folder.iterdir()} == {path.name for path in Path("old").iterdir()}
        assert not any(path.is_symlink() for path in folder.iterdir())
    assert outcomes == sorted(outcomes)
    assert min(outcomes.count(30), outcomes.count(60)) > 8


def test_a_disk_that_fills_at_the_last_file_changes_nothing(old, monkeypatch):
    write_text = Path.write_text

    def fill_up(path, *arguments, **options):
        if path.name == "report.html":
            raise OSError(28, "No space left on device")
        return write_text(path, *arguments, **options)

    monkeypatch.setattr(Path, "write_text", fill_up)
    with pytest.raises(scrapefit.DataError, match=r"No space left on device\. What was there is untouched"):
        scrapefit.run(JOB, "old")
    assert files("old") == old
    assert not Path("old/.scrapefit-update").exists()


def test_a_model_that_cannot_be_trained_does_not_cost_the_dataset():
    with pytest.raises(scrapefit.Error, match="absent"):
        scrapefit.run(JOB | {"model": {"target": "absent"}}, "old")
    assert len(pd.read_parquet("old/dataset.parquet")) == 60


def test_a_writer_keeps_out_other_writers_but_no_reader(cli):
    with updating(Path("old")):
        with pytest.raises(scrapefit.CrawlError, match="Another run"):
            linear().save("old")
        assert "Another run" in cli("train", "rows.csv", "--target", "y", "--out", "old").stderr
        assert scrapefit.load("old").metrics["target"] == "y"


def test_a_reader_that_meets_a_writer_gets_one_whole_model():
    results = [linear("a"), linear("y")] * 4
    with ThreadPoolExecutor(1) as pool:
        saving = pool.map(lambda result: result.save("old"), results)
        assert {scrapefit.load("old").metrics["target"] for _ in range(40)} <= {"a", "y"}
        list(saving)


def test_a_run_does_not_overwrite_its_own_input(old, cli):
    with pytest.raises(scrapefit.UsageError, match="would overwrite it"):
        scrapefit.crawl(JOB | {"url": "old/data*.csv"}, "old")
    done = cli("train", "old/predictions.csv", "--target", "a", "--algorithm", "linear", "--out", "old")
    assert "would overwrite it" in done.stderr
    assert files("old") == old


def test_a_link_that_came_with_the_folder_moves_nothing(tmp_path):
    Path("private").mkdir()
    Path("private/notes.txt").touch()
    Path("old/.scrapefit-update").mkdir()
    Path("old/.scrapefit-update/current").symlink_to(tmp_path / "private")
    Path("old/.123.dataset.csv").touch()
    scrapefit.crawl(JOB, "old")
    assert Path("private/notes.txt").exists()
    assert [path.name for path in Path("old").glob(".*") if path.name != ".lock"] == []
