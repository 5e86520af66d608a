"""Frames to scored models: guards against leaks, the split, the estimators, scores and findings."""
