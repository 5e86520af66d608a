"""Rows of text to a typed frame; its checks and its files."""
