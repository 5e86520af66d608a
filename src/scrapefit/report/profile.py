"""The rows behind a model: their columns, their sources, and where the model went most wrong."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from scrapefit.model.column_kinds import as_floats, as_text, kind_of
from scrapefit.model.model import Model
from scrapefit.model.target import Target
from scrapefit.report.sentences import NONE, cell
from scrapefit.report.tables import Table

MOST_ROWS = 200
BINS = 16


@dataclass(frozen=True)
class ColumnProfile:
    name: str
    role: str
    kind: str
    filled: float
    summary: str
    shape: list[float]
    """Bar heights from 0 to 1: a histogram, or the commonest values."""


def column_profiles(model: Model) -> list[ColumnProfile]:
    roles = dict.fromkeys(model.features, "feature") | {model.metrics["target"]: "target"}
    columns = [(name, column) for name, column in model.frame.items() if name in roles or not name.startswith("_")]
    return [profile_column(column, roles.get(name, "left out")) for name, column in columns]


def profile_column(column: pd.Series, role: str = "feature") -> ColumnProfile:
    kind, known = kind_of(column), column.dropna()
    measured = kind in ("number", "date") and not pd.api.types.is_bool_dtype(column)
    if measured and not (known := known[~np.isnan(as_floats(known))]).empty:
        low, middle, high = (cell(value) for value in pd.Series([known.min(), known.median(), known.max()]).tolist())
        values = as_floats(known)
        summary, counts = f"{low} to {high}, median {middle}", np.histogram(values - values.min(), BINS)[0]
    else:
        levels = as_text(known).value_counts()
        examples = ", ".join(_clipped(level) for level in levels.index[:3])
        summary = f"{len(levels):,} values: {examples}, …" if len(levels) > 3 else examples or NONE
        counts = levels.to_numpy()[:BINS]
    shape = (counts / counts.max(initial=1)).round(2).tolist()
    return ColumnProfile(str(column.name), role, kind, len(known) / len(column), summary, shape)


def sources_table(model: Model) -> Table | None:
    """The sites that crawled rows came from."""
    frame = model.frame
    if "_url" not in frame:
        return None
    pages = as_text(frame["_url"]).value_counts()
    sites = pages.index.str.extract(r"^https?://(?:[^/?#]*@)?([^/?#]+)", expand=False).fillna("saved pages")
    totals = pages.groupby(sites).agg(["size", "sum"]).nlargest(20, "sum")
    rows = [[site, f"{count:,}", f"{total:,}"] for site, count, total in totals.itertuples()]
    note = f"The first row is from {frame['_url'].iloc[0]}"
    if "_fetched_at" in frame and kind_of(fetched := frame["_fetched_at"].dropna()) == "date" and len(fetched):
        note = f"Fetched from {fetched.min():%Y-%m-%d} to {fetched.max():%Y-%m-%d}. {note}"
    return Table("Sources", ["Site", "Pages", "Rows"], rows, note)


def misses_table(model: Model, target: Target, leading: list[str]) -> Table:
    """The scored rows, worst first, with a column that names them and the `leading` features."""
    rows, predicted = model.rows(model.shown), model.shown_predictions
    truth = target.values(rows)
    columns = {"Actual": model.labelled(truth), "Predicted": model.labelled(predicted.values)}
    if not target.labels:
        columns["Miss"] = predicted.values - truth
        badness = np.abs(columns["Miss"])
    elif predicted.shares is None:
        badness = (truth != predicted.values).astype(float)
    else:
        columns["Chance given to actual"] = predicted.shares[np.arange(len(truth)), truth].round(3)
        # Every mistake comes before every right answer.
        badness = np.where(truth != predicted.values, 1, 0) - columns["Chance given to actual"]
    worst = np.argsort(-badness, kind="stable")[:MOST_ROWS]
    naming = [
        name for name, column in rows.head(500).items() if not name.startswith("_") and kind_of(column) == "text"
    ][:1]
    context = [name for name in dict.fromkeys([*naming, *leading]) if name != target.name]
    values = [values[worst].tolist() for values in columns.values()] + [
        rows[name].iloc[worst].tolist() for name in context
    ]
    listed = [
        [f"{row + 1:,}", *(NONE if pd.isna(value) else _clipped(cell(value)) for value in line)]
        for row, *line in zip(model.shown[worst], *values, strict=True)
    ]
    title = (
        f"The {len(worst)} worst of {len(rows):,} rows"
        if len(worst) < len(rows)
        else f"All {len(rows)} rows, worst first"
    )
    return Table(
        title, ["Row", *columns, *context], listed, "predictions.csv has every scored row, with all its columns."
    )


def _clipped(text: str) -> str:
    return text if len(text) <= 40 else f"{text[:39]}…"
