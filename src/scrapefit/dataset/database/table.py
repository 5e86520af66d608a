"""A frame's rows in place of a table's. The table itself stays, with the user's grants, indexes and views."""

import logging
from typing import Any

import pandas as pd
import pyarrow as pa
import sqlalchemy as sa

from scrapefit.dataset.database.names import distinct_names
from scrapefit.dataset.database.ownership import Owner
from scrapefit.dataset.outputs.cells import dates_as_text, is_whole_days, lists_as_json

logger = logging.getLogger(__name__)

_BATCH_ROWS = 10_000
_POSTGRES_SYSTEM_COLUMNS = ("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid")
_TYPES: dict[str, Any] = {"i": sa.BigInteger, "u": sa.BigInteger, "f": sa.Double, "b": sa.Boolean}


def fill_table(connection: sa.Connection, name: str, frame: pd.DataFrame, owner: Owner) -> None:
    owner.require_free_or_own(connection, name)
    logger.info("Writing %d rows to the table %s", len(frame), name)
    dialect = connection.dialect
    reserved = _POSTGRES_SYSTEM_COLUMNS if dialect.name == "postgresql" else ()
    names = distinct_names(frame.columns, most_bytes=dialect.max_identifier_length, reserved=reserved)
    # A column's key names its parameter, so that no scraped name stands in a statement unquoted.
    frame = frame.set_axis([f"c{number}" for number in range(len(names))], axis=1)
    columns = [
        sa.Column(shown, _type_of(frame[key]), key=key, quote=True) for shown, key in zip(names, frame, strict=True)
    ]
    table = sa.Table(name, sa.MetaData(), *columns, owner.mark(name), quote=True)

    _make_ready(connection, table)
    connection.execute(table.delete())
    # The values are plain already. SQLite's date types would refuse text, and drop a time's zone.
    untyped = sa.Table(name, sa.MetaData(), *(_for_insert(column, dialect) for column in columns), quote=True)
    for batch in pa.Table.from_pandas(_storable(frame, dialect), preserve_index=False).to_batches(_BATCH_ROWS):
        if batch.num_rows:
            connection.execute(untyped.insert(), batch.to_pylist())


def _type_of(column: pd.Series) -> Any:
    if column.dtype.kind == "M":
        return sa.Date() if is_whole_days(column) else sa.TIMESTAMP(timezone=column.dt.tz is not None)
    return _TYPES.get(column.dtype.kind, sa.Text)()


def _for_insert(column: sa.Column[Any], dialect: sa.Dialect) -> sa.Column[Any]:
    is_text = dialect.name == "sqlite" and isinstance(column.type, sa.Date | sa.DateTime)
    return sa.Column(column.name, sa.Text() if is_text else column.type, key=column.key, quote=True)


def _storable(frame: pd.DataFrame, dialect: sa.Dialect) -> pd.DataFrame:
    frame = lists_as_json(frame)
    if dialect.name == "sqlite":
        return dates_as_text(frame)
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
