"""Real programs on loopback, each with a database that a crawl can be compared with."""

import json
import os
import pickle
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pytest
from servers import free_port, serving

import scrapefit

HERE = Path(__file__).parent
CRAWL_WITH_SESSION = """
import logging, pickle, sys, scrapefit
logging.basicConfig(level="INFO", format="%(asctime)s %(message)s")
scrapefit.crawl(sys.argv[1], sys.argv[2], session=pickle.load(open(sys.argv[3], "rb")))
"""


class Shop(NamedTuple):
    url: str
    database: Path
    lamps: pd.DataFrame  # id, name, kind and stock
    user: str = "clerk"
    password: str = "open sesame 1"


@pytest.fixture(autouse=True)
def short_backoff():
    """Real servers keep real time."""


@pytest.fixture(scope="session")
def django(tmp_path_factory):
    """Its admin is at /admin/, and its REST framework API under /api/."""
    database, port = tmp_path_factory.mktemp("django") / "shop.db", free_port()
    command = [sys.executable, HERE / "django_site/manage.py", port]
    with serving(command, port, env=os.environ | {"SHOP_DATABASE": str(database)}) as url:
        with closing(sqlite3.connect(database)) as connection:
            lamps = pd.read_sql("SELECT id, name, kind, stock FROM shop_lamp ORDER BY id", connection)
        yield Shop(url, database, lamps)


@pytest.fixture
def every_way(tmp_path):
    """Yields a job's dataset three times: from a plain run, from one resumed after `kill -9`, and offline."""

    def datasets(job, *, killed_after, session=None):
        """`killed_after` is the number of requests that the killed run makes."""
        yield scrapefit.crawl(job, tmp_path / "plain", session=session)
        (path := tmp_path / "job.yaml").write_text(json.dumps(job), encoding="utf-8")
        command = [sys.executable, "-m", "scrapefit", "crawl", path, "--out", tmp_path / "out", "-v"]
        if session:
            (tmp_path / "session").write_bytes(pickle.dumps(session))
            command = [sys.executable, "-c", CRAWL_WITH_SESSION, path, tmp_path / "out", tmp_path / "session"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
            requests = (line for line in run.stderr if " GET " in line or " POST " in line)
            for _ in range(killed_after):
                next(requests)
            run.kill()
        assert run.returncode == -signal.SIGKILL
        yield scrapefit.crawl(path, tmp_path / "out", session=session)
        assert json.loads((tmp_path / "out/crawl.json").read_text())["resumed"]
        yield scrapefit.crawl(path, tmp_path / "out", offline=True)

    return datasets
