import datetime

import pyarrow as pa
import pyarrow.parquet as pq

import scrapefit


def test_nested_and_clock_columns_become_plain_ones_in_every_format(tmp_path):
    columns = {
        "size": [{"box": {"width": 2.5}, "unit": "cm"}],
        "extras": pa.array([[("width", 1.5)]], pa.map_(pa.string(), pa.float64())),
        "wait": [datetime.timedelta(minutes=1.5)],
        "opens": [datetime.time(9, 30)],
    }
    pq.write_table(pa.table(columns), tmp_path / "rows.parquet")
    job = {"url": str(tmp_path / "rows.parquet"), "dataset": {"formats": ["csv", "xlsx", "sqlite"]}}
    assert scrapefit.crawl(job, tmp_path / "out").drop(columns="_url").iloc[0].to_dict() == {
        "size.box.width": 2.5,
        "size.unit": "cm",
        "extras": '[["width", 1.5]]',
        "wait": 90,
        "opens": 9.5,
    }
