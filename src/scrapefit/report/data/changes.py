"""What changed in a tracked dataset, and when."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from scrapefit.model.column_kinds import as_text
from scrapefit.model.findings import listed
from scrapefit.report.data.view import DataView
from scrapefit.report.table import Table, Title
from scrapefit.terminal_text import brief

STATUS = "_status"
CHANGES_FILE = "changes.parquet"
KINDS = ("changed", "gone", "back", "new")  # in the order in which a run's changes are listed
MOST_RUNS, MOST_CHANGES = 12, 50


@dataclass(frozen=True)
class History:
    summary: str
    runs: Table | None = None
    latest: Table | None = None


def read_changes(*folders: Path) -> pd.DataFrame | None:
    """The changes in the first of these folders that has any."""
    paths = [folder / CHANGES_FILE for folder in folders]
    return next((pd.read_parquet(path) for path in paths if path.is_file()), None)


def history(view: DataView, changes: pd.DataFrame | None) -> History | None:
    if STATUS not in view.frame:
        return None
    counts = view.frame[STATUS].value_counts()
    states = [f"{counts[status]:,} {status}" for status in (*KINDS, "same") if counts.get(status)]
    summary = f"The rows after the last run: {listed(states)}." if states else ""
    if changes is None or changes.empty:
        return History(summary)
    keys = [name for name in changes if name not in ("_at", "change", "column", "before", "after")]
    changes = changes.astype({"change": "str"})
    return History(summary, runs=_runs(changes, keys), latest=_latest(view, changes, keys))


def _runs(changes: pd.DataFrame, keys: list[str]) -> Table:
    by_row = changes.drop_duplicates(["_at", *keys, "change"])
    counts = by_row.groupby(["_at", "change"]).size().unstack(fill_value=0).reindex(columns=KINDS, fill_value=0)
    latest = counts.sort_index(ascending=False).head(MOST_RUNS)
    rows = [[_moment(at), *(f"{count:,}" for count in line)] for at, *line in latest.itertuples()]
    note = f"The latest {MOST_RUNS} of {len(counts):,} runs that saw a change." if len(counts) > MOST_RUNS else ""
    return Table("Rows by run", ["Run (UTC)", *(kind.capitalize() for kind in KINDS)], rows, note)


def _latest(view: DataView, changes: pd.DataFrame, keys: list[str]) -> Table:
    ranked = changes.assign(_rank=pd.Index(KINDS).get_indexer(changes["change"]))
    latest = ranked.sort_values(["_at", "_rank"], ascending=[False, True], kind="stable").head(MOST_CHANGES)
    rows: list[list[str | Title]] = [
        [title, _what_changed(view, change), _moment(change["_at"])]
        for title, change in zip(_titles(view, latest[keys]), latest.to_dict("records"), strict=True)
    ]
    note = f"The latest {len(rows)} of the {len(changes):,} in {CHANGES_FILE}." if len(rows) < len(changes) else ""
    return Table("Latest changes", ["Row", "Change", "When (UTC)"], rows, note, wordy=3)


def _titles(view: DataView, keys: pd.DataFrame) -> list[Title]:
    """Each key's row by its title, or failing that by the key itself."""
    positions = _positions(view.frame, keys)
    public = [name for name in keys if name not in view.private]
    titles = []
    for position, key in zip(positions, keys.to_dict("records"), strict=True):
        title = view.title(position) if position >= 0 else Title("A row")
        if public and (position < 0 or not view.title_column):
            title = Title(brief(" · ".join(str(key[name]) for name in public), 100), title.link)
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
    if name in view.private:
        return f"{name} changed"
    return f"{name}: {_written(view, name, change['before'])} → {_written(view, name, change['after'])}"


def _written(view: DataView, name: str, text: Any) -> str:
    if pd.isna(text):
        return "blank"
    if name in view.frame and view.frame[name].dtype.kind in "iuf":
        number = pd.to_numeric(text, errors="coerce")
        if not pd.isna(number):
            return view.written(name, number)
    return brief(str(text))


def _moment(at: Any) -> str:
    return f"{pd.to_datetime(at, utc=True):%Y-%m-%d %H:%M}"
