"""Which columns the model may learn from."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from scrapefit.column_names import is_about_the_row
from scrapefit.dataset.schema import Schema
from scrapefit.errors import ModelError
from scrapefit.job.model import ModelSettings
from scrapefit.model.arrays import Array, sampled
from scrapefit.model.column_kinds import as_floats, as_text, kind_of
from scrapefit.model.findings import Finding, finding, quoted
from scrapefit.model.guards.formulas import Term, find_formula
from scrapefit.model.guards.leaks import how_it_leaks, quotes_target
from scrapefit.model.guards.quotes import Quotes
from scrapefit.model.target import Target
from scrapefit.phrases import did_you_mean

ROWS_INSPECTED = 5000


@dataclass(frozen=True)
class Suspect:
    kind: str
    culprits: tuple[str, ...]
    reason: str
    accomplices: tuple[str, ...] = ()


def check_names(frame: pd.DataFrame, settings: ModelSettings) -> None:
    named = {"target": [settings.target], "features": settings.features or (), "drop": settings.drop}
    for key, names in {**named, "split_by": [settings.split_by], "split_time": [settings.split_time or None]}.items():
        for name in names:
            if name is not None and name not in frame:
                raise ModelError(f"`{key}` names {name!r}, but there is no such column. {did_you_mean(name, frame)}")
    if about_rows := [name for name in settings.features or () if is_about_the_row(name)]:
        raise ModelError(f"{quoted(about_rows)} cannot be in `features`: names that begin with _ are about the row.")


def choose_features(
    train: pd.DataFrame, target: Target | None, identifiers: dict[str, str], schema: Schema, settings: ModelSettings
) -> tuple[list[str], list[Finding]]:
    """The features, judged on the training rows alone, and a finding for each column that is in doubt."""
    unwanted = {settings.target, *settings.drop}
    if not settings.features:
        unwanted.add(settings.split_by)
    named = dict.fromkeys(settings.features or train)
    offered = [name for name in named if name not in unwanted and not is_about_the_row(name)]
    constant = [name for name in offered if _is_constant(train[name])]
    features = [name for name in offered if name not in constant]
    findings = []
    if constant:
        message = f"Left out {quoted(constant)}, with the same value, or none, in every training row."
        findings.append(finding("constant", message, *constant))
    insisted = bool(settings.features) or len(features) == 1
    sample = train.iloc[np.sort(sampled(len(train), ROWS_INSPECTED))]
    for suspect in list(_suspects(sample, features, target, identifiers, schema)):
        columns = (*suspect.culprits, *suspect.accomplices)
        if not insisted:
            features = [name for name in features if name not in suspect.culprits]
            message = f"{suspect.reason} Left out {quoted(suspect.culprits)}; `features` can bring it back."
            findings.append(finding(suspect.kind, message, *columns))
        elif suspect.kind == "leak":
            why = "`features` names it" if settings.features else "there is no other feature"
            message = (
                f"{suspect.reason} It was kept because {why}, so the scores hold only where it is known in advance."
            )
            findings.append(finding(suspect.kind, message, *columns))
    if not features:
        reasons = " ".join(found["message"] for found in findings)
        raise ModelError(f"No column is left to learn from. {reasons or 'Add a column, or shorten `drop`.'}")
    return features, findings


def _is_constant(column: pd.Series) -> bool:
    # The first rows settle it for most columns.
    return all(rows.nunique(dropna=False) < 2 for rows in (column.head(100), column))


def _suspects(
    rows: pd.DataFrame, features: list[str], target: Target | None, identifiers: dict[str, str], schema: Schema
) -> Iterator[Suspect]:
    leaks = list(_leaks(rows[features], target.values(rows), target, identifiers, schema)) if target else []
    yield from leaks
    leaking = {name for leak in leaks for name in leak.culprits}
    for name in features:
        if name in identifiers and name not in leaking:
            yield Suspect("identifier", (name,), f"'{name}' {identifiers[name]}, which says nothing about a new row.")


def _leaks(
    features: pd.DataFrame, y: Array, target: Target, identifiers: dict[str, str], schema: Schema
) -> Iterator[Suspect]:
    # Quotes and formulas are sought in the first rows only, which in a sorted table would be much alike.
    shuffled = sampled(len(y))
    terms = []
    for name, column in features.items():
        how = _derivation(name, target.name, schema) or how_it_leaks(column, y, target)
        own_terms = []
        if kind_of(column) in ("number", "date"):
            own_terms = [Term(name, as_floats(column)[shuffled])]
        elif not how and not target.labels:
            quotes = Quotes(as_text(column.iloc[shuffled]))
            own_terms = [Term(name, figures, unit) for unit, figures in quotes.columns()]
            how = f"quotes the value of '{target.name}'" if quotes_target(quotes, y[shuffled]) else None
        if how:
            yield Suspect("leak", (name,), f"'{name}' gives the answer away: it {how}.")
        elif name not in identifiers:
            terms += own_terms
    while leak := find_formula(terms, y[shuffled], target):
        reason = f"{quoted(leak.columns)} together give the answer away: '{target.name}' can be worked out from them."
        yield Suspect("leak", leak.culprits, reason, tuple(name for name in leak.columns if name not in leak.culprits))
        terms = [term for term in terms if term.column not in leak.culprits]


def _derivation(name: str, target: str, schema: Schema) -> str | None:
    sources, ingredients = schema.sources(name), schema.sources(target)
    if target in sources:
        return f"is derived from '{target}'"
    if name in ingredients:
        return f"is what '{target}' is derived from"
    return f"is derived from the same columns as '{target}'" if sources & ingredients else None
