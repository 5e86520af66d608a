"""The rows of followed pages, joined to the rows whose links led to them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scrapefit.dataset.assemble.level import Level
from scrapefit.dataset.typing.arrow import TEXT
from scrapefit.dataset.typing.decision import Origin
from scrapefit.extract.page_rows import NO_LINK, PageRows
from scrapefit.extract.rows import free_name
from scrapefit.job.rules import EVERY_COLUMN, TypeRule

_SHARED_COLUMNS = ("_url", "_parent", "_error", "_total")  # one for both levels, in which the child's value wins


def join_followed(parent: Level, child: Level, errors: Mapping[int, str]) -> Level:
    """A left join. `errors` says, for a branch that gave nothing, why."""
    followed = np.fromiter(chain.from_iterable(page.children or () for page in parent.pages), np.int64)
    parent_rows, child_rows = matching_rows(followed, child.branches)
    columns = {name: values.take(parent_rows) for name, values in parent.rows.columns.items()}
    child_columns = {name: values.take(child_rows) for name, values in child.rows.columns.items()}

    if child.block.has_many_rows or len(parent_rows) > len(followed):
        columns["_parent"] = pa.array(_row_ids(parent.pages), TEXT).take(parent_rows)
    elif "_parent" not in child_columns:
        del child_columns["_url"]  # a detail page only adds to its parent's row
    causes = ["no link to follow" if branch == NO_LINK else errors.get(branch) for branch in followed.tolist()]
    if any(causes):
        columns["_error"] = pa.array(causes, TEXT).take(parent_rows)

    new_names: dict[str, str] = {}
    for name, values in child_columns.items():
        if name in _SHARED_COLUMNS and name in columns:
            columns[name] = pc.coalesce(values, columns[name])
        else:
            new_names[name] = free_name(name, columns)
            columns[new_names[name]] = values

    child_origins = {new: child.origins.get(old, Origin()) for old, new in new_names.items()}
    notes = list(dict.fromkeys([*parent.rows.notes, *child.rows.notes]))
    return replace(
        parent,
        rows=replace(parent.rows, columns=columns, count=len(parent_rows), notes=notes, lang=None),
        branches=parent.branches[parent_rows],
        type_rules=_joined_rules(parent, child, new_names),
        origins=_for_rows(parent.origins, parent_rows) | _for_rows(child_origins, child_rows),
    )


def _row_ids(pages: list[PageRows]) -> list[str]:
    """Pages that were posted to one address number their rows on from each other."""
    ids: list[str] = []
    counts: Counter[str] = Counter()
    for page in pages:
        ids += (f"{page.url}#row-{counts[page.url] + number}" for number in range(1, page.row_count + 1))
        counts[page.url] += page.row_count
    return ids


def matching_rows(followed: NDArray[np.int64], child_branches: NDArray[np.int64]) -> tuple[NDArray[np.int64], Any]:
    """For each joined row, its parent's row and its child's, which is null where the parent has no child."""
    first_child = np.searchsorted(child_branches, followed, "left")
    child_counts = np.searchsorted(child_branches, followed, "right") - first_child
    repeats = np.maximum(child_counts, 1)
    parent_rows = np.repeat(np.arange(len(followed)), repeats)
    nth_child = np.arange(len(parent_rows)) - np.repeat(np.cumsum(repeats) - repeats, repeats)
    return parent_rows, pa.array(first_child[parent_rows] + nth_child, mask=child_counts[parent_rows] == 0)


def _for_rows(origins: Mapping[str, Origin], rows: Any) -> dict[str, Origin]:
    """Each cell keeps the time of its own page. The columns of one level go on sharing one array of them."""
    times = {id(origin.fetched_at): origin.fetched_at for origin in origins.values() if origin.fetched_at is not None}
    # A row without a child has no cell either, so any time will do for it.
    taken = {key: pa.array(seconds).take(rows).fill_null(0).to_numpy() for key, seconds in times.items()}
    return {name: origin._replace(fetched_at=taken.get(id(origin.fetched_at))) for name, origin in origins.items()}


def _joined_rules(parent: Level, child: Level, new_names: Mapping[str, str]) -> dict[str, TypeRule]:
    """The child's rules follow its columns to their new names. Its rule for every column covers only its own."""
    rules = dict(child.type_rules)
    if EVERY_COLUMN in rules and EVERY_COLUMN not in parent.type_rules:
        for_all = rules.pop(EVERY_COLUMN)
        rules = dict.fromkeys(child.rows.data_names, for_all) | rules
    return {new_names.get(name, name): rule for name, rule in rules.items()} | parent.type_rules
