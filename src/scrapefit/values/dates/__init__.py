"""Dates and times. Only `column` and `phrases` work on arrays; the rest is plain Python."""
