"""The baseline of a forecast: repeat the value from the latest earlier date."""

import numpy as np
import pandas as pd

from scrapefit.model.arrays import Array
from scrapefit.model.evaluation.split import times_of
from scrapefit.model.guards.entities import entity_codes
from scrapefit.model.model import Model
from scrapefit.model.predictions import Predictions
from scrapefit.model.target import Target


def last_values(model: Model, target: Target, rows: Array) -> Predictions:
    """For a model that is split by time. Every earlier row counts, test rows too; in a panel, the entity's own first.

    Several rows at that date give their mean, or their commonest class.
    """
    known = np.union1d(np.flatnonzero(model.folds >= 0), model.test)
    frame, split = model.rows(known), model.metrics["split"]
    y, times = target.values(frame), times_of(frame[split["time"]])
    values = np.eye(len(target.labels))[y] if target.labels else y[:, None]
    last = _latest_earlier(values, times, np.zeros(len(y), int))
    if split["entity"]:
        entities = entity_codes(frame[split["entity"]])
        own = _latest_earlier(values, times, entities)
        last = np.where(np.isnan(own) | (entities < 0)[:, None], last, own)
    last = np.where(np.isnan(last), values[np.isin(known, model.train)].mean(axis=0), last)[
        np.searchsorted(known, rows)
    ]
    return Predictions(last.argmax(axis=1) if target.labels else last[:, 0])


def _latest_earlier(values: Array, times: Array, entities: Array) -> Array:
    by_moment = pd.DataFrame(values).groupby([entities, times])
    return by_moment.mean().groupby(level=0).shift().to_numpy()[by_moment.ngroup()]
