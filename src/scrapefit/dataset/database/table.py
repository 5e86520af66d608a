"""A dataset's rows in place of a table's. The table itself stays, with the user's grants, indexes and views."""

import logging
from dataclasses import replace
from itertools import islice
from typing import Any

import pandas as pd
import pyarrow as pa
import sqlalchemy as sa

from scrapefit.dataset.batches.dataset import BatchedDataset
from scrapefit.dataset.database.names import distinct_names
from scrapefit.dataset.database.ownership import Owner
from scrapefit.dataset.outputs.cells import date_forms, dates_as_text, lists_as_json, records

logger = logging.getLogger(__name__)

_BATCH_ROWS = 10_000
_POSTGRES_SYSTEM_COLUMNS = ("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid")
_TYPES: dict[str, Any] = {"i": sa.BigInteger, "u": sa.BigInteger, "f": sa.Double, "b": sa.Boolean}


def fill_table(connection: sa.Connection, name: str, dataset: BatchedDataset, owner: Owner) -> None:
    owner.require_free_or_own(connection, name)
    logger.info("Writing %d rows to the table %s", dataset.row_count, name)
    dialect = connection.dialect
    reserved = _POSTGRES_SYSTEM_COLUMNS if dialect.name == "postgresql" else ()
    names = distinct_names(dataset.columns, most_bytes=dialect.max_identifier_length, reserved=reserved)
    # A column's key names its parameter, so that no scraped name stands in a statement unquoted.
    dataset = replace(dataset, columns={f"c{at}": column for at, column in enumerate(dataset.columns.values())})
    forms = date_forms(dataset)
    columns = [
        sa.Column(shown, _type_of(forms.get(key, column.type)), key=key, quote=True)
        for shown, (key, column) in zip(names, dataset.columns.items(), strict=True)
    ]
    table = sa.Table(name, sa.MetaData(), *columns, owner.mark(name), quote=True)

    _make_ready(connection, table)
    connection.execute(table.delete())
    # The values are plain already. SQLite's date types would refuse text, and drop a time's zone.
    untyped = sa.Table(name, sa.MetaData(), *(_for_insert(column, dialect) for column in columns), quote=True)
    rows = (row for frame in dataset.frames() for row in records(_storable(frame, dialect, forms)))
    while batch := list(islice(rows, _BATCH_ROWS)):
        connection.execute(untyped.insert(), batch)


def _type_of(arrow_type: Any) -> Any:
    if pa.types.is_date(arrow_type):
        return sa.Date()
    if pa.types.is_timestamp(arrow_type):
        return sa.TIMESTAMP(timezone=arrow_type.tz is not None)
    return _TYPES.get(pd.ArrowDtype(arrow_type).kind, sa.Text)()


def _for_insert(column: sa.Column[Any], dialect: sa.Dialect) -> sa.Column[Any]:
    is_text = dialect.name == "sqlite" and isinstance(column.type, sa.Date | sa.DateTime)
    return sa.Column(column.name, sa.Text() if is_text else column.type, key=column.key, quote=True)


def _storable(frame: pd.DataFrame, dialect: sa.Dialect, forms: dict[str, Any]) -> pd.DataFrame:
    frame = lists_as_json(frame)
    if dialect.name == "sqlite":
        return dates_as_text(frame, forms)
    if dialect.name == "postgresql":  # its text cannot hold this one character
        for name in frame.select_dtypes(["str", "category"]):
            frame[name] = frame[name].astype("str").str.replace("\0", "\N{REPLACEMENT CHARACTER}")
    return frame


def _make_ready(connection: sa.Connection, table: sa.Table) -> None:
    """Creates the table, or gives it the columns that the dataset now has."""
    inspector, dialect = sa.inspect(connection), connection.dialect
    if not inspector.has_table(table.name):
        table.create(connection)
        return
    present = {column["name"]: column["type"].compile(dialect) for column in inspector.get_columns(table.name)}
    wanted = {column.name: column.type.compile(dialect) for column in table.columns}
    if present == wanted:
        return
    if dialect.name == "sqlite":  # it cannot alter much, but its views outlast their table
        table.drop(connection)
        table.create(connection)
        return
    quoted = dialect.identifier_preparer.quote_identifier
    edits = [f"DROP COLUMN {quoted(name)}" for name, kind in present.items() if wanted.get(name) != kind]
    edits += [f"ADD COLUMN {quoted(name)} {kind}" for name, kind in wanted.items() if present.get(name) != kind]
    connection.exec_driver_sql(f"ALTER TABLE {quoted(table.name)} {', '.join(edits)}")
