"""Whether the target moves with a date. If it does, rows drawn at random are easier to predict than later ones."""

import logging

import numpy as np
import pandas as pd
from scipy import stats

from scrapefit.column_names import is_about_the_row
from scrapefit.model.arrays import Array, sampled
from scrapefit.model.column_kinds import as_floats, kind_of
from scrapefit.model.guards.entities import entity_codes, panel_key
from scrapefit.model.guards.identifiers import words_of
from scrapefit.model.guards.residuals import group_means, outcomes, residuals, terms_of
from scrapefit.model.target import Target

logger = logging.getLogger(__name__)

# The most often that a date which does not matter is taken to.
FALSE_ALARMS = 0.015
# However sure, a drift that is less than this share of the variation flatters no score.
LEAST_SHARE = 0.03
FEWEST_ROWS, FEWEST_MOMENTS = 20, 3
ROWS_INSPECTED = 20_000
STRETCHES = 8
# Such a date gives a thing's age. New rows do not come in its order.
AGE_WORDS = {
    *("born", "birth", "birthday", "birthdate", "dob", "built", "founded", "established", "manufactured"),
    *("registration", "geboren", "geburtsdatum", "baujahr", "erstzulassung", "생년월일", "준공일", "설립일", "연식"),
}


def drifting_date(
    frame: pd.DataFrame, train: Array, groups: Array, features: list[str], target: Target, test_share: float
) -> str | None:
    """The date that the target most surely drifts with, if any.

    Only rows that would train under either split have a say: those of `train` that are not among the latest.
    """
    dates = [name for name, column in frame.items() if _is_timeline(column)]
    others = [name for name in features if kind_of(frame[name]) != "date"]
    chances = {}
    for name in dates:
        times = as_floats(frame[name])
        last = np.nanquantile(times, 1 - test_share, method="lower")
        early = train[times[train] <= last]
        # Duplicates and siblings agree for reasons of their own, so one stands for all that share its date.
        early = early[~pd.DataFrame({"group": groups[early], "time": times[early]}).duplicated()]
        rows = frame.iloc[sampled(early, ROWS_INSPECTED)].sort_values(name, kind="stable")
        if len(rows) >= FEWEST_ROWS and rows[name].nunique() >= FEWEST_MOMENTS:
            chances[name] = _chance_without_drift(rows, name, others, target) * len(dates)
            logger.info("Were %r not to matter, the chance of such drift would be %.2g", name, min(chances[name], 1))
    return min((name for name in chances if chances[name] < FALSE_ALARMS), key=lambda name: chances[name], default=None)


def _is_timeline(column: pd.Series) -> bool:
    if is_about_the_row(str(column.name)) or not pd.api.types.is_datetime64_any_dtype(column):
        return False
    return column.notna().mean() >= 0.8 and not words_of(column.name) & AGE_WORDS


def _chance_without_drift(rows: pd.DataFrame, date: str, features: list[str], target: Target) -> float:
    """The smallest p-value of several tests, times their number. The rows are in order of time."""
    times, values = as_floats(rows[date]), outcomes(target.values(rows), target)
    entities = np.zeros(len(rows), int)
    if key := panel_key(rows.drop(columns=target.name), times, values):
        entities = entity_codes(rows[key])
    # The week and the day come round again, so their patterns are no drift.
    cycles = pd.DataFrame({"weekday": rows[date].dt.day_of_week, "hour": rows[date].dt.hour}).astype("category")
    cycles = cycles.loc[:, cycles.nunique() <= rows[date].nunique() / 5].add_prefix("_")
    # Features can hide a drift in their noise, or soak it up by drifting themselves, so look with them and without.
    choices = (cycles, pd.concat([cycles, rows[features]], axis=1))
    views = [residuals(values, (terms_of(column) for _, column in known.items())) for known in choices]
    chances = []
    for view in views:
        for series in (view - group_means(view, entities)).T:
            if series.std() > 1e-9:
                chances += [_trend(series, times), _shifts(series, times), _memory(series, entities)]
    return min(chances, default=1.0) * max(len(chances), 1)


def _trend(series: Array, times: Array) -> float:
    found = stats.pearsonr(stats.rankdata(times), series)
    return float(found.pvalue) if found.statistic**2 >= LEAST_SHARE else 1.0


def _shifts(series: Array, times: Array) -> float:
    """Whether stretches of time differ in level: an analysis of variance."""
    stretches = (stats.rankdata(times, "min") - 1) * min(STRETCHES, len(times) // 6) // len(times)
    count = len(np.unique(stretches))
    share = group_means(series, stretches).var() / series.var()
    if count < 2 or share < LEAST_SHARE:
        return 1.0
    ratio = share / max(1 - share, 1e-12) * (len(series) - count) / (count - 1)
    return float(stats.f.sf(ratio, count - 1, len(series) - count))


def _memory(series: Array, entities: Array) -> float:
    """Whether each value is like the same entity's last, as in a random walk."""
    last = pd.Series(series).groupby(entities).shift().to_numpy()
    known = ~np.isnan(last)
    if known.sum() < FEWEST_ROWS // 2:
        return 1.0
    likeness = (series[known] * last[known]).mean() / series.var()
    return float(stats.norm.sf(likeness * np.sqrt(known.sum()))) if likeness >= 3 * LEAST_SHARE else 1.0
