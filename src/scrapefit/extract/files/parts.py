"""The parts of a file that holds several tables: a workbook's sheets, or a ZIP file's members."""

import unicodedata
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase

from scrapefit.errors import PageError
from scrapefit.extract.rows import Column, Rows
from scrapefit.phrases import first_few

_MOST_LISTED = 12


def chosen(names: Sequence[str], patterns: Sequence[str], *, key: str) -> list[str]:
    """In the order of the patterns. Each is a name or else a glob, and may leave out a member's folders."""
    found: list[str] = []
    for pattern in patterns:
        matches = [name for name in names if _plain(name) == _plain(pattern)]
        matches = matches or [name for name in names if _matches(name, pattern)]
        if not matches:
            raise PageError(f"`{key}: {pattern}` matches nothing. The file has: {listed(names)}")
        found += matches
    return list(dict.fromkeys(found))


def stacked(parts: Mapping[str, Rows], *, key: str) -> Rows:
    """One table, with each row's part in the column `_sheet` or `_file`."""
    filled = {name: rows for name, rows in parts.items() if rows.count} or parts
    layouts = {frozenset(rows.data_names): name for name, rows in reversed(list(filled.items()))}
    if len(layouts) > 1:
        examples = [name for name in filled if name in layouts.values()][:_MOST_LISTED]
        listing = "".join(f"\n  {name}: {listed(filled[name].data_names)}" for name in examples)
        raise PageError(f"its {key}s have different columns. Choose with `{key}`:{listing}")
    tables = list(filled.values())
    names = dict.fromkeys(name for rows in tables for name in rows.columns)
    columns = {name: _joined(tables, name) for name in names}
    columns[f"_{key}"] = [name for name, rows in filled.items() for _ in range(rows.count)]
    return Rows(
        columns,
        count=sum(rows.count for rows in tables),
        notes=list(dict.fromkeys(note for rows in tables for note in rows.notes)),
        lang=tables[0].lang,
        schema=tables[0].schema if len({rows.schema for rows in tables}) == 1 else None,
        settled_text=[name for name in names if all(name in rows.settled_text for rows in tables)],
    )


def listed(names: Sequence[str]) -> str:
    return first_few(names, _MOST_LISTED)


def _matches(name: str, pattern: str) -> bool:
    name, pattern = _plain(name), _plain(pattern)
    return fnmatchcase(name, pattern) or fnmatchcase(name.rpartition("/")[2], pattern)


def _plain(name: str) -> str:
    """A Mac writes Hangul and accents decomposed."""
    return unicodedata.normalize("NFC", name).strip().casefold()


def _joined(tables: list[Rows], name: str) -> Column:
    columns = [rows.columns.get(name) for rows in tables]
    if len(columns) == 1:
        return columns[0]
    kinds = {getattr(column, "type", None) for column in columns}
    if len(kinds) == 1 and None not in kinds:  # Arrow arrays of one type, as from CSV files
        import pyarrow as pa

        return pa.concat_arrays([chunk for column in columns for chunk in getattr(column, "chunks", [column])])
    return [value for rows in tables for value in rows.values(name)]
