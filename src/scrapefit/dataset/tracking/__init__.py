"""Rows followed from run to run: what is new, what changed, and what is gone."""
