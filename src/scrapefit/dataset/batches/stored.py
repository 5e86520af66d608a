"""A run's `dataset.parquet`, read back a batch at a time."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from scrapefit.dataset.batches.column import ColumnBuilder
from scrapefit.dataset.batches.dataset import BatchedDataset
from scrapefit.dataset.batches.size import rows_per_batch
from scrapefit.dataset.typing.arrow import to_arrow
from scrapefit.errors import DataError
from scrapefit.extract.files.parquet import plain_column
from scrapefit.extract.files.written import SCHEMA_KEY, text_columns
from scrapefit.extract.rows import Rows
from scrapefit.job.rules import EVERY_COLUMN, TypeRule
from scrapefit.spill import Spill


def read_stored(path: Path, spill: Spill) -> BatchedDataset:
    """Its text stays text."""
    try:
        with pq.ParquetFile(path) as file:
            fields, count = file.schema_arrow, file.metadata.num_rows
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            batch_rows = rows_per_batch(sum(group.total_byte_size for group in groups) / max(count, 1))
            builders = {name: ColumnBuilder(spill) for name in fields.names}
            for batch in file.iter_batches(batch_rows) if count else [fields.empty_table()]:
                for name, builder in builders.items():
                    builder.add(to_arrow(plain_column(batch[name])))
    except (pa.ArrowException, OSError) as error:
        raise DataError(f"Cannot read {path}: the Parquet file is damaged: {error}.") from None
    columns = {name: builder.column() for name, builder in builders.items()}
    schema = (fields.metadata or {}).get(SCHEMA_KEY, b"").decode()
    rows = Rows(columns, count, schema=schema, settled_text=text_columns(columns) if schema else [])
    return BatchedDataset.from_rows(rows, {EVERY_COLUMN: TypeRule(type="text")})
