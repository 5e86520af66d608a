"""The steps of a job's `dataset` block. Each is a function from one dataset to the next, listed under its key."""

import logging
from collections.abc import Callable
from dataclasses import replace

from scrapefit.dataset.batches.dataset import BatchedDataset
from scrapefit.dataset.steps.append import append
from scrapefit.dataset.steps.columns import derive, drop, rename
from scrapefit.dataset.steps.context import Context
from scrapefit.dataset.steps.filters import unique, where
from scrapefit.dataset.steps.sql import sql
from scrapefit.dataset.steps.track import track

logger = logging.getLogger(__name__)

Step = Callable[[BatchedDataset, Context], BatchedDataset]

# These make this run's rows, which `expect` then checks.
SHAPING_STEPS: dict[str, Step] = {
    "rename": rename,
    "derive": derive,
    "where": where,
    "unique": unique,
    "drop": drop,
    "sql": sql,
}

# These put a run that has passed together with the earlier ones.
HISTORY_STEPS: dict[str, Step] = {
    "append": append,
    "track": track,
}


def shape(dataset: BatchedDataset, context: Context) -> BatchedDataset:
    """This run's rows, with the user's columns before those that begin with `_`."""
    dataset = _run(SHAPING_STEPS, dataset, context)
    return dataset.only(sorted(dataset.columns, key=lambda name: name.startswith("_")))


def shape_unfiltered(dataset: BatchedDataset, context: Context) -> BatchedDataset | None:
    """For `track`, to which a row that `where` removes is not gone. None where there are no such rows."""
    if not (context.settings.track and context.settings.where and context.earlier):
        return None
    return shape(dataset, replace(context, settings=context.settings.model_copy(update={"where": None})))


def add_history(dataset: BatchedDataset, context: Context) -> BatchedDataset:
    return _run(HISTORY_STEPS, dataset, context)


def _run(steps: dict[str, Step], dataset: BatchedDataset, context: Context) -> BatchedDataset:
    """Runs, in order, the steps whose key the job sets."""
    for key, step in steps.items():
        if setting := getattr(context.settings, key):
            before = dataset.row_count, len(dataset.columns)
            dataset = step(dataset, context)
            after = dataset.row_count, len(dataset.columns)
            logger.info("%s %s: %d rows of %d columns became %d of %d", key, setting, *before, *after)
    return dataset
