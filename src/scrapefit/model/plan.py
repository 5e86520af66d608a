"""What is settled before anything is fitted: which rows train, and on which columns."""

import logging
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from scrapefit.column_names import is_about_the_row
from scrapefit.dataset.schema import Schema
from scrapefit.errors import ModelError
from scrapefit.job.model import ModelSettings
from scrapefit.model.arrays import Array
from scrapefit.model.evaluation.split import Split, split_rows
from scrapefit.model.findings import Finding, finding
from scrapefit.model.guards.choice import choose_features
from scrapefit.model.guards.drift import drifting_date
from scrapefit.model.guards.duplicates import find_records
from scrapefit.model.guards.entities import panel_key
from scrapefit.model.guards.identifiers import ROW_NUMBER, find_identifiers
from scrapefit.model.guards.residuals import outcomes
from scrapefit.model.target import Target

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plan:
    split: Split
    features: list[str]
    identifiers: list[str]
    findings: list[Finding]
    panel_key: list[str]
    """Under a split by time, the columns that name the entities that are followed through it."""


def make_plan(
    frame: pd.DataFrame, schema: Schema, target: Target | None, settings: ModelSettings, given: Array | None
) -> Plan:
    """The plan that the settings ask for. If they leave the split open and the target drifts, it is by time."""
    plan = _plan_as_told(frame, schema, target, settings, given)
    if not target or settings.split_time is not None or settings.split_by:
        return plan
    test_share = settings.test if given is None else 0
    date = drifting_date(frame, plan.split.train, plan.split.groups, plan.features, target, test_share)
    if date is None:
        return plan
    seen = f"'{target.name}' drifts with '{date}'"
    try:
        by_time = _plan_as_told(frame, schema, target, settings.model_copy(update={"split_time": date}), given)
    except ModelError as error:
        logger.info("The split stays random: %s", error)
        message = f"{seen}, but the rows cannot be split by time. Later rows will be harder than the scores suggest."
        return replace(plan, findings=[*plan.findings, finding("drift", message, date)])
    message = f"{seen}, so the model was scored on later rows than it learnt from. `split_time: false` draws at random"
    message += ", and `test: 0` learns from the latest rows too." if test_share else "."
    return replace(by_time, findings=[*by_time.findings, finding("drift", message, date)])


def _plan_as_told(
    frame: pd.DataFrame, schema: Schema, target: Target | None, settings: ModelSettings, given: Array | None
) -> Plan:
    y = target.values(frame) if target else np.zeros(len(frame))
    described = frame[[name for name in frame if not is_about_the_row(name) and name != settings.target]]
    identifiers = find_identifiers(described if given is None else described[~given])
    records, repeats = _records(frame, identifiers, settings)
    strata = y if target and target.labels else np.zeros(len(y))
    split = split_rows(frame, records, strata, settings, given)
    if target and not np.ptp(y[split.train]):
        raise ModelError(f"The target {target.name!r} is constant in the training rows. Change the split, or add rows.")
    train = frame.iloc[split.train]
    features, doubts = choose_features(train, target, identifiers, schema, settings)
    key = []
    if target and split.timeline:
        names = train.drop(columns=[target.name, split.timeline.column])
        key = panel_key(names, split.timeline.times[split.train], outcomes(y[split.train], target))
    findings = [*doubts, *repeats, *split.findings]
    return Plan(split=split, features=features, identifiers=list(identifiers), findings=findings, panel_key=key)


def _records(frame: pd.DataFrame, identifiers: dict[str, str], settings: ModelSettings) -> tuple[Array, list[Finding]]:
    """Columns that are not features still tell rows apart, but identifiers may differ between copies."""
    columns = [name for name in frame if not is_about_the_row(name)]
    content = [name for name in columns if name not in identifiers]
    if len(content) < 2:
        return find_records(frame[columns] if columns else frame, frame[[]])
    # Row numbers start again in each table, so they are not keys. An address is one where each page gives one row.
    keys = [name for name, what in identifiers.items() if what != ROW_NUMBER]
    if {"_url", "_fetched_at"} <= set(frame) and not frame.duplicated(["_url", "_fetched_at"]).any():
        keys.append("_url")
    # In a forecast, the same item at a later time is a new observation.
    return find_records(frame[content], frame[[] if settings.split_time else keys])
