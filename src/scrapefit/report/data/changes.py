"""What changed in a tracked dataset, and when."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from scrapefit.column_names import STATUS
from scrapefit.dataset.tracking.header import CHANGES_FILE, read_header, reading
from scrapefit.model.column_kinds import as_text
from scrapefit.model.dtypes import is_number
from scrapefit.model.findings import listed
from scrapefit.report.data.view import DataView
from scrapefit.report.table import Table, Title

KINDS = ("changed", "gone", "back", "new")  # in the order in which a run's changes are listed
MOST_RUNS, MOST_CHANGES = 12, 25


@dataclass(frozen=True)
class Changes:
    latest: pd.DataFrame
    """Those of the latest runs. A year of them may be a million lines."""
    keys: list[str]
    count: int
    run_count: int


@dataclass(frozen=True)
class History:
    summary: str
    runs: Table | None = None
    latest: Table | None = None


def latest_changes(*folders: Path) -> Changes | None:
    """From the first of these folders that has a history."""
    for folder in folders:
        if header := read_header(folder):
            with reading(folder):
                moments = pd.read_parquet(folder / CHANGES_FILE, columns=["_at"])["_at"]
                if moments.empty:
                    return None
                runs = moments.drop_duplicates()
                latest = pd.read_parquet(folder / CHANGES_FILE, filters=[("_at", ">=", runs.nlargest(MOST_RUNS).min())])
            return Changes(latest.astype({"change": "str"}), list(header.keys), count=len(moments), run_count=len(runs))
    return None


def history(view: DataView, changes: Changes | None) -> History | None:
    if STATUS not in view.frame:
        return None
    counts = view.frame[STATUS].value_counts()
    states = [f"{counts[status]:,} {status}" for status in (*KINDS, "same") if counts.get(status)]
    summary = f"The rows after the last run: {listed(states)}." if states else ""
    if changes is None:
        return History(summary)
    return History(summary, runs=_runs(changes), latest=_latest(view, changes))


def _runs(changes: Changes) -> Table:
    by_row = changes.latest.drop_duplicates(["_at", *changes.keys, "change"])
    counts = by_row.groupby(["_at", "change"]).size().unstack(fill_value=0).reindex(columns=KINDS, fill_value=0)
    rows = [[_moment(at), *(f"{count:,}" for count in line)] for at, *line in counts[::-1].itertuples()]
    note = f"The latest {len(rows)} of {changes.run_count:,} such runs." if len(rows) < changes.run_count else ""
    return Table("Runs that saw a change", ["Run (UTC)", *(kind.capitalize() for kind in KINDS)], rows, note)


def _latest(view: DataView, changes: Changes) -> Table:
    ranked = changes.latest.assign(_rank=pd.Index(KINDS).get_indexer(changes.latest["change"]))
    latest = ranked.sort_values(["_at", "_rank"], ascending=[False, True], kind="stable").head(MOST_CHANGES)
    rows: list[list[str | Title]] = [
        [title, _what_changed(view, change), _moment(change["_at"])]
        for title, change in zip(_titles(view, latest[changes.keys]), latest.to_dict("records"), strict=True)
    ]
    note = f"The latest {len(rows)} of the {changes.count:,} in {CHANGES_FILE}." if len(rows) < changes.count else ""
    return Table("Latest changes", ["Row", "Change", "When (UTC)"], rows, note, wordy=3)


def _titles(view: DataView, keys: pd.DataFrame) -> list[Title]:
    """Each key's row by its title, or failing that by the key itself."""
    positions = _positions(view.frame, keys)
    public = [name for name in keys if name in view.frame and name not in view.private]
    titles = []
    for position, key in zip(positions, keys.to_dict("records"), strict=True):
        title = view.title(position) if position >= 0 else Title("A row")
        if public and (position < 0 or not view.title_column):
            title = Title(" · ".join(view.written(name, key[name]) for name in public), title.link)
        titles.append(title)
    return titles


def _positions(frame: pd.DataFrame, keys: pd.DataFrame) -> list[int]:
    """Where each key's row is in the frame, or -1."""
    if not set(keys) <= set(frame):
        return [-1] * len(keys)
    known = frame[keys.columns].apply(as_text).assign(_position=range(len(frame)))
    found = keys.apply(as_text).merge(known.drop_duplicates(list(keys)), how="left")
    return list(found["_position"].fillna(-1).astype(int))


def _what_changed(view: DataView, change: dict[str, Any]) -> str:
    if change["change"] != "changed":
        return str(change["change"])
    name = change["column"]
    if name in view.private or name not in view.frame:
        return f"{name} changed"
    return f"{name}: {_written(view, name, change['before'])} → {_written(view, name, change['after'])}"


def _written(view: DataView, name: str, text: Any) -> str:
    if pd.isna(text):
        return "blank"
    if is_number(view.frame[name]):
        number = pd.to_numeric(text, errors="coerce")
        if not pd.isna(number):
            return view.written(name, number)
    return view.written(name, str(text))


def _moment(at: Any) -> str:
    return f"{pd.to_datetime(at, utc=True):%Y-%m-%d %H:%M}"
