"""A copy of a Parquet file with more rows, made without decoding the old ones.

A file is a mark, its row groups, a footer that says where each of them lies, the footer's length, and the mark again.
So the old row groups are copied to the same places, the new one follows, and a last footer lists them all.
"""

from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

_MARK_BYTES = _LENGTH_BYTES = 4


def copy_with_more_rows(source: Path, rows: Any, path: Path) -> None:
    """`rows` is an Arrow table with the source's columns. The copy gets its metadata."""
    old = pq.read_metadata(source)
    written: list[Any] = []
    with pa.memory_map(str(source)) as file, pa.OSFile(str(path), "wb") as sink:
        with pq.ParquetWriter(sink, rows.schema, compression="zstd", metadata_collector=written) as writer:
            end = file.size() - _MARK_BYTES - _LENGTH_BYTES - old.serialized_size
            sink.write(file.read_buffer(end)[_MARK_BYTES:])  # the writer has put the mark already
            if rows.num_rows:
                writer.write_table(rows)
        footer = _empty_footer(rows.schema)
        footer.append_row_groups(old)
        footer.append_row_groups(written[0])
        footer.write_metadata_file(sink)  # readers go by the last footer, not by the writer's own


def _empty_footer(schema: Any) -> Any:
    buffer = pa.BufferOutputStream()
    pq.ParquetWriter(buffer, schema).close()
    return pq.read_metadata(pa.BufferReader(buffer.getvalue()))
