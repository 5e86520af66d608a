"""Chromium, for pages that scripts fill in. It is imported only by a job that renders."""
