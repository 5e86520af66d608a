"""The rows of followed pages, joined to the rows whose links led to them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scrapefit.column_names import ERROR, TOTAL
from scrapefit.dataset.assemble.level import Level
from scrapefit.dataset.batches.column import BatchedColumn
from scrapefit.dataset.batches.pairs import pair_rows
from scrapefit.dataset.typing.arrow import TEXT
from scrapefit.dataset.typing.decision import Origin
from scrapefit.extract.page_rows import NO_LINK
from scrapefit.extract.rows import Rows, free_name
from scrapefit.job.rules import EVERY_COLUMN, TypeRule

_SHARED_COLUMNS = ("_url", "_parent", ERROR, TOTAL)  # one for both levels, in which the child's value wins


def join_followed(parent: Level, child: Level, errors: Mapping[int, str]) -> Level:
    """A left join. `errors` says, for a branch that gave nothing, why."""
    parent_rows, child_rows = pair_rows(
        map(np.asarray, parent.followed),
        _rows_by_branch(child.branches),
        parent.followed.spill,
        bytes_per_row=_bytes_per_row(parent.rows) + _bytes_per_row(child.rows),
    )
    columns = {name: values.take(parent_rows) for name, values in parent.rows.columns.items()}
    child_columns = dict(child.rows.columns)

    if child.block.has_many_rows or len(parent_rows) > parent.rows.count:
        columns["_parent"] = parent.row_ids.take(parent_rows)
    elif "_parent" not in child_columns:
        del child_columns["_url"]  # a detail page only adds to its parent's row
    causes = parent.followed.map(lambda branches: _causes(branches, errors))
    if causes.filled:
        columns[ERROR] = causes.take(parent_rows)

    new_names: dict[str, str] = {}
    for name, values in child_columns.items():
        if name in _SHARED_COLUMNS and name in columns:
            columns[name] = values.take(child_rows).map(pc.coalesce, columns[name])
        else:
            new_names[name] = free_name(name, columns)
            columns[new_names[name]] = values.take(child_rows)

    child_origins = {new: child.origins.get(old, Origin()) for old, new in new_names.items()}
    notes = list(dict.fromkeys([*parent.rows.notes, *child.rows.notes]))
    return replace(
        parent,
        rows=replace(parent.rows, columns=columns, count=len(parent_rows), notes=notes, lang=None),
        branches=parent.branches.take(parent_rows),
        type_rules=_joined_rules(parent, child, new_names),
        origins=_for_rows(parent.origins, parent_rows) | _for_rows(child_origins, child_rows),
    )


def _rows_by_branch(branches: BatchedColumn) -> NDArray[np.int64]:
    counts = np.zeros(0, np.int64)
    for batch in branches:  # they rise, so each batch reaches at least as far as those before it
        earlier, counts = counts, np.bincount(np.asarray(batch), minlength=len(counts))
        counts[: len(earlier)] += earlier
    return counts


def _bytes_per_row(rows: Rows) -> float:
    return float(sum(column.nbytes for column in rows.columns.values()) / max(rows.count, 1))


def _causes(branches: Any, errors: Mapping[int, str]) -> Any:
    return pa.array(["no link to follow" if each == NO_LINK else errors.get(each) for each in branches.tolist()], TEXT)


def _for_rows(origins: Mapping[str, Origin], rows: BatchedColumn) -> dict[str, Origin]:
    """Each cell keeps the time of its own page. The columns of one level go on sharing one column of them."""
    times = {origin.fetched_at for origin in origins.values()}
    taken = {seconds: None if seconds is None else seconds.take(rows) for seconds in times}
    return {name: origin._replace(fetched_at=taken[origin.fetched_at]) for name, origin in origins.items()}


def _joined_rules(parent: Level, child: Level, new_names: Mapping[str, str]) -> dict[str, TypeRule]:
    """The child's rules follow its columns to their new names. Its rule for every column covers only its own."""
    rules = dict(child.type_rules)
    if EVERY_COLUMN in rules and EVERY_COLUMN not in parent.type_rules:
        for_all = rules.pop(EVERY_COLUMN)
        rules = dict.fromkeys(child.rows.data_names, for_all) | rules
    return {new_names.get(name, name): rule for name, rule in rules.items()} | parent.type_rules
