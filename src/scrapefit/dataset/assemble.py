"""A crawl's pages, put in order and joined into one set of rows."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scrapefit.dataset.typing.arrow import TEXT, concatenated, to_arrow
from scrapefit.dataset.typing.infer import Origin
from scrapefit.extract.page_rows import NO_LINK, PageRows, unpack_rows
from scrapefit.extract.rows import Rows, free_name, with_known_header
from scrapefit.job.pages import PageBlock
from scrapefit.job.rules import EVERY_COLUMN, TypeRule
from scrapefit.values.locales import date_order, decimal_mark

_CHUNK_ROWS = 50_000  # held as Python objects at a time


@dataclass
class Assembly:
    rows: Rows
    type_rules: dict[str, TypeRule]
    origins: dict[str, Origin]
    fills: list[tuple[int, dict[str, int]]]  # for each level, its rows and how many of them have each field


def assemble(
    blocks: Sequence[PageBlock], levels: Sequence[list[PageRows]], lost_branches: Mapping[int, str]
) -> Assembly:
    """`levels` holds the pages of each block. Their rows are moved out of them, not copied."""
    errors = dict(lost_branches)
    for block, pages in zip(blocks[1:], levels[1:], strict=True):
        if not block.has_many_rows:
            errors |= {page.branch: "nothing on the page matched" for page in pages if not page.row_count}
    joined: Assembly | None = None
    branches_below = np.empty(0, np.int64)
    fills = []
    for block, pages in reversed(list(zip(blocks, levels, strict=True))):
        pages.sort(key=lambda page: (page.branch, page.position))
        rows = _level_rows(block, pages)
        fills.append((rows.count, {name: _filled(rows, name) for name in block.fields}))
        branches = np.repeat(np.array([page.branch for page in pages], np.int64), [page.row_count for page in pages])
        current = Assembly(
            rows, _own_rules(block, rows), dict.fromkeys(rows.columns, Origin(rows.lang, block.locale)), []
        )
        if joined and block.follow:
            parents = _join(current, pages, joined, branches_below, block.follow.has_many_rows, errors)
            branches = branches[parents]
        joined, branches_below = current, branches
    assert joined
    pa.default_memory_pool().release_unused()  # Arrow would keep the chunks' memory for itself
    columns = joined.rows.columns
    joined.rows.columns = dict(sorted(columns.items(), key=lambda column: column[0].startswith("_")))
    joined.fills = fills[::-1]
    return joined


def _own_rules(block: PageBlock, rows: Rows) -> dict[str, TypeRule]:
    return {name: rule for name, rule in block.type_rules.items() if rows.count or name == EVERY_COLUMN}


def _filled(rows: Rows, name: str) -> int:
    return rows.count - rows.columns[name].null_count if name in rows.columns else 0


def _level_rows(block: PageBlock, pages: list[PageRows]) -> Rows:
    notes: dict[str, None] = {}
    languages: Counter[str] = Counter()
    chunks, schema = [], None
    for chunk in _chunks(pages):
        names = dict.fromkeys(name for rows in chunk for name in rows.columns)
        chunks.append(Rows({name: _gathered(chunk, name) for name in names}, sum(rows.count for rows in chunk)))
        notes |= dict.fromkeys(note for rows in chunk for note in rows.notes)
        languages.update(rows.lang for rows in chunk if rows.lang)
        schema = schema or chunk[0].schema
    names = dict.fromkeys([*(name for chunk in chunks for name in chunk.columns), *block.fields])
    columns = {
        name: concatenated([chunk.columns.pop(name, pa.nulls(chunk.count, TEXT)) for chunk in chunks]) for name in names
    }
    # Pages that write numbers or dates in different ways say nothing for the column as a whole.
    agree = len({(decimal_mark(lang), date_order(lang)) for lang in languages}) == 1 if len(languages) > 1 else True
    lang = max(languages, key=languages.__getitem__) if languages and agree else None
    rows = Rows({}, sum(page.row_count for page in pages), list(notes), lang, schema)
    page_of_row = np.repeat(np.arange(len(pages)), [page.row_count for page in pages])
    rows.add(columns)
    rows.add({name: pa.array([page.values[name] for page in pages], TEXT).take(page_of_row) for name in block.each})
    rows.columns.setdefault("_url", pa.array([page.url for page in pages], TEXT).take(page_of_row))
    return rows


def _chunks(pages: list[PageRows]) -> Iterator[list[Rows]]:
    chunk: list[Rows] = []
    size, names = 0, None
    for at, page in enumerate(pages):
        if page.row_count:
            rows = with_known_header(unpack_rows(page.packed_rows), names)
            chunk.append(rows)
            size, names = size + rows.count, names or rows.data_names
            children = page.children and page.children[page.row_count - rows.count :]
            pages[at] = page._replace(row_count=rows.count, children=children, packed_rows=b"")  # to free the memory
        if chunk and (size >= _CHUNK_ROWS or at == len(pages) - 1):
            yield chunk
            chunk, size = [], 0


def _gathered(chunk: list[Rows], name: str) -> Any:
    columns = [rows.columns.get(name, [None] * rows.count) for rows in chunk]
    if all(isinstance(column, list) for column in columns):
        return to_arrow(list(chain.from_iterable(columns)))
    return concatenated([to_arrow(column) for column in columns])


def _join(
    parent: Assembly,
    pages: list[PageRows],
    child: Assembly,
    child_branches: NDArray[np.int64],
    has_many_rows: bool,
    errors: dict[int, str],
) -> NDArray[np.int64]:
    """Left-join the child's rows onto the parent's, in place. Returns the parent row of each joined row."""
    wanted = np.fromiter(chain.from_iterable(page.children or () for page in pages), np.int64)
    first = np.searchsorted(child_branches, wanted, "left")
    counts = np.searchsorted(child_branches, wanted, "right") - first
    repeats = np.maximum(counts, 1)
    parents = np.repeat(np.arange(len(wanted)), repeats)
    within = np.arange(len(parents)) - np.repeat(np.cumsum(repeats) - repeats, repeats)
    children = pa.array(first[parents] + within, mask=counts[parents] == 0)

    own = {name: values.take(parents) for name, values in parent.rows.columns.items()}
    taken = {name: values.take(children) for name, values in child.rows.columns.items()}
    if has_many_rows or len(parents) > len(wanted):
        ids = [f"{page.url}#row-{number}" for page in pages for number in range(1, page.row_count + 1)]
        own["_parent"] = pa.array(ids, TEXT).take(parents)
    elif "_parent" not in taken:
        del taken["_url"]
    causes = [errors.get(branch, "no link to follow" if branch == NO_LINK else None) for branch in wanted.tolist()]
    if any(causes):
        own["_error"] = pa.array(causes, TEXT).take(parents)
    rules = dict(child.type_rules)
    if EVERY_COLUMN in rules and EVERY_COLUMN not in parent.type_rules:
        rules = dict.fromkeys(child.rows.data_names, rules.pop(EVERY_COLUMN)) | rules
    for name, values in taken.items():
        if name in ("_url", "_parent", "_error", "_total") and name in own:
            own[name] = pc.coalesce(values, own[name])
            continue
        own[free := free_name(name, own)] = values
        parent.origins[free] = child.origins.get(name, Origin())
        if name in rules:
            parent.type_rules.setdefault(free, rules.pop(name))
    parent.type_rules = rules | parent.type_rules
    notes = list(dict.fromkeys([*parent.rows.notes, *child.rows.notes]))
    parent.rows = Rows(own, len(parents), notes, None, parent.rows.schema)
    return parents
