import os
import shutil

import pytest
from click.testing import CliRunner
from hypothesis import settings
from loopback import Site

from scrapefit.cli import main
from scrapefit.crawler.frontier import slot
from scrapefit.crawler.http import retries

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


@pytest.fixture
def new_site():
    sites = []

    def start(tls=None):
        sites.append(Site(tls))
        return sites[-1]

    yield start
    for site in sites:
        site.close()


@pytest.fixture
def site(new_site):
    return new_site()


@pytest.fixture(autouse=True)
def short_backoff(monkeypatch):
    monkeypatch.setattr(retries, "_FIRST_BACKOFF", 0.005)
    monkeypatch.setattr(slot, "_FIRST_SLOWING", 0.002)


@pytest.fixture(params=["auto", "soup"])
def engine(request):
    return request.param


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs the command line in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(main, list(map(str, arguments)))


@pytest.fixture(scope="session")
def chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = os.environ.get("SCRAPEFIT_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("no Chromium on PATH; install it, or set SCRAPEFIT_CHROMIUM")
    return path
