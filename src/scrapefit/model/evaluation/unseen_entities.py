"""The score on entities that the model has never seen, where the split left each on both sides."""

import numpy as np

from scrapefit.model.arrays import Array
from scrapefit.model.column_kinds import as_floats
from scrapefit.model.evaluation.scores import Scores, score
from scrapefit.model.evaluation.split import Split
from scrapefit.model.evaluation.validation import predict_by_refit
from scrapefit.model.findings import Finding, finding, quoted
from scrapefit.model.guards.duplicates import connected_groups
from scrapefit.model.guards.entities import entity_codes, panel_key, telling_entity
from scrapefit.model.guards.residuals import outcomes
from scrapefit.model.model import Model
from scrapefit.model.predictions import Predictions
from scrapefit.model.target import Target

FEWEST_ENTITIES = 5
ROWS_INSPECTED = 20_000
ROUNDS = 3
# One round is enough with more rows than this, and no round fits on more.
ROWS_FITTED = 1500


def check_entities(model: Model, target: Target, split: Split, identifiers: list[str]) -> list[Finding]:
    """Add the score to the model's metrics, and report it, if there are entities that matter."""
    key = model.metrics["split"]["entity"] or _recurring(model, target, identifiers)
    scores = _score_unseen(model, target, split, key) if key else None
    if scores is None:
        return []
    model.metrics["scores"]["unseen_entities"] = scores
    return [_finding(model, key, scores)]


def _recurring(model: Model, target: Target, identifiers: list[str]) -> list[str]:
    """The key of a panel that was split at random, or else a name that says much about the target."""
    rows = model.rows(model.train[:ROWS_INSPECTED])
    values = outcomes(target.values(rows), target)
    columns = rows[list(dict.fromkeys([*model.features, *identifiers, *model.settings.drop]))]
    columns = columns.drop(columns=target.name, errors="ignore")
    for _, dates in columns.select_dtypes(["datetime", "datetimetz"]).items():
        if key := panel_key(columns, as_floats(dates), values):
            return key
    name = telling_entity(columns, model.features, values)
    return [name] if name else []


def _score_unseen(model: Model, target: Target, split: Split, key: list[str]) -> Scores | None:
    """Hold out whole entities from the training rows. Under a split by time, score them on the latest fold alone."""
    train, random = model.train, np.random.default_rng(model.settings.seed)
    entities = entity_codes(model.rows(train)[key])
    groups = connected_groups(len(train), [entities, split.groups[train]])
    if groups.max() + 1 < FEWEST_ENTITIES or groups.max() + 1 == len(np.unique(split.groups[train])):
        return None
    rounds = random.permutation(groups.max() + 1)[groups] % ROUNDS
    may_fit = may_score = np.ones(len(train), bool)
    if split.looks_forward:
        may_score = np.isin(train, split.validated)
        may_fit = ~may_score
    scored: list[Array] = []
    parts = []
    for turn in range(ROUNDS if len(train) <= ROWS_FITTED else 1):
        fit, held = train[may_fit & (rounds != turn)], train[may_score & (rounds == turn)]
        if fit.size and held.size:
            scored.append(random.permutation(held)[:ROWS_FITTED])
            parts.append(predict_by_refit(model, target, np.sort(random.permutation(fit)[:ROWS_FITTED]), scored[-1]))
    if not parts:
        return None
    return score(target.values(model.rows(np.concatenate(scored))), Predictions.joined(parts), target)


def _finding(model: Model, key: list[str], scores: Scores) -> Finding:
    count = entity_codes(model.rows(model.train)[key]).max() + 1
    if model.is_regression:
        result = "R² is undefined" if scores["r2"] is None else f"R² is {scores['r2']:z.2f}"
    else:
        result = f"accuracy is {scores['accuracy']:.1%}"
    message = (
        f"Each of the {count:,} values of {quoted(key)} recurs on many rows, on both sides of the split, so the scores "
        f"hold for those. On ones that the model has never seen, {result}. `split_by` tests on new ones only."
    )
    return finding("groups", message, *key)
