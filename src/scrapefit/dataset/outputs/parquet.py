"""Parquet: the exact record, with the schema in the file's metadata."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from scrapefit.dataset.dataset import Dataset
from scrapefit.extract.files.written import SCHEMA_KEY

_ROW_GROUP = 400_000


def write_parquet(dataset: Dataset, path: Path) -> None:
    table = pa.Table.from_pandas(dataset.frame, preserve_index=False)
    metadata = {**table.schema.metadata, SCHEMA_KEY: dataset.schema.to_json()}
    pq.write_table(table.replace_schema_metadata(metadata), path, compression="zstd", row_group_size=_ROW_GROUP)
