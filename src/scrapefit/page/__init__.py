"""Bytes to a document, and selectors on it. The only place that knows the HTML engines."""
