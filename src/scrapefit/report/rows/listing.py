"""A short list of rows, each with its title, a few facts and a figure."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from scrapefit.report.model_view import ModelView
from scrapefit.report.table import Title


@dataclass(frozen=True)
class Entry:
    title: Title
    facts: list[tuple[str, str]]
    figure: str
    remark: str = ""


@dataclass(frozen=True)
class Listing:
    title: str
    entries: list[Entry]


def entry(view: ModelView, row: int, *, figure: str, remark: str = "", features: Sequence[str] = ()) -> Entry:
    known = [name for name in view.leading_features(first=features) if not pd.isna(view.frame[name].iloc[row])]
    return Entry(view.title(row), facts=[(name, view.cell(name, row)) for name in known], figure=figure, remark=remark)
