"""Whatever a caller gives as a page or as data."""
