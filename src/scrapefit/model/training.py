"""From a dataset and its settings to a scored model."""

import logging
from typing import Any

import numpy as np
import pandas as pd

from scrapefit.dataset.dataset import Dataset
from scrapefit.errors import ModelError
from scrapefit.job.model import ModelSettings, Task
from scrapefit.model.arrays import Array
from scrapefit.model.column_kinds import simplified
from scrapefit.model.estimators.algorithms import build_pipeline, task_of
from scrapefit.model.evaluation import clusters, supervised
from scrapefit.model.evaluation.diagnosis import diagnose, few_rows
from scrapefit.model.evaluation.split import Split, split_rows
from scrapefit.model.findings import Finding, finding
from scrapefit.model.guards.choice import check_names, choose_features
from scrapefit.model.guards.duplicates import find_records
from scrapefit.model.guards.identifiers import ROW_NUMBER, find_identifiers
from scrapefit.model.model import Model
from scrapefit.model.target import Target, is_known, read_target
from scrapefit.phrases import counted

logger = logging.getLogger(__name__)


def fit_model(dataset: Dataset, settings: ModelSettings, *, given_test: int = 0) -> Model:
    """The last `given_test` rows of the dataset, if any, are the test rows."""
    check_names(dataset.frame, settings)
    supervise = not settings.clusters and task_of(settings.algorithm) != "clustering"
    usable, findings = _usable_rows(dataset.frame, settings.target if supervise else None)
    frame = simplified(dataset.frame if len(usable) == len(dataset.frame) else dataset.frame.iloc[usable])
    given = usable >= len(dataset.frame) - given_test if given_test else None
    if given is not None and not given.any():
        raise ModelError(f"No row of the test frame has a value for {settings.target!r}, so none can be scored.")
    target = read_target(dataset.frame[settings.target].iloc[usable], settings) if supervise else None
    task: Task = target.task if target else "clustering"
    logger.info("The task is %s, on %d rows, with the algorithm %s", task, len(frame), settings.algorithm)
    y = target.values(frame) if target else np.zeros(len(frame))

    described = frame.loc[:, ~frame.columns.str.startswith("_") & (frame.columns != settings.target)]
    identifiers = find_identifiers(described if given is None else described[~given])
    records, repeats = _records(frame, identifiers, settings)
    strata = y if task == "classification" else np.zeros(len(y))
    split = split_rows(frame, records, strata, settings, given)
    if target and not np.ptp(y[split.train]):
        raise ModelError(f"The target {target.name!r} is constant in the training rows. Change the split, or add rows.")
    features, doubts = choose_features(frame.iloc[split.train], target, identifiers, dataset.schema, settings)
    logger.info("The features are %s", features)
    model = Model(
        settings=settings,
        dataset=dataset,
        given_test=given_test,
        train=usable[split.train],
        test=usable[split.test],
        target=target,
        features=features,
        pipeline=build_pipeline(task, settings, y[split.train]),
    )

    metrics = model.metrics = {
        "task": task,
        "target": target.name if target else None,
        "algorithm": "kmeans" if not target and settings.algorithm == "auto" else settings.algorithm,
        "features": features,
        "rows": {"train": len(split.train), "test": len(split.test)},
        **_fit_and_score(model, target, split, usable),
    }
    verdicts = diagnose(metrics, y, target) if target else few_rows(metrics)
    metrics["findings"] = [*doubts, *repeats, *split.findings, *findings, *verdicts]
    for found in metrics["findings"]:
        logger.info("Finding (%s): %s", found["kind"], found["message"])
    return model


def _usable_rows(frame: pd.DataFrame, target: str | None) -> tuple[Array, list[Finding]]:
    if frame.empty:
        raise ModelError("There are no rows to train on.")
    totals = (
        frame["_total"].isin([True, "True", "true"]).to_numpy() if "_total" in frame else np.zeros(len(frame), bool)
    )
    unknown = ~totals & ~is_known(frame[target]) if target else np.zeros(len(frame), bool)
    findings = []
    if totals.any():
        findings.append(finding("totals", f"Left out {counted(totals.sum())} of totals.", "_total"))
    if target and unknown.any():
        message = f"Left out {counted(unknown.sum())} of {len(frame):,} with no value for '{target}'."
        findings.append(finding("missing_target", message, target))
    return np.flatnonzero(~totals & ~unknown), findings


def _records(frame: pd.DataFrame, identifiers: dict[str, str], settings: ModelSettings) -> tuple[Array, list[Finding]]:
    """Columns that are not features still tell rows apart, but identifiers may differ between copies."""
    columns = [name for name in frame if not name.startswith("_")]
    content = [name for name in columns if name not in identifiers]
    if len(content) < 2:
        return find_records(frame[columns] if columns else frame, frame[[]])
    # Row numbers start again in each table, so they are not keys. An address is one where each page gives one row.
    keys = [name for name, what in identifiers.items() if what != ROW_NUMBER]
    if {"_url", "_fetched_at"} <= set(frame) and not frame.duplicated(["_url", "_fetched_at"]).any():
        keys.append("_url")
    # In a forecast, the same item at a later time is a new observation.
    return find_records(frame[content], frame[[] if settings.split_time else keys])


def _fit_and_score(model: Model, target: Target | None, split: Split, usable: Array) -> dict[str, Any]:
    groups = np.full(len(model.frame), -1)
    groups[usable] = split.groups
    try:
        if target:
            return supervised.fit_and_score(model, target, split.folds, groups)
        return clusters.fit_and_score(model, groups)
    except (ValueError, TypeError) as error:
        settings = model.settings
        if settings.algorithm == "auto" and not settings.params:
            raise
        raise ModelError(
            f"{settings.algorithm} could not be fitted: {error} Change `params` or `algorithm`."
        ) from error
