"""The step `append`: earlier runs' rows, then this run's."""

from dataclasses import replace

from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.steps.context import Context
from scrapefit.dataset.steps.continued import continued, run_stamp
from scrapefit.dataset.steps.filters import repeats

STAMP = "_fetched_at"


def append(dataset: Dataset, context: Context) -> Dataset:
    dataset = replace(dataset, frame=dataset.frame.assign(**{STAMP: run_stamp(context.started)}))
    earlier = context.earlier
    if earlier is None:
        return dataset
    if dataset.frame.empty:
        return replace(earlier, notes=dataset.notes)

    dataset = continued(earlier, dataset, key="dataset.append")
    if not context.settings.unique:
        return dataset
    is_replaced = repeats(dataset.frame, context.settings.unique, keep="last")
    return replace(dataset, frame=dataset.frame[~is_replaced].reset_index(drop=True))


def without_run(history: Dataset, started: float) -> Dataset | None:
    """The other runs' rows, if there are any. A run that is resumed or read again replaces its own."""
    frame = history.frame
    if STAMP in frame:
        frame = frame[frame[STAMP] != run_stamp(started)]
    return None if frame.empty else replace(history, frame=frame)
