import errno
import io
import json
import signal
import subprocess
import sys

import pandas as pd
import pytest
from loopback import items

import scrapefit
from scrapefit import spill

KILLED_WHILE_WRITING = """
import json, os, signal, sys
import scrapefit, scrapefit.spill
from scrapefit.dataset.outputs import files

scrapefit.spill.MEMORY_BYTES = 0
files.WRITERS["csv"] = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
scrapefit.crawl(json.loads(sys.argv[1]), sys.argv[2])
"""


@pytest.fixture
def job(site, monkeypatch):
    monkeypatch.setattr(spill, "MEMORY_BYTES", 0)
    site.pages["*"] = lambda asked: items(*(f"{asked.path[1:]}{row}" for row in range(3)))
    pages = {"url": site.url + "/{page}", "each": {"page": "1..4"}}
    return pages | {"rows": "li", "fields": {"n": "::text"}, "http": {"rate": "unlimited"}}


def stored(folder):
    return {path.name: path.read_bytes() for path in folder.glob("dataset*")}


def test_items_come_back_from_memory_and_from_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(spill, "MEMORY_BYTES", 2)
    given = [[0], [1], [2], [3]]
    spool = spill.Spool(spill.Spill(tmp_path), size_of=len)
    for item in given:
        spool.append(item)
    assert [ours is theirs for ours, theirs in zip(spool, given, strict=True)] == [True, True, False, False]
    spool[2] = [9]
    assert list(spool) == [[0], [1], [9], [3]]


@pytest.mark.parametrize("writes", [2, 6, 12], ids=["crawling", "assembling", "typing"])
def test_a_full_disk_loses_nothing(job, site, tmp_path, monkeypatch, writes):
    class SmallDisk(io.BytesIO):
        left = writes

        def write(self, content):
            self.left -= 1
            if self.left < 0:
                raise OSError(errno.ENOSPC, "No space left on device")
            return super().write(content)

    frame = scrapefit.crawl(job, tmp_path)
    before = stored(tmp_path)
    with monkeypatch.context() as patched:
        patched.setattr("tempfile.TemporaryFile", lambda **_: SmallDisk())
        with pytest.raises(scrapefit.CrawlError, match=r"Cannot keep the rows in .*No space left.*untouched"):
            scrapefit.crawl(job, tmp_path)
    assert stored(tmp_path) == before
    pd.testing.assert_frame_equal(scrapefit.crawl(job, tmp_path), frame)
    if writes > 5:  # every page was in
        assert site.targets().count("/4") == 2


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_kill_leaves_no_spilled_rows_behind(job, tmp_path):
    killed = subprocess.run([sys.executable, "-c", KILLED_WHILE_WRITING, json.dumps(job), tmp_path], check=False)
    assert killed.returncode == -signal.SIGKILL
    left = {path.name for path in tmp_path.iterdir() if not path.name.startswith("archive.sqlite")}
    assert left == {".lock", ".scrapefit-update"}
    assert len(scrapefit.crawl(job, tmp_path)) == 12
