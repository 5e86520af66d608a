"""DataTables in server-side mode, over SQLite."""

import json
import random
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
import yaml
from loopback import Answer, Site

import scrapefit

PACKAGES = ("datatables.net@2", "datatables.net-dt@2", "jquery@3")
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}
COLUMNS = ["id", "name", "kind", "stock"]

BY_CLICK = """
url: SITE
render: true
table: "#lamps"
next: button.next
http: {rate: 20}
"""
BY_CAPTURE = """
url: SITE
render: {capture: /api/lamps}
rows: $.data
next: button.next
http: {rate: 20}
"""
BY_SEARCH = """
url: SITE
each: {wanted: [desk, 스탠드]}
render:
  steps:
    - fill: {".dt-length select": 25, ".dt-search input": "{wanted}"}
table: "#lamps"
next: //button[@aria-label="Next"]
http: {rate: 20}
"""


@pytest.fixture(scope="module")
def lamps():
    draw = random.Random(7)
    kinds = ["desk", "floor", "스탠드"]
    rows = [(n, f"Lamp <{draw.randrange(40)}> & shade", draw.choice(kinds), draw.randrange(9)) for n in range(1, 238)]
    return pd.DataFrame(rows, columns=COLUMNS)


@pytest.fixture(scope="module")
def datatables(tmp_path_factory, chromium, lamps):
    if not shutil.which("npm"):
        pytest.skip("no npm; run tests/integration/install-servers")
    folder = tmp_path_factory.mktemp("datatables")
    subprocess.run(["npm", "install", "--prefix", folder, "--ignore-scripts", "--no-audit", *PACKAGES], check=True)
    with closing(sqlite3.connect(folder / "shop.db")) as database:
        lamps.to_sql("lamps", database, index=False)

    def api(asked):
        form = asked.form
        with closing(sqlite3.connect(folder / "shop.db")) as database:
            query = "SELECT * FROM lamps WHERE instr(kind, ?) ORDER BY id"
            found = [
                dict(zip(COLUMNS, row, strict=True)) for row in database.execute(query, [form.get("search[value]", "")])
            ]
        page = found[int(form["start"]) :][: int(form["length"])]
        body = {"draw": int(form["draw"]), "recordsTotal": len(lamps), "recordsFiltered": len(found), "data": page}
        return Answer(json.dumps(body), headers={"Content-Type": "application/json"})

    def package_file(asked):
        path = folder / asked.path.lstrip("/")
        return Answer(path.read_bytes(), headers={"Content-Type": MEDIA_TYPES[path.suffix]}) if path.is_file() else None

    site = Site()
    site.pages = {
        "/": (Path(__file__).parent / "datatables/index.html").read_text(),
        "/api/lamps": api,
        "*": package_file,
    }
    yield site
    site.close()


@pytest.mark.parametrize("job", [BY_CLICK, BY_CAPTURE], ids=["click", "capture"])
def test_every_row_of_the_database(datatables, lamps, every_way, job):
    for frame in every_way(yaml.safe_load(job.replace("SITE", datatables.url)), killed_after=16):
        assert frame[COLUMNS].values.tolist() == lamps.values.tolist()


def test_a_search_by_steps(datatables, lamps):
    frame = scrapefit.crawl(yaml.safe_load(BY_SEARCH.replace("SITE", datatables.url)))
    wanted = pd.concat(lamps[lamps["kind"] == kind] for kind in ("desk", "스탠드"))
    assert frame[COLUMNS].values.tolist() == wanted.values.tolist()


@pytest.mark.parametrize("job", [BY_CLICK, BY_CAPTURE], ids=["click", "capture"])
def test_fixtures_need_no_browser(datatables, cli, monkeypatch, job):
    Path("job.yaml").write_text(job.replace("SITE", datatables.url))
    for command in (["snapshot", "job.yaml"], ["test", "job.yaml", "--live"]):
        assert (result := cli(*command)).exit_code == 0, result.output
    monkeypatch.setenv("SCRAPEFIT_CHROMIUM", "none")
    assert (result := cli("test", "job.yaml")).exit_code == 0, result.output
