"""Columns and datasets that are held in batches of rows, which may be on disk. A small one has a single batch."""
