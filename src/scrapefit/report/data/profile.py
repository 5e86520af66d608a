"""What each column holds, and the sites that the rows came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from scrapefit.column_names import TOTAL, is_about_the_row
from scrapefit.model.column_kinds import as_floats, as_text, kind_of
from scrapefit.model.dtypes import is_date, is_measured, is_yes_or_no
from scrapefit.report.data.figures import NONE, Writer
from scrapefit.report.data.view import DataView
from scrapefit.report.table import Table

MOST_COLUMNS = 200
MOST_SITES = 20
BINS = 16


@dataclass(frozen=True)
class ColumnProfile:
    name: str
    role: str
    kind: str
    filled: float
    summary: str
    shape: list[float] = field(default_factory=list)
    """Bar heights from 0 to 1: a histogram, or the commonest values."""


@dataclass(frozen=True)
class Profile:
    row_count: int
    column_count: int
    columns: list[ColumnProfile]
    notes: list[str]
    sources: Table | None


def profile(view: DataView, roles: Mapping[str, str]) -> Profile:
    """`roles` says what a model does with its columns, foremost first. Of very many columns, those are shown."""
    frame = view.frame
    rows = frame[~frame[TOTAL].isin([True])] if TOTAL in frame else frame
    names = [name for name in frame if name in roles or not is_about_the_row(name)]
    shown = set(list(dict.fromkeys([*roles, *names]))[:MOST_COLUMNS])
    other_role = "left out" if roles else ""
    columns = [_profile_column(view, rows[name], roles.get(name, other_role)) for name in names if name in shown]
    return Profile(len(frame), len(names), columns, notes=view.notes, sources=_sources(view))


def measurements(column: pd.Series) -> pd.Series:
    """The values that are neither missing nor infinite."""
    return column[~np.isnan(as_floats(column))]


def _profile_column(view: DataView, column: pd.Series, role: str) -> ColumnProfile:
    name, filled = str(column.name), column.count() / (len(column) or 1)
    kind = "yes or no" if is_yes_or_no(column) else kind_of(column)
    if name in view.private:
        role = "dropped" if name in view.dropped else role
        return ColumnProfile(name, role, kind, filled, "Its values are not shown.")
    if is_measured(column) and len(known := measurements(column)):
        values = as_floats(known)
        summary, counts = _range(known, view.writer(name)), np.histogram(values - values.min(), BINS)[0]
    else:
        levels = as_text(column.dropna()).value_counts()
        examples = ", ".join(view.written(name, level) for level in levels.index[:3])
        summary = f"{len(levels):,} values: {examples}, …" if len(levels) > 3 else examples or NONE
        counts = levels.to_numpy()[:BINS]
    return ColumnProfile(name, role, kind, filled, summary, shape=(counts / counts.max(initial=1)).round(2).tolist())


def _range(known: pd.Series, writer: Writer) -> str:
    middle = known.quantile(0.5, "lower") if is_date(known) else known.median()
    return f"{writer.cell(known.min())} to {writer.cell(known.max())}, median {writer.cell(middle)}"


def _sources(view: DataView) -> Table | None:
    frame = view.frame
    if "_url" not in frame or "_url" in view.private or frame.empty:
        return None
    pages = as_text(frame["_url"]).value_counts()
    sites = pages.index.str.extract(r"^https?://(?:[^/?#]*@)?([^/?#]+)", expand=False).fillna("saved pages")
    totals = pages.groupby(sites).agg(["size", "sum"]).nlargest(MOST_SITES, "sum")
    rows = [[site, f"{count:,}", f"{total:,}"] for site, count, total in totals.itertuples()]
    return Table("Sources", ["Site", "Pages", "Rows"], rows, _when_fetched(view))


def _when_fetched(view: DataView) -> str:
    fetched = view.frame.get("_fetched_at")
    if fetched is None or "_fetched_at" in view.private or not is_date(fetched) or not fetched.count():
        return ""
    first, last = f"{fetched.min():%Y-%m-%d}", f"{fetched.max():%Y-%m-%d}"
    return f"Fetched on {first}." if first == last else f"Fetched from {first} to {last}."
