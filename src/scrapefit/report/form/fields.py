"""The form's fields: what each asks for, and what a browser's text stands for."""

from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd

from scrapefit.model.answers import inputs
from scrapefit.model.column_kinds import FEW_LEVELS, as_text, kind_of
from scrapefit.model.dtypes import is_measured, is_worded, is_yes_or_no
from scrapefit.model.model import Model
from scrapefit.report.data.profile import measurements
from scrapefit.report.model_view import ModelView
from scrapefit.terminal_text import brief

MOST_SUGGESTIONS = 500


@dataclass(frozen=True)
class Field:
    name: str
    control: Literal["input", "select", "select or input"] = "input"
    hint: str = ""
    choices: list[str] = field(default_factory=list)
    """The options of a select, or what an input suggests."""
    is_list: bool = False
    """Whether its text is of several numbers or dates, which are typed one by one."""
    value: str = ""
    error: str = ""

    def meant_by(self, sent: list[str]) -> str:
        """A browser rewrites the line breaks in a choice, so it is found again whatever its white space."""
        text = next((text for text in sent if text.strip()), "").replace("\r\n", "\n")
        if text in self.choices:
            return text
        return next((choice for choice in self.choices if choice.split() == text.split()), text)

    @property
    def entered(self) -> Any:
        if self.is_list and self.value:
            return [part.strip() for part in self.value.split(", ")]
        return self.value


def blank_fields(view: ModelView) -> list[Field]:
    """Those that matter most come first. A column that features are derived from matters as much as they do."""
    schema, weights = view.dataset.schema, dict.fromkeys(inputs(view.model), 0.0)
    page_names = {raw: name for name, raw in schema.in_place.items()}
    for feature, importance in view.importance.items():
        for name in {page_names.get(source, source) for source in (feature, *schema.sources(feature))}:
            if name in weights:
                weights[name] += importance
    return [_field(view, name) for name in sorted(weights, key=lambda name: -weights[name])]


def takes_lists(model: Model, name: str) -> bool:
    """A model keeps a list as its items in one text, so any column of text may have been one of lists."""
    return name in model.frame and is_worded(model.frame[name])


def _field(view: ModelView, name: str) -> Field:
    source = view.dataset.schema.in_place.get(name, name)  # what is typed in is the page's value, not the derived one
    kind = view.dataset.schema.types.get(source)
    is_list = kind is not None and kind.family in ("number", "date") and takes_lists(view.model, source)
    if source in view.private or source not in view.frame:
        return Field(name, is_list=is_list)
    column = view.frame[source].iloc[view.model.train]
    if is_measured(column):
        return Field(name, hint=_range_hint(view, measurements(column)))
    levels = as_text(column.dropna()).value_counts().index.drop("", errors="ignore")
    if is_yes_or_no(column):
        return Field(name, "select", choices=sorted(levels))
    if kind_of(column) == "category" and len(levels) <= FEW_LEVELS and not is_list:
        return Field(name, "select or input", choices=sorted(levels))
    hint = f"such as {brief(levels[0], 80)}" if len(levels) else ""
    return Field(name, hint=hint, choices=sorted(levels[:MOST_SUGGESTIONS]), is_list=is_list)


def _range_hint(view: ModelView, known: pd.Series) -> str:
    """Each figure is one that a row has, so the column takes it back: the median of whole numbers may not be whole."""
    if known.empty:
        return ""
    writer = view.writer(str(known.name))
    low, middle, high = (writer.cell(known.quantile(share, "lower")) for share in (0, 0.5, 1))
    return f"{low} to {high}, typically {middle}"
