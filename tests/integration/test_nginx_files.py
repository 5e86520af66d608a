"""nginx's index of a folder of ZIP and xlsx files."""

import json
import random
import shutil
import zipfile

import pandas as pd
import pytest
import yaml
from servers import free_port, serving

import scrapefit

CONFIG = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {{}}
http {{
  access_log access.log; charset utf-8; types {{ application/zip zip; }} default_type application/octet-stream;
  client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
  server {{ listen 127.0.0.1:{port}; root site; autoindex on; }}
}}
"""
INDEX = """\
url: SITE/
http: {rate: 20}
rows: a[href$=".zip"], a[href$=".xlsx"]
"""
TABLES = """\
fields: {link: "::attr(href)"}
follow:
  url: "{link}"
  file: "매출-*.csv"
  sheet: "Sales *"
"""
FILES = """\
fields:
  link: {css: "::attr(href)", download: true}
"""

luck = random.Random(0)
SALES = pd.DataFrame(
    [(n, luck.choice(["서울특별시", "부산광역시", "제주도"]), luck.randrange(100, 99999) / 100) for n in range(1200)],
    columns=["order", "city", "amount"],
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A file for each month, in two parts, with something else beside them."""
    (site := tmp_path_factory.mktemp("nginx") / "site").mkdir()
    for month in range(12):
        halves = [SALES[start : start + 50] for start in (100 * month, 100 * month + 50)]
        if month % 2:
            with pd.ExcelWriter(site / f"{month:02} 매출.xlsx", engine="xlsxwriter") as book:
                pd.DataFrame({"code": [1, 2, 3], "means": list("abc")}).to_excel(book, sheet_name="Codes", index=False)
                for number, half in enumerate(halves):
                    half.to_excel(book, sheet_name=f"Sales {number}", index=False)
        else:
            with zipfile.ZipFile(site / f"{month:02} 매출.zip", "w", zipfile.ZIP_DEFLATED) as package:
                package.writestr("codes.csv", "code,means\n1,a\n")
                for number, half in enumerate(halves):
                    package.writestr(f"자료/매출-{number}.csv", half.to_csv(index=False).encode("cp949"))
    return site


@pytest.fixture(scope="module")
def index(folder):
    port = free_port()
    (folder.parent / "nginx.conf").write_text(CONFIG.format(port=port))
    nginx = shutil.which("nginx") or "/usr/sbin/nginx"
    with serving([nginx, "-p", folder.parent, "-c", "nginx.conf", "-e", "stderr"], port) as url:
        yield INDEX.replace("SITE", url)


def test_the_rows_of_every_file(index, every_way):
    for frame in every_way(yaml.safe_load(index + TABLES), killed_after=7):
        assert frame[list(SALES)].to_numpy().tolist() == SALES.to_numpy().tolist()
        assert frame["_file"].nunique() == frame["_sheet"].nunique() == 2


def test_every_file_is_downloaded_and_then_left_alone(index, folder, every_way, tmp_path):
    job, out = yaml.safe_load(index + FILES), tmp_path / "out"
    _, resumed, offline = every_way(job, killed_after=7)
    originals = [path.read_bytes() for path in sorted(folder.iterdir())]
    for frame in (resumed, offline, scrapefit.crawl(job, out)):
        assert [(out / path).read_bytes() for path in frame["_link_file"]] == originals
    assert (
        len(list((out / "files").iterdir())) == json.loads((out / "crawl.json").read_text())["pages"]["unchanged"] == 12
    )
