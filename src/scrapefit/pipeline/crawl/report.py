"""The report of a job that has no model."""

from pathlib import Path

from scrapefit.pipeline.crawl.finish import Crawled
from scrapefit.report.crawl_page import crawl_html
from scrapefit.report.data.changes import latest_changes


def write_crawl_report(name: str, crawled: Crawled) -> Path:
    """Add it to the update of the run's folder, and say where it will be. A model there keeps its own report."""
    update = crawled.update
    assert update, "only a crawl into a folder has a report"
    file_name = "crawl.html" if (update.folder / "model.json").exists() else "report.html"
    with update.writing() as drafts:
        changes = latest_changes(drafts, update.folder)
    html = crawl_html(name, crawled.dataset, crawled.summary, changes)
    with update.writing() as drafts:
        (drafts / file_name).write_text(html, encoding="utf-8")
    return update.folder / file_name
