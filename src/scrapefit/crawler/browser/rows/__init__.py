"""Keeping the rows that a scroll or a click takes off the page."""
