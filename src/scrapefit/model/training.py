"""From a dataset and its settings to a scored model."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from scrapefit.column_names import EXCLUDED, TOTAL
from scrapefit.dataset.dataset import Dataset
from scrapefit.errors import ModelError
from scrapefit.job.model import ModelSettings, Task
from scrapefit.model.arrays import Array
from scrapefit.model.column_kinds import simplified
from scrapefit.model.estimators.algorithms import build_pipeline, final_estimator, task_of
from scrapefit.model.evaluation import clusters, supervised
from scrapefit.model.evaluation.diagnosis import diagnose, few_rows
from scrapefit.model.evaluation.importance import permutation_importance
from scrapefit.model.evaluation.unseen_entities import check_entities
from scrapefit.model.features.near_misses import with_near_misses
from scrapefit.model.findings import Finding, finding, quoted
from scrapefit.model.guards.choice import check_names
from scrapefit.model.guards.chosen_columns import ChosenColumns
from scrapefit.model.model import Model
from scrapefit.model.plan import make_plan
from scrapefit.model.target import is_known, is_total, read_target
from scrapefit.phrases import counted

logger = logging.getLogger(__name__)


def fit_model(dataset: Dataset, settings: ModelSettings, *, given_test: int = 0) -> Model:
    """The last `given_test` rows of the dataset, if any, are the test rows."""
    check_names(dataset.frame, settings)
    dataset = with_near_misses(dataset, [name for name in dataset.frame if name != settings.target])
    supervise = not settings.clusters and task_of(settings.algorithm) != "clustering"
    usable, left_out = _usable_rows(dataset.frame, settings.target if supervise else None)
    frame = simplified(dataset.frame if len(usable) == len(dataset.frame) else dataset.frame.iloc[usable])
    given = usable >= len(dataset.frame) - given_test if given_test else None
    if given is not None and not given.any():
        raise ModelError(f"No row of the test frame has a value for {settings.target!r}, so none can be scored.")
    target = read_target(dataset.frame[settings.target].iloc[usable], settings) if supervise else None
    task: Task = target.task if target else "clustering"
    logger.info("The task is %s, on %d rows, with the algorithm %s", task, len(frame), settings.algorithm_name)

    plan = make_plan(frame, dataset.schema, target, settings, given)
    logger.info("The features are %s", plan.features)
    y = target.values(frame) if target else np.zeros(len(frame))
    pipeline = build_pipeline(task, settings, y[plan.split.train])
    split = plan.split.within(usable, len(dataset.frame))
    model = Model(
        settings=settings,
        dataset=dataset,
        given_test=given_test,
        train=split.train,
        test=split.test,
        folds=split.folds,
        target=target,
        features=plan.features,
        pipeline=Pipeline([("choose", ChosenColumns(plan.features)), *pipeline.steps]),
    )
    metrics = model.metrics = {
        "task": task,
        "target": target.name if target else None,
        "algorithm": "kmeans" if not target and settings.algorithm_name == "auto" else settings.algorithm_name,
        "features": plan.features,
        "rows": {"train": len(split.train), "test": len(split.test)},
        "split": {"time": split.timeline.column if split.timeline else None, "entity": plan.panel_key},
    }
    with _blaming_the_estimator(settings):
        metrics |= (
            supervised.fit_and_score(model, target, split) if target else clusters.fit_and_score(model, split.groups)
        )
        about_entities = check_entities(model, target, split, plan.identifiers) if target else []
    metrics["importance"] = permutation_importance(model)
    verdicts = diagnose(metrics, y, target) if target else few_rows(metrics)
    metrics["findings"] = [*plan.findings, *about_entities, *left_out, *_members_left_out(model), *verdicts]
    for found in metrics["findings"]:
        logger.info("Finding (%s): %s", found["kind"], found["message"])
    return model


def _usable_rows(frame: pd.DataFrame, target: str | None) -> tuple[Array, list[Finding]]:
    if frame.empty:
        raise ModelError("There are no rows to train on.")
    totals = is_total(frame)
    excluded = frame[EXCLUDED].isin([True]).to_numpy() if EXCLUDED in frame else np.zeros(len(frame), bool)
    unknown = ~totals & ~excluded & ~is_known(frame[target]) if target else np.zeros(len(frame), bool)
    findings = []
    if totals.any():
        findings.append(finding("totals", f"Left out {counted(totals.sum())} of totals.", TOTAL))
    if excluded.any():
        findings.append(finding("excluded", f"Left out {counted(excluded.sum())} that `where` now removes.", EXCLUDED))
    if target and unknown.any():
        message = f"Left out {counted(unknown.sum())} of {len(frame):,} with no value for '{target}'."
        findings.append(finding("missing_target", message, target))
    return np.flatnonzero(~totals & ~excluded & ~unknown), findings


def _members_left_out(model: Model) -> list[Finding]:
    reasons = getattr(final_estimator(model.pipeline), "left_out_", {})
    return [
        finding(
            "left_out", f"`auto` did without {quoted([name for name in reasons if reasons[name] == reason])}: {reason}"
        )
        for reason in dict.fromkeys(reasons.values())
    ]


@contextmanager
def _blaming_the_estimator(settings: ModelSettings) -> Iterator[None]:
    """An estimator that the user chose may refuse its `params` or the rows. Ours doing so would be a bug."""
    try:
        yield
    except (ValueError, TypeError) as error:
        if settings.algorithm_name == "auto" and not settings.params:
            raise
        raise ModelError(
            f"{settings.algorithm_name} could not be fitted: {error} Change `params` or `algorithm`."
        ) from error
