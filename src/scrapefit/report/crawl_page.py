"""The report of a job with no model: the crawl's summary and the profile of its columns."""

from collections import Counter
from datetime import datetime
from typing import Any

from scrapefit.column_names import is_about_the_row
from scrapefit.crawler.urls import without_login
from scrapefit.dataset.dataset import Dataset
from scrapefit.model.column_kinds import simplified
from scrapefit.phrases import counted
from scrapefit.report.data.changes import Changes, history
from scrapefit.report.data.profile import profile
from scrapefit.report.data.titles import web_address
from scrapefit.report.data.view import DataView
from scrapefit.report.rendering import render
from scrapefit.report.table import Table, Title
from scrapefit.terminal_text import brief

MOST_CAUSES = 20
FIRST_ROWS, FIRST_COLUMNS = 10, 12


def crawl_html(name: str, dataset: Dataset, summary: dict[str, Any], changes: Changes | None = None) -> str:
    """`summary` is the content of `crawl.json`."""
    view, pages = DataView(dataset, simplified(dataset.frame)), summary["pages"]
    lost = pages["failed"] + pages["skipped"]
    verdict = f"{counted(summary['rows'])} from {counted(sum(pages.values()) - lost, 'page')}."
    if lost:
        verdict += f" {counted(lost, 'page')} could not be had."
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in pages.items() if count)
    started = datetime.fromisoformat(summary["started"])
    return render(
        "crawl.html",
        title=f"Crawl of {name}",
        verdict=verdict,
        setup=f"Started {started:%Y-%m-%d %H:%M} UTC · {summary['seconds']:,.1f} s · pages: {kinds}",
        problems=_problems(summary["problems"]),
        history=history(view, changes),
        profile=profile(view, roles={}),
        first_rows=_first_rows(view),
    )


def _problems(problems: list[dict[str, Any]]) -> Table | None:
    counts = Counter(problem["cause"] for problem in problems)
    example = {problem["cause"]: without_login(problem["url"]) for problem in reversed(problems)}
    rows: list[list[str | Title]] = [
        [cause, Title(brief(example[cause], 100), web_address(example[cause])), f"{count:,}"]
        for cause, count in counts.most_common(MOST_CAUSES)
    ]
    header = ["Cause", "For example", "Pages"]
    return Table("Pages that could not be had", header, rows, "crawl.json lists them all.", wordy=2) if rows else None


def _first_rows(view: DataView) -> Table | None:
    others = [name for name in view.frame if not is_about_the_row(name) and name != view.title_column]
    names = others[:FIRST_COLUMNS]
    rows: list[list[str | Title]] = [
        [view.title(row), *(view.cell(name, row) for name in names)] for row in range(min(FIRST_ROWS, len(view.frame)))
    ]
    note = f"{counted(len(others) - len(names), 'more column')} not shown." if len(others) > len(names) else ""
    return Table("The first rows", [view.title_column or "Row", *names], rows, note) if rows else None
