"""`dataset.sql`: one DuckDB query over a frame."""
