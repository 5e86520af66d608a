"""The account of a crawl, which is shown at its end and saved as `crawl.json`."""

import json
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from scrapefit.crawler.result import CrawlResult
from scrapefit.dataset.batches.column import BatchedColumn
from scrapefit.dataset.batches.dataset import BatchedDataset
from scrapefit.dataset.combine.matches import Matches
from scrapefit.dataset.steps.track import Tracked
from scrapefit.dataset.typing.arrow import holds_lists
from scrapefit.pipeline.crawl.last_good import SUMMARY_FILE, LastGood

FORMAT_VERSION = 1

Summary = dict[str, Any]

_KINDS = {"i": "integer", "u": "integer", "f": "number", "M": "date", "b": "boolean"}


def summarize(
    result: CrawlResult, dataset: BatchedDataset, faults: list[str], joins: list[Matches], *, seconds: float
) -> Summary:
    failed = len(result.failures)
    summary = {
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
        "rows": dataset.row_count,
        "columns": describe_columns(dataset),
        "problems": [
            {"url": problem.url, "cause": problem.cause, "failed": not problem.tolerated}
            for problem in sorted(result.problems)
        ],
        "joins": [asdict(matches) for matches in joins],
        "notes": dataset.notes,
        "faults": faults,
    }
    if isinstance(dataset, Tracked):
        summary["changes"] = dataset.counts
    return summary


def describe_columns(dataset: BatchedDataset) -> list[dict[str, Any]]:
    def unit(name: str) -> str:
        kind = dataset.schema.types.get(name)
        return kind.shown_unit if kind else ""

    return [
        {
            "name": name,
            "type": type_name(column),
            "unit": unit(name),
            "filled": round(column.filled / (len(column) or 1), 4),
        }
        for name, column in dataset.columns.items()
    ]


def type_name(column: BatchedColumn) -> str:
    if pa.types.is_dictionary(column.type):
        return "category"
    return "list" if holds_lists(column) else _KINDS.get(pd.ArrowDtype(column.type).kind, "text")


def write_summary(summary: Summary, last_good: LastGood | None, folder: Path) -> None:
    stored = {**summary, "last_good": last_good._asdict() if last_good else None}
    (folder / SUMMARY_FILE).write_text(json.dumps(stored, ensure_ascii=False, indent=2), encoding="utf-8")
