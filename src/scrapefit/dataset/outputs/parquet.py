"""Parquet: the exact record, with the schema in the file's metadata."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from scrapefit.dataset.batches.dataset import BatchedDataset
from scrapefit.dataset.outputs.cells import arrow_schema
from scrapefit.extract.files.written import SCHEMA_KEY


def write_parquet(dataset: BatchedDataset, path: Path) -> None:
    """Each batch is a row group."""
    fields = arrow_schema(dataset)
    # What pandas notes of a frame lets it read back the same dtypes.
    no_rows = dataset.frame_of({field.name: pa.nulls(0, field.type) for field in fields}, 0)
    for_pandas = pa.Table.from_pandas(no_rows, fields, preserve_index=False).schema.metadata
    fields = fields.with_metadata({**for_pandas, SCHEMA_KEY: dataset.schema.to_json()})
    with pq.ParquetWriter(path, fields, compression="zstd") as writer:
        for batch in dataset.batches():
            writer.write_table(pa.table(batch, fields))
