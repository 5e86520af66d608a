"""The account of a crawl, which is shown at its end and saved as `crawl.json`."""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from scrapefit.atomic import write_text
from scrapefit.crawler.result import CrawlResult
from scrapefit.dataset.dataset import Dataset

FORMAT_VERSION = 1
SUMMARY_FILE = "crawl.json"

Summary = dict[str, Any]

_KINDS = {"i": "integer", "u": "integer", "f": "number", "M": "date", "b": "boolean"}


class LastGood(NamedTuple):
    """The last run that passed, which `expect.shrink` compares with."""

    job: str  # its fingerprint
    rows: int


def summarize(result: CrawlResult, dataset: Dataset, faults: list[str], *, seconds: float) -> Summary:
    failed = len(result.failures)
    return {
        "version": FORMAT_VERSION,
        "ok": not faults,
        "started": datetime.fromtimestamp(result.started, UTC).isoformat(timespec="seconds"),
        "seconds": round(seconds, 2),
        "resumed": result.is_resumed,
        "pages": {
            **{kind: result.counts[kind] for kind in ("fetched", "unchanged", "read")},
            "skipped": len(result.problems) - failed,
            "failed": failed,
        },
        "rows": len(dataset.frame),
        "columns": describe_columns(dataset),
        "problems": [
            {"url": problem.url, "cause": problem.cause, "failed": not problem.tolerated}
            for problem in sorted(result.problems)
        ],
        "notes": dataset.notes,
        "faults": faults,
    }


def describe_columns(dataset: Dataset) -> list[dict[str, Any]]:
    def unit(name: str) -> str:
        kind = dataset.schema.types.get(name)
        return kind.shown_unit if kind else ""

    return [
        {
            "name": name,
            "type": type_name(column),
            "unit": unit(name),
            "filled": round(column.count() / (len(column) or 1), 4),
        }
        for name, column in dataset.frame.items()
    ]


def type_name(column: pd.Series) -> str:
    if column.dtype == "category":
        return "category"
    return "list" if column.dtype == object else _KINDS.get(column.dtype.kind, "text")


def write_summary(folder: Path, summary: Summary, last_good: LastGood | None) -> None:
    stored = {**summary, "last_good": last_good._asdict() if last_good else None}
    write_text(folder / SUMMARY_FILE, json.dumps(stored, ensure_ascii=False, indent=2))


def read_last_good(folder: Path) -> LastGood | None:
    try:
        stored = json.loads((folder / SUMMARY_FILE).read_text(encoding="utf-8")).get("last_good")
    except (OSError, ValueError):
        return None
    return LastGood(**stored) if stored else None
