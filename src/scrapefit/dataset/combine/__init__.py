"""Several page blocks' rows as one dataset: `sources` and `join`."""
