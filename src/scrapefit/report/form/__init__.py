"""The form that predicts, and its answer."""
