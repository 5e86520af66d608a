import pytest
import yaml

import scrapefit

MENU = "<nav><ul>" + "".join(f"<li><a href=/m/{word}>{word.title()}</a>" for word in ["soup", "cake", "tea", "bread"])
FOOTER = "<div class=bottom><ul>" + "".join(f"<li><a href=/f/{'x' * n}>About {'x' * n}</a>" for n in range(1, 25))


@pytest.fixture
def saved(tmp_path):
    """Saves a page's content between a menu and a long list of links, and gives its path."""

    def save(content, head=""):
        path = tmp_path / f"page{len(list(tmp_path.glob('*.html')))}.html"
        html = (
            f"<!doctype html><meta charset=utf-8>{head}<body>{MENU}</ul></nav><div>{content}</div>{FOOTER}</ul></div>"
        )
        path.write_text(html, encoding="utf-8")
        return path

    return save


@pytest.fixture
def drafted():
    """What the job drafted for one page gives there, or on another, as text."""

    def rows(page, examples=None, *, on=None):
        job = yaml.safe_load(scrapefit.draft_job(page, examples))
        job.pop("next", None)
        return scrapefit.crawl(job | {"types": "text"} | ({"url": str(on)} if on else {})).drop(columns="_url")

    return rows
