import pandas as pd
import pytest

import scrapefit


def test_a_job_with_no_model_runs_to_its_rows_and_a_report_of_the_crawl(tmp_path):
    (tmp_path / "lamps.csv").write_text("name,price\ndesk,12\nfloor,40\n", encoding="utf-8")
    job = {"url": str(tmp_path / "lamps.csv")}
    result = scrapefit.run(job, tmp_path / "out")
    pd.testing.assert_frame_equal(result.data, pd.read_parquet(tmp_path / "out/dataset.parquet"))
    assert "2 rows from 1 page" in (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert repr(scrapefit.run(job)) == "<Result: 2 rows in .data, and no model>"
    with pytest.raises(scrapefit.ModelError, match="no `model` block"):
        result.predict(result.data)
