"""Writing, testing and repairing the rules of a job."""
