import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from scrapefit.dataset.outputs.parquet_copy import copy_with_more_rows


def test_a_file_that_was_extended_many_times_reads_whole_in_other_programs_too(tmp_path):
    schema, rows = pa.schema({"day": pa.int64(), "text": pa.large_string()}), []
    pq.write_table(schema.empty_table(), path := tmp_path / "start.parquet")
    for day, count in enumerate([3, 0, 5000, 1, 0]):
        more = [{"day": day, "text": f"값 {number}" if number % 3 else None} for number in range(count)]
        table = pa.Table.from_pylist(more, schema.with_metadata({"day": str(day)}))
        copy_with_more_rows(path, table, path := tmp_path / f"{day}.parquet")
        rows += more
        assert pq.read_table(path).to_pylist() == rows
        assert pq.read_schema(path).metadata == {b"day": str(day).encode()}
    assert duckdb.read_parquet(str(path)).fetchall() == [tuple(row.values()) for row in rows]
    assert pq.read_table(path, filters=[("day", "==", 3)]).num_rows == 1
