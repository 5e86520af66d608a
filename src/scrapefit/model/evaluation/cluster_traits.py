"""What sets each cluster apart from the other rows."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from scrapefit.model.arrays import Array
from scrapefit.model.column_kinds import as_floats, as_text, kind_of
from scrapefit.model.dtypes import is_yes_or_no

MOST_TRAITS = 3
MARKED = 0.4
ROWS_READ_FOR_WORDS = 5000


class Trait(NamedTuple):
    strength: float
    """The gap to the other rows, in standard deviations. A share's deviation is taken to be a half."""
    words: str
    facts: dict[str, Any]


def describe_clusters(rows: pd.DataFrame, labels: Array) -> list[dict[str, Any]]:
    """The `clusters` of the metrics."""
    columns = [rows[name].reset_index(drop=True) for name in rows]
    profiles = []
    for label in np.unique(labels):
        members = labels == label
        traits = [] if members.all() else [_trait(column, members) for column in columns]
        marked = sorted((trait for trait in traits if trait and trait.strength >= MARKED), key=lambda t: -t.strength)
        profiles.append(
            {
                "cluster": int(label),
                "rows": int(members.sum()),
                "label": ", ".join(trait.words for trait in marked[:MOST_TRAITS]) or "near the average",
                "traits": [trait.facts for trait in marked[:MOST_TRAITS]],
                "typical": {column.name: _typical(column, members) for column in columns if kind_of(column) != "text"},
            }
        )
    return profiles


def _trait(column: pd.Series, members: Array) -> Trait | None:
    if kind_of(column) == "text":
        return _word_trait(column, members)
    if _has_levels(column):
        return _level_trait(as_text(column), members)
    known = ~np.isnan(as_floats(column))
    if not known[members].any() or not known[~members].any():
        return _level_trait(pd.Series(np.where(known, "given", ""), name=column.name), members)
    return _range_trait(column[known], members[known])


def _has_levels(column: pd.Series) -> bool:
    return kind_of(column) == "category" or is_yes_or_no(column)


def _level_trait(texts: pd.Series, members: Array) -> Trait:
    """A blank is the level ""."""
    inside, outside = (texts[rows].value_counts(normalize=True) for rows in (members, ~members))
    level, share, others = _most_marked(inside, outside)
    words = f"{texts.name} {level}" if level else f"no {texts.name}"
    return Trait(2 * (share - others), words, {"column": texts.name, "level": level, "share": share, "others": others})


def _word_trait(column: pd.Series, members: Array) -> Trait | None:
    def word_shares(rows: Array) -> pd.Series:
        texts = as_text(column[rows].iloc[:: 1 + rows.sum() // ROWS_READ_FOR_WORDS])
        return texts.str.findall(r"\w\w+").map(np.unique).explode().value_counts() / len(texts)

    inside, outside = word_shares(members), word_shares(~members)
    if inside.empty:
        return None
    word, share, others = _most_marked(inside, outside)
    facts = {"column": column.name, "word": word, "share": share, "others": others}
    return Trait(2 * (share - others), f"{column.name} has {word}", facts)


def _most_marked(inside: pd.Series, outside: pd.Series) -> tuple[str, float, float]:
    """The value whose share inside the cluster most exceeds its share outside, and those two shares."""
    value = inside.sub(outside, fill_value=0)[inside.index].idxmax()
    return str(value), float(inside[value]), float(outside.get(value, 0))


def _range_trait(known: pd.Series, members: Array) -> Trait | None:
    values = as_floats(known)
    low, middle, high = np.quantile(values[members], [0.25, 0.5, 0.75])
    others = np.median(values[~members])
    if low <= others <= high:
        return None
    shift = float((middle - others) / values.std())
    above, below = ("late", "early") if kind_of(known) == "date" else ("high", "low")
    facts = {
        "column": known.name,
        "low": _plain(known[members].quantile(0.25, "nearest")),
        "high": _plain(known[members].quantile(0.75, "nearest")),
        "others": _plain(known[~members].quantile(0.5, "nearest")),
    }
    return Trait(abs(shift), f"{above if shift > 0 else below} {known.name}", facts)


def _typical(column: pd.Series, members: Array) -> Any:
    if _has_levels(column):
        return as_text(column[members]).value_counts().index[0] or "missing"
    known = column[members & ~np.isnan(as_floats(column))]
    return _plain(known.mean()) if len(known) else None


def _plain(value: Any) -> Any:
    """As JSON can hold it."""
    return f"{value:%Y-%m-%d}" if isinstance(value, pd.Timestamp) else float(value)
