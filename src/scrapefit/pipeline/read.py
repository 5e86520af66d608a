"""One page to a DataFrame."""

import warnings
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from scrapefit.dataset.dataset import Dataset
from scrapefit.errors import DataError, DataWarning, PageError
from scrapefit.extract.reading import Reading
from scrapefit.extract.rows import Rows
from scrapefit.extract.tables.table import find_tables
from scrapefit.job.loading.validate import validated
from scrapefit.job.rules import Rules
from scrapefit.page.query.engine import EngineName
from scrapefit.pipeline.inputs.frames import hand_out
from scrapefit.pipeline.inputs.pages import Source, engine_for, load_source

Types = str | Mapping[str, Any] | None


def read_table(
    source: Source,
    selector: str = "table",
    *,
    header: int | None = None,
    types: Types = None,
    locale: str | None = None,
    encoding: str | None = None,
    engine: EngineName = "auto",
    session: Any = None,
) -> pd.DataFrame:
    """The first table that the selector matches. `header` states its number of header rows."""
    reading = _reading(source, {"table": {"css": selector, "header": header}}, types, locale, encoding, engine, session)
    return _frame(next(_tables(reading, selector, header)), reading.rules)


def read_tables(
    source: Source,
    selector: str = "table",
    *,
    header: int | None = None,
    types: Types = None,
    locale: str | None = None,
    encoding: str | None = None,
    engine: EngineName = "auto",
    session: Any = None,
) -> list[pd.DataFrame]:
    """Every table that the selector matches. `types` applies to the tables that have those columns."""
    reading = _reading(source, {"table": {"css": selector, "header": header}}, types, locale, encoding, engine, session)
    tables = list(_tables(reading, selector, header))
    named = {name for rows in tables for name in rows.columns}
    return [_frame(rows, reading.rules, elsewhere=named.difference(rows.columns)) for rows in tables]


def read_rows(
    source: Source,
    selector: str,
    fields: Mapping[str, Any] | None = None,
    *,
    types: Types = None,
    locale: str | None = None,
    encoding: str | None = None,
    engine: EngineName = "auto",
    session: Any = None,
) -> pd.DataFrame:
    """One row for each match of the selector, with a column for each field."""
    reading = _reading(
        source, {"rows": selector, "fields": dict(fields or {})}, types, locale, encoding, engine, session
    )
    rows = reading.rows()
    if not rows.count:
        raise PageError(reading.why_empty())
    for name, rule in reading.rules.fields.items():
        missing = rows.columns[name].count(None)
        if missing and rule.required:
            raise DataError(f"The required field {name!r} is missing in {missing} of {rows.count} rows.")
        if missing == rows.count and rule.required is None:
            rows.notes.append(f"The field {name!r} is empty in every row. {reading.why_empty(name)}")
    return _frame(rows, reading.rules)


def _reading(
    source: Source,
    take: dict[str, Any],
    types: Types,
    locale: str | None,
    encoding: str | None,
    engine: EngineName,
    session: Any,
) -> Reading:
    options = {"types": types or {}, "locale": locale, "encoding": encoding, "engine": engine_for(source, engine)}
    rules = validated(Rules, take | options)
    return Reading(load_source(source, session=session), rules)


def _tables(reading: Reading, selector: str, header: int | None) -> Iterator[Rows]:
    table = None
    for table in find_tables(reading.page, selector, header):
        table.rows.lang = reading.page.lang
        yield table.rows
    if table is None:
        raise PageError(f"No table was found. {reading.why_empty()}")


def _frame(rows: Rows, rules: Rules, elsewhere: set[str] | None = None) -> pd.DataFrame:
    types = {name: rule for name, rule in rules.type_rules.items() if name not in (elsewhere or ())}
    dataset = Dataset.from_rows(rows, types, rules.locale)
    for note in dataset.notes:
        warnings.warn(note, DataWarning, stacklevel=3)
    return hand_out(dataset, keep=False)
