"""The pages of one block, stacked into Arrow columns."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from scrapefit.dataset.typing.arrow import TEXT, concatenated, to_arrow
from scrapefit.dataset.typing.decision import Origin
from scrapefit.extract.page_rows import PageRows, unpack_rows
from scrapefit.extract.rows import Column, Rows, require_dense
from scrapefit.extract.tables.header import with_known_header
from scrapefit.job.pages import PageBlock
from scrapefit.job.rules import EVERY_COLUMN, TypeRule
from scrapefit.values.locales import date_order, decimal_mark

_CHUNK_ROWS = 50_000  # held as Python objects at a time


@dataclass(kw_only=True)
class Level:
    """A block's rows, and how their columns are to be typed."""

    block: PageBlock
    pages: list[PageRows]
    rows: Rows
    branches: NDArray[np.int64]  # each row's, in rising order
    type_rules: dict[str, TypeRule]
    origins: dict[str, Origin]


def stack_pages(block: PageBlock, pages: list[PageRows]) -> Level:
    pages.sort(key=lambda page: (page.branch, page.position))
    rows = _stacked(block, pages)
    page_of_row = np.repeat(np.arange(len(pages)), [page.row_count for page in pages])
    rows.add({name: pa.array([page.values[name] for page in pages], TEXT).take(page_of_row) for name in block.each})
    rows.columns.setdefault("_url", pa.array([page.url for page in pages], TEXT).take(page_of_row))
    fetched_at = np.array([page.fetched_at for page in pages], np.float64)[page_of_row]
    return Level(
        block=block,
        pages=pages,
        rows=rows,
        branches=np.array([page.branch for page in pages], np.int64)[page_of_row],
        # Without rows there may be no columns either, for the rules to name.
        type_rules={name: rule for name, rule in block.type_rules.items() if rows.count or name == EVERY_COLUMN},
        origins=dict.fromkeys(rows.columns, Origin(rows.lang, block.locale, fetched_at=fetched_at)),
    )


def _stacked(block: PageBlock, pages: list[PageRows]) -> Rows:
    chunks: list[Rows] = []
    notes: dict[str, None] = {}
    languages: Counter[str] = Counter()
    names: dict[str, None] = {}
    settled: list[Sequence[str]] = []
    schema = None
    count = filled = 0
    for chunk in _unpacked_in_chunks(pages):
        names |= dict.fromkeys(name for rows in chunk for name in rows.columns)
        count += sum(rows.count for rows in chunk)
        filled += sum(rows.count * len(rows.columns) for rows in chunk)
        require_dense(rows=count, columns=len(names), filled=filled)
        chunks.append(_gathered(chunk))
        notes |= dict.fromkeys(note for rows in chunk for note in rows.notes)
        languages.update(rows.lang for rows in chunk if rows.lang)
        schema = schema or chunk[0].schema
        settled += (rows.settled_text for rows in chunk)

    columns = {}
    for name in dict.fromkeys([*names, *block.fields]):
        columns[name] = concatenated([rows.columns.pop(name, pa.nulls(rows.count, TEXT)) for rows in chunks])
    settled_text = [name for name in names if all(name in of_page for of_page in settled)]
    lang = _common_language(languages)
    return Rows(columns, count, notes=list(notes), lang=lang, schema=schema, settled_text=settled_text)


def _unpacked_in_chunks(pages: list[PageRows]) -> Iterator[list[Rows]]:
    """Each page gives up its packed rows as it is read, to free the memory."""
    chunk: list[Rows] = []
    size = 0
    first_names = None
    for at, page in enumerate(pages):
        if not page.row_count:
            continue
        rows = with_known_header(unpack_rows(page.packed_rows), first_names)
        first_names = first_names or rows.data_names
        header_rows = page.row_count - rows.count
        children = page.children and page.children[header_rows:]
        pages[at] = page._replace(row_count=rows.count, children=children, packed_rows=b"")
        chunk.append(rows)
        size += rows.count
        if size >= _CHUNK_ROWS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _gathered(chunk: list[Rows]) -> Rows:
    """The pages' rows as Arrow columns. Only the pages that have a column are visited for it."""
    parts: dict[str, list[tuple[int, Column]]] = defaultdict(list)
    count = 0
    for rows in chunk:
        for name, values in rows.columns.items():
            parts[name].append((count, values))
        count += rows.count
    return Rows({name: _placed(own_parts, count) for name, own_parts in parts.items()}, count)


def _placed(parts: list[tuple[int, Column]], count: int) -> Any:
    """One column from its parts, each at its first row. The rows between them are missing."""
    pieces: list[Column] = []
    end = 0
    for start, values in parts:
        if start > end:
            pieces.append([None] * (start - end))
        pieces.append(values)
        end = start + len(values)
    if count > end:
        pieces.append([None] * (count - end))
    if all(isinstance(piece, list) for piece in pieces):
        return to_arrow(list(chain.from_iterable(pieces)))
    return concatenated([to_arrow(piece) for piece in pieces])


def _common_language(languages: Counter[str]) -> str | None:
    """Pages that write numbers or dates in different ways say nothing for the column as a whole."""
    if len(languages) > 1 and len({(decimal_mark(lang), date_order(lang)) for lang in languages}) > 1:
        return None
    return max(languages, key=languages.__getitem__, default=None)
