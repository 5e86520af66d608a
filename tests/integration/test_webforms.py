"""An ASP.NET WebForms page on Mono, with two cascading lists, a paged grid and its search in the session."""

import os
from pathlib import Path

import pandas as pd
import pytest
import yaml
from servers import free_port, serving

import scrapefit

HERE = Path(__file__).parent
PERMITS = pd.read_csv(HERE / "webforms/permits.csv")


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    port, scratch = free_port(), {"TMPDIR": str(tmp_path_factory.mktemp("mono"))}
    with serving([HERE / "webforms/serve", port], port, env=os.environ | scratch) as url:
        job = yaml.safe_load((HERE.parents[1] / "configs/permits.yaml").read_text(encoding="utf-8"))
        del job["fixtures"]
        yield job | {"url": f"{url}/search.aspx", "http": {"rate": 40, "timeout": 90}}


def rows(frame):
    return frame.rename(columns=str.title)[list(PERMITS)].to_numpy().tolist()


def test_every_town_of_every_county(job, every_way):
    for frame in every_way(job, killed_after=20):
        assert rows(frame) == rows(PERMITS)


def test_a_checkbox_by_its_label(job):
    steps = [job["submit"][0], {"fill": {"Town": "{town}", "open only": True}, "click": "#search"}]
    assert rows(scrapefit.crawl(job | {"submit": steps})) == rows(PERMITS.query("Status == 'open'"))


def test_an_unknown_option_is_named_with_those_on_offer(job):
    steps = [{"fill": {"county": "Avon"}}, {"fill": {"town": "Crook"}}]
    with pytest.raises(scrapefit.JobError, match=r"submit\.fill\.town: .*Crook.*Ashby.*Brill"):
        scrapefit.crawl(job | {"each": {}, "submit": steps})
