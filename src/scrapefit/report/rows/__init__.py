"""Lists of single rows: bargains, mistakes, misses and similar rows."""
