"""What would flatter a score: leaks, identifiers and duplicate rows."""
