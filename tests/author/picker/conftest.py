from pathlib import Path

import pytest
import yaml

import scrapefit
from scrapefit.author.picker.edits import Action
from scrapefit.pipeline.pick import open_picker

LAMPS = [(name, 20 + 7 * n) for n, name in enumerate(["Arc", "Bell", "Cone", "Dome", "Egg", "Fern", "Globe", "Halo"])]


def cards(lamps):
    card = "<div class=card><h2><a href=/lamp/{0}>{0}</a></h2><b class=price>£{1}.50</b><p>Ships in {1} days</p></div>"
    return "".join(card.format(*lamp) for lamp in lamps)


@pytest.fixture
def shop(site):
    """Two pages of cards, and a page for each lamp."""
    site.pages["/"] = f"<nav><a href=/help>Help</a></nav>{cards(LAMPS[:4])}<a class=onward href=/2>More lamps</a>"
    site.pages["/2"] = cards(LAMPS[4:])
    for name, price in LAMPS:
        site.pages[f"/lamp/{name}"] = f"<h1>{name}</h1><dl><dt>Watts<dd>{price - 11}<dt>Bulb<dd>E27</dl>"
    return site


class Sitting:
    """The picker with no browser. Elements are named by selectors, and the selection is kept as the page keeps it."""

    def __init__(self, picker):
        self.picker, self.state = picker, {"selected": None}
        self.do("show")

    def do(self, name, css=None, **details):
        if css:
            marked = scrapefit.select(self.picker.page_copy(), css)[0]
            details["element"] = int(marked.attrs["data-scrapefit"])
        self.state = self.picker.act(Action(name=name, selected=self.state["selected"], **details))
        return self

    @property
    def rows(self):
        return self.state["block"]["preview"]["rows"]

    @property
    def job(self):
        return yaml.safe_load(self.state["file"]["text"])


@pytest.fixture
def sit(tmp_path, monkeypatch):
    """Opens the picker on some HTML or an address, with the given rules, or else with none."""
    monkeypatch.chdir(tmp_path)

    def start(page, rules=""):
        if not page.startswith("http"):
            (tmp_path / "page.html").write_text(page, encoding="utf-8")
        address = page if page.startswith("http") else "page.html"
        (tmp_path / "job.yaml").write_text(f"url: {address}\n{rules}", encoding="utf-8")
        return Sitting(open_picker(None, job=Path("job.yaml")))

    return start
