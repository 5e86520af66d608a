"""What a text column holds: figures, ranges, times of day, tags, and its wording."""
