"""Raw new rows in, predictions out: what the library, the command line and the form share."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from scrapefit.dataset.dataset import Dataset
from scrapefit.errors import DataError, DataWarning, ModelError
from scrapefit.extract.rows import free_name
from scrapefit.model.column_kinds import as_text, simplified
from scrapefit.model.features.near_misses import with_near_misses
from scrapefit.model.findings import quoted
from scrapefit.model.model import Model
from scrapefit.model.predictions import Predictions
from scrapefit.model.uncertainty.gaps import gaps_by_row
from scrapefit.model.uncertainty.reasons import reasons
from scrapefit.phrases import did_you_mean, offer_nearest

LEVEL = 0.9


class UnfitValues(DataError):
    """Values that do not fit their columns; `fields` holds a message for each."""

    def __init__(self, fields: dict[str, str]) -> None:
        super().__init__(" ".join(fields.values()))
        self.fields = fields


def inputs(model: Model) -> list[str]:
    """The columns to ask for: the features, with each derived one replaced by what it is made from."""
    schema, names = model.dataset.schema, []
    for feature in model.features:
        roots = sorted(source for source in schema.sources(feature) if not schema.sources(source))
        known = roots and all(root in model.frame and root != model.settings.target for root in roots)
        names += roots if known else [feature]
    page_names = {raw: name for name, raw in schema.in_place.items()}
    return list(dict.fromkeys(page_names.get(name, name) for name in names))


def settable(model: Model) -> list[str]:
    """Every column that may be given a value: also a derived feature, and a text whose regex groups are inputs."""
    asked = inputs(model)
    return list(dict.fromkeys([*asked, *model.features, *sorted(model.dataset.schema.raw_columns(asked))]))


def type_rows(model: Model, rows: pd.DataFrame, strict: bool = False) -> pd.DataFrame:
    """The features of new rows, typed as in training. Other columns are not even looked at."""
    schema = model.dataset.schema
    rows = schema.with_own_names(rows.rename(columns=str))
    needed = set(model.features).union(*map(schema.sources, model.features))
    needed |= schema.raw_columns(needed)
    wanted = rows.loc[:, rows.columns.isin(needed | {f"_{name}_text" for name in model.features})]
    if repeated := wanted.columns[wanted.columns.duplicated()].tolist():
        raise ModelError(f"The new rows have more than one column named {quoted(repeated)}. Rename or drop the extra.")
    typed = schema.apply(wanted, strict=strict)
    if absent := [name for name in model.features if name not in typed]:
        others = [name for name in rows if name not in needed]
        advice = offer_nearest(absent[0], others) if len(absent) == 1 else ""
        hint = advice or "Add what is absent, left empty if unknown."
        raise ModelError(f"The model needs {quoted(absent)}, which the new rows lack. {hint}")
    return simplified(with_near_misses(Dataset(typed, schema), model.features).frame[model.features])


def type_values(model: Model, records: list[Mapping[str, Any]]) -> pd.DataFrame:
    """Type values that someone entered. One that is left out or blank is missing; one that does not fit is refused."""
    schema, faults = model.dataset.schema, {}
    given = [name for name in settable(model) if any(name in record for record in records)]
    names = dict.fromkeys([*(name for name in inputs(model) if schema.raw_columns([name]).isdisjoint(given)), *given])
    rows = pd.DataFrame({name: [_entered(record.get(name)) for record in records] for name in names})
    for name in names:
        try:
            schema.apply(schema.with_own_names(rows[[name]]), strict=True)
        except DataError as error:
            faults[name] = str(error)
    if faults:
        raise UnfitValues(faults)
    return type_rows(model, rows, strict=True)


def _entered(value: Any) -> Any:
    return (value.strip() or None) if isinstance(value, str) else value


def answer_table(model: Model, typed: pd.DataFrame, predicted: Predictions) -> pd.DataFrame:
    """Each prediction for these rows, with its interval or its class shares, and any reason to trust it less."""
    columns: dict[str, Any] = {"predicted" if model.target else "cluster": model.labelled(predicted.values)}
    width = None
    if model.is_regression:
        columns["low"], columns["high"] = model.interval(typed, predicted.values, LEVEL)
        width = columns["high"] - columns["low"]
    if model.target and predicted.shares is not None:
        columns |= {f"p({label})": share for label, share in zip(model.target.labels, predicted.shares.T, strict=True)}
    columns["reason"] = reasons(model, typed, predicted, width, LEVEL)
    return pd.DataFrame(columns)


def answer_records(model: Model, typed: pd.DataFrame, predicted: Predictions) -> list[dict[str, Any]]:
    """The same as JSON values, with the features that are `missing` and those whose category is `unseen`."""
    gaps = gaps_by_row(model.gap_finder.find(typed[model.features]))
    records = []
    for row, answer in enumerate(answer_table(model, typed, predicted).to_dict("records")):
        record = {"prediction": answer["predicted" if model.target else "cluster"]}
        if model.is_regression:
            record |= {"low": answer["low"], "high": answer["high"], "level": LEVEL}
        if model.target and predicted.shares is not None:
            record["shares"] = {str(label): answer[f"p({label})"] for label in model.target.labels}
        record["missing"] = [gap.column for gap in gaps[row] if gap.kind == "blank"]
        record["unseen"] = [gap.column for gap in gaps[row] if gap.kind == "unseen"]
        records.append(record | {"reason": answer["reason"]})
    return records


def warn_of_unseen(model: Model, typed: pd.DataFrame) -> None:
    """Name the categories that no training row has, unless new ones are usual in their column."""
    finder = model.gap_finder
    for gap, rows in finder.find_unseen(typed).items():
        if gap not in finder.familiar or len(typed) == 1:
            values = as_text(typed[gap.column][rows]).unique().tolist()
            advice = did_you_mean(values[0], finder.levels[gap.column].drop("", errors="ignore"))
            message = f"No training row has {quoted(values)} for {gap.column!r}. {advice if len(values) == 1 else ''}"
            warnings.warn(message.strip(), DataWarning, stacklevel=4)


def scored_table(model: Model) -> pd.DataFrame:
    """The content of `predictions.csv`."""
    rows = model.rows(model.shown).reset_index(drop=True)
    table = pd.DataFrame(
        {"_row": model.shown + 1, "_part": np.where(np.isin(model.shown, model.test), "test", "train")}
    )
    if model.target:
        table["actual"] = rows.pop(model.target.name)
    return beside(table.join(answer_table(model, rows, model.shown_predictions)), rows)


def beside(answers: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    """The answers, then their rows. Of two columns with one name, the row's gets `_2`."""
    clashes = {name: free_name(name, {*answers, *rows}) for name in rows if name in answers}
    return answers.join(rows.rename(columns=clashes))
